import { t } from "../strings/index.ts";

const { locale, units } = t.common;

/** 1234567 is "1,234,567". */
export function formatNumber(value: number): string {
  return value.toLocaleString(locale);
}

/** 950 is "950", 12345 is "12.3K" and 200000 is "200K". Tokens are counted so in any language. */
export function formatCount(value: number): string {
  return value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

const BYTE_UNITS = ["kilobyte", "megabyte", "gigabyte", "terabyte"];

/** 2500 is "2.5 kB" and 1234567 is "1.23 MB". */
export function formatBytes(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.max(
    BYTE_UNITS.findLastIndex((_, index) => rounded >= 1000 ** (index + 1)),
    0,
  );
  const format = { style: "unit", unit: BYTE_UNITS[power], maximumFractionDigits: 2 } as const;
  return (rounded / 1000 ** (power + 1)).toLocaleString(locale, format);
}

/** US dollars. A small amount keeps two digits that count, so that it never reads as free. */
export function formatCost(dollars: number): string {
  if (dollars > 0 && dollars < 0.0001) return `<${formatCost(0.0001)}`;
  const digits = dollars > 0 && dollars < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return dollars.toLocaleString(locale, {
    style: "currency",
    currency: "USD",
    currencyDisplay: "narrowSymbol",
    ...digits,
  });
}

/** "40ms", "1.2s", "42s", "3m 5s" or "2h 10m". */
export function formatDuration(ms: number): string {
  if (ms < 99.5) return units.milliseconds(Math.max(0, Math.round(ms)));
  if (ms < 9950) return units.seconds(Math.round(ms / 100) / 10);
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return units.seconds(seconds);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${units.minutes(minutes)} ${units.seconds(seconds % 60)}`;
  return `${units.hours(Math.floor(minutes / 60))} ${units.minutes(minutes % 60)}`;
}

/** "Dec 25, 2026, 5:30 PM". */
export function formatMoment(at: number): string {
  return new Date(at).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/** As `formatMoment`, but today's is only "5:30 PM". */
export function formatRecent(at: number): string {
  const moment = new Date(at);
  if (moment.toDateString() !== new Date().toDateString()) return formatMoment(at);
  // On a phone, "PM" would otherwise get a line to itself.
  return moment.toLocaleTimeString(locale, { timeStyle: "short" }).replace(" ", "\u00a0");
}

/** 0.126 is "13%". Anything above nothing is at least "<1%". */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.01) return `<${formatShare(0.01)}`;
  return share.toLocaleString(locale, { style: "percent" });
}

/** Names side by side: "a, b, c". */
export function formatList(names: readonly string[]): string {
  return new Intl.ListFormat(locale, { style: "narrow" }).format(names);
}
