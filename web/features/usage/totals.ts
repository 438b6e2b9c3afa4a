// Usage rows, added up by time and by what they have in common. Times are the device's own.
import { addTallies, NO_TALLY, type Tally, type UsageRow } from "../../../worker/protocol/tally.ts";

export type Grain = "hour" | "day" | "month";

export const PERIODS = {
  day: { grain: "hour", count: 24 },
  week: { grain: "day", count: 7 },
  month: { grain: "day", count: 30 },
  quarter: { grain: "day", count: 90 },
  all: undefined,
} as const;
export type Period = keyof typeof PERIODS;

export const KEY_OF = {
  model: ({ model }: UsageRow): string => `${model.provider}/${model.model_id}`,
  agent: (row: UsageRow): string => row.agentId,
  purpose: (row: UsageRow): string => row.purpose,
  session: (row: UsageRow): string => row.sessionId,
};
export type Dimension = keyof typeof KEY_OF;

export interface Group {
  key: string;
  rows: UsageRow[];
  tally: Tally;
}

export interface Timeline {
  grain: Grain;
  /** When each bar begins. */
  starts: number[];
}

const HOUR_MS = 3_600_000;
const MOST_DAYS = 180;

/** The start of the hour, day or month that is `offset` after the one holding `at`. */
function startOf(grain: Grain, at: number, offset = 0): number {
  const date = new Date(at);
  // Counted in time, since the clock repeats an hour when summer time ends.
  if (grain === "hour")
    return at - ((at - date.getTimezoneOffset() * 60_000) % HOUR_MS) + offset * HOUR_MS;
  const [year, month] = [date.getFullYear(), date.getMonth()];
  const start =
    grain === "day"
      ? new Date(year, month, date.getDate() + offset)
      : new Date(year, month + offset);
  return start.getTime();
}

export function sinceOf(period: Period, now: number): number {
  const span = PERIODS[period];
  return span ? startOf(span.grain, now, 1 - span.count) : 0;
}

export function timelineOf(period: Period, rows: UsageRow[], now: number): Timeline {
  const earliest = rows.reduce((first, { at }) => Math.min(first, at), sinceOf("week", now));
  const isLong = now - earliest > MOST_DAYS * 24 * HOUR_MS;
  const grain = PERIODS[period]?.grain ?? (isLong ? "month" : "day");
  const starts: number[] = [];
  for (
    let at = sinceOf(period, now) || startOf(grain, earliest);
    at <= now;
    at = startOf(grain, at, 1)
  ) {
    starts.push(at);
  }
  return { grain, starts };
}

export function sumOf(rows: UsageRow[]): Tally {
  return rows.reduce((sum, { tally }) => addTallies(sum, tally), NO_TALLY);
}

/** The costliest first, and then by tokens. */
export function groupBy(rows: UsageRow[], keyOf: (row: UsageRow) => string): Group[] {
  const groups = new Map<string, UsageRow[]>();
  for (const row of rows) {
    const key = keyOf(row);
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return [...groups]
    .map(([key, members]) => ({ key, rows: members, tally: sumOf(members) }))
    .sort(({ tally: a }, { tally: b }) => b.cost - a.cost || b.tokens.total - a.tokens.total);
}

/** One tally for each bar. What a fast clock dated later than now is in the last. */
export function overTime(rows: UsageRow[], { starts }: Timeline): Tally[] {
  const barOf = (row: UsageRow): string => String(starts.findLastIndex((start) => start <= row.at));
  const bars = new Map(groupBy(rows, barOf).map(({ key, tally }) => [key, tally]));
  return starts.map((_, index) => bars.get(String(index)) ?? NO_TALLY);
}
