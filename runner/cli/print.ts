import { styleText } from "node:util";
import { oneLine } from "./printable.ts";
import { pad, widthOf } from "./text.ts";

export type Style = "dim" | "bold" | "red" | "green" | "yellow" | "cyan";

/** Results go to stdout. */
export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** All else goes to stderr, in colour where that is a terminal. */
export function remark(line: string, style?: Style): void {
  process.stderr.write(`${style ? styled(line, style) : line}\n`);
}

export function styled(text: string, style: Style): string {
  return process.stderr.isTTY && process.stderr.hasColors()
    ? styleText(style, text, { validateStream: false })
    : text;
}

export function printTable(heading: string[], body: string[][]): void {
  const rows = [heading, ...body].map((row) => row.map(oneLine));
  const widths = heading.map((_, at) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[at] ?? "")), 0),
  );
  for (const row of rows) {
    const cells = row.map((cell, at) => pad(cell, widths[at] ?? 0));
    print(cells.join("  ").trimEnd());
  }
}

export function formatCount(count: number): string {
  return new Intl.NumberFormat("en", { notation: "compact" }).format(count);
}

/** Empty where the price is not known. */
export function formatCost(dollars: number | null): string {
  return dollars === null ? "" : `$${dollars.toFixed(dollars < 1 ? 4 : 2)}`;
}

export function formatSeconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

/** In local time, to the minute. Sweden writes dates as ISO 8601 does. */
export function formatTime(at: number | Date): string {
  return new Date(at).toLocaleString("sv").slice(0, 16);
}
