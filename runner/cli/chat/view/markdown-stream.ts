import { Lexer } from "marked";
import { printable } from "../../printable.ts";
import { renderBlocks } from "./markdown.ts";

/** The end of a block may still change: a word may wrap, or emphasis may close. */
const UNSETTLED_LINES = 8;

/** Markdown that grows. It gives out each line once, when that can no longer change. */
export class MarkdownStream {
  /** The length of the source of the blocks that are given out whole. */
  #taken = 0;
  /** The lines after those that are given out already, and the width that they had. */
  #given = { lines: 0, columns: 0 };
  #hasBegun = false;

  advance(text: string, isWhole: boolean, width: number): { settled: string[]; live: string[] } {
    const columns = this.#given.lines > 0 ? this.#given.columns : width;
    const source = printable(text);
    const rest = source.slice(this.#taken);
    // Half a line may look like the start of another block than the one that it will be.
    const blocks = Lexer.lex(isWhole ? rest : rest.slice(0, rest.lastIndexOf("\n") + 1));
    const last = blocks.findLastIndex(({ type }) => type !== "space");
    const closed = isWhole ? blocks : blocks.slice(0, Math.max(0, last));
    const closedSource = closed.map(({ raw }) => raw).join("");

    let settled: string[] = [];
    if (isWhole || (closedSource !== "" && rest.startsWith(closedSource))) {
      const lines = this.#spaced(renderBlocks(closed, columns));
      settled = lines.slice(this.#given.lines);
      this.#hasBegun ||= lines.length > 0;
      this.#taken += closedSource.length;
      this.#given.lines = Math.max(0, this.#given.lines - lines.length);
    }
    if (isWhole) return { settled, live: [] };

    const open = Lexer.lex(source.slice(this.#taken));
    const lines = this.#spaced(renderBlocks(open, columns));
    // Any row of a table may widen all the others.
    const count = open.some(({ type }) => type === "table") ? 0 : lines.length - UNSETTLED_LINES;
    const given = Math.max(this.#given.lines, count);
    settled = settled.concat(lines.slice(this.#given.lines, given));
    this.#given = { lines: given, columns };
    return { settled, live: lines.slice(given) };
  }

  #spaced(lines: string[]): string[] {
    return this.#hasBegun && lines.length > 0 ? ["", ...lines] : lines;
  }
}
