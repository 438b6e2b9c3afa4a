// Measuring, colouring and breaking lines. The only escape sequences in them are Floe's own colours.
import { eastAsianWidth } from "get-east-asian-width";

const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  strike: [9, 29],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  blue: [34, 39],
  magenta: [35, 39],
  cyan: [36, 39],
} as const;
export type Paint = keyof typeof CODES;

export const CSI = "\x1b[";
const COLOUR = new RegExp(`(${CSI.replace("[", "\\[")}\\d+m)`);
const segmenter = new Intl.Segmenter();

/** Each line is painted by itself, so that it can be drawn alone. */
export function paint(text: string, style: Paint | undefined): string {
  if (!style || !process.stdout.isTTY || !process.stdout.hasColors()) return text;
  const [on, off] = CODES[style].map((code) => `${CSI}${code}m`) as [string, string];
  return text.replace(/.+/g, (line) => on + line.replaceAll(off, off + on) + off);
}

export function graphemes(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return text.split("");
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function cellsOf(grapheme: string): number {
  if (grapheme.length === 1 && grapheme < "\x7f") return 1;
  if (/^[\p{M}\p{Cf}]+$/u.test(grapheme)) return 0;
  if (/\p{Emoji_Presentation}|\uFE0F/u.test(grapheme)) return 2;
  return eastAsianWidth(grapheme.codePointAt(0) ?? 0);
}

interface Cell {
  text: string;
  width: number;
}

function cellsIn(line: string): Cell[] {
  return line
    .split(COLOUR)
    .flatMap((part, at) =>
      at % 2 === 1
        ? [{ text: part, width: 0 }]
        : graphemes(part).map((text) => ({ text, width: cellsOf(text) })),
    );
}

export function widthOf(line: string): number {
  return cellsIn(line).reduce((sum, { width }) => sum + width, 0);
}

/** Breaks at spaces and between wide characters, or with `anywhere` at the margin itself. */
export function wrap(text: string, columns: number, anywhere = false): string[] {
  return text
    .split("\n")
    .flatMap((line) => wrapLine(cellsIn(line), Math.max(2, columns), anywhere));
}

function wrapLine(cells: Cell[], columns: number, anywhere: boolean): string[] {
  const rows: string[] = [];
  let colours: string[] = [];
  let start = 0;
  do {
    let [end, width, gap] = [start, 0, start];
    for (let cell = cells[end]; cell && width + cell.width <= columns; cell = cells[++end]) {
      width += cell.width;
      const next = cells[end + 1];
      const isGap =
        cell.text === " " || next?.text === " " || cell.width === 2 || next?.width === 2;
      if (isGap && !/^[，。、；：！？）」]/.test(next?.text ?? "")) gap = end + 1;
    }
    if (!anywhere && end < cells.length && gap > start) end = gap;
    const texts = cells.slice(start, end).map((cell) => cell.text);
    const row = colours.join("") + texts.join("");
    const all = [...colours, ...texts.filter((one) => one.startsWith(CSI))];
    colours = all.filter((one, at) => all.lastIndexOf(one) === at);
    start = end;
    while (!anywhere && cells[start]?.text === " ") start++;
    const isBroken = start < cells.length;
    rows.push(
      (anywhere ? row : row.trimEnd()) + (isBroken && colours.length > 0 ? `${CSI}0m` : ""),
    );
  } while (start < cells.length);
  return rows;
}

export function truncate(line: string, columns: number): string {
  // No grapheme and its colours need more room than this, and a line may be very long.
  const head = line.slice(0, columns * 32).toWellFormed();
  return widthOf(head) <= columns ? head : `${wrap(head, columns - 1, true)[0] ?? ""}…`;
}

export function pad(line: string, columns: number): string {
  return line + " ".repeat(Math.max(0, columns - widthOf(line)));
}

/** Puts `first` before the first line, and as much space before the others. */
export function hang(first: string, lines: string[]): string[] {
  const space = " ".repeat(widthOf(first));
  return lines.map((line, at) => (at === 0 ? first + line : line && space + line));
}

/** A tab's width depends on where it stands, which wrapping changes. */
export function withoutTabs(text: string): string {
  return text.replaceAll("\t", "    ");
}
