import type { WriteStream } from "node:tty";
import { CSI, widthOf } from "../../text.ts";

const FRAME_MS = 30;
/** A terminal shows what lies between these at once, and one that cannot ignores them. */
const BEGIN = `${CSI}?2026h${CSI}?25l`;
const END = `${CSI}?25h${CSI}?2026l`;

/** What is redrawn in place. No line is wider than the screen. */
export interface Frame {
  lines: string[];
  cursor: { row: number; column: number };
}

const BLANK: Frame = { lines: [""], cursor: { row: 0, column: 0 } };

/** Finished lines go into the terminal's own scrollback, above a few rows that are redrawn. */
export class Screen {
  #finished: string[] = [];
  #shown = BLANK;
  #timer?: NodeJS.Timeout;
  #isOpen = true;

  constructor(
    private readonly output: WriteStream,
    private readonly compose: () => Frame,
  ) {
    output.on("resize", () => this.draw(true));
  }

  /** The last column stays empty, since terminals differ on what follows a full row. */
  get columns(): number {
    return Math.max(10, (this.output.columns || 80) - 1);
  }

  get rows(): number {
    return this.output.rows || 24;
  }

  print(lines: string[]): void {
    this.#finished = this.#finished.concat(lines);
    this.refresh();
  }

  refresh(): void {
    this.#timer ??= setTimeout(() => this.draw(), FRAME_MS);
  }

  clear(): void {
    this.output.write(`${CSI}H${CSI}2J`);
    this.#shown = BLANK;
    this.draw();
  }

  /** Leaves only the finished lines, until `open`. */
  close(): void {
    this.#show(BLANK, true);
    this.#isOpen = false;
  }

  open(): void {
    this.#isOpen = true;
    this.draw();
  }

  draw(isResized = false): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#isOpen) return;
    const { lines, cursor } = this.compose();
    const hidden = Math.min(cursor.row, Math.max(0, lines.length - this.rows + 1));
    const fitted = lines.slice(hidden, hidden + this.rows);
    this.#show({ lines: fitted, cursor: { ...cursor, row: cursor.row - hidden } }, isResized);
  }

  /** Rows are overwritten and never cleared first, and those that are the same are skipped. */
  #show(frame: Frame, isWhole: boolean): void {
    const before = this.#shown;
    const finished = this.#finished.splice(0);
    const keepsRows = !isWhole && finished.length === 0;
    // A row that a resize has folded stays tied to the next until it is erased whole.
    const erase = isWhole ? `${CSI}2K` : "";
    const rows = [...finished, ...frame.lines].map((line, at) =>
      keepsRows && line === before.lines[at] ? "" : `${erase}${line}${CSI}0m${CSI}K`,
    );
    const below = frame.lines.length - 1 - frame.cursor.row;
    const lastWidth = widthOf(frame.lines.at(-1) ?? "");
    this.output.write(
      `${BEGIN}\r${move(this.#rowsAboveCursor(), "A")}${rows.join("\r\n")}` +
        `\r${move(lastWidth, "C")}${CSI}J` +
        `\r${move(below, "A")}${move(frame.cursor.column, "C")}${END}`,
    );
    this.#shown = frame;
  }

  /** A terminal that has become narrower has folded the rows that no longer fit. */
  #rowsAboveCursor(): number {
    const { lines, cursor } = this.#shown;
    const columns = this.columns + 1;
    return lines
      .slice(0, cursor.row)
      .reduce(
        (sum, line) => sum + Math.max(1, Math.ceil(widthOf(line) / columns)),
        Math.floor(cursor.column / columns),
      );
  }
}

function move(cells: number, direction: "A" | "C"): string {
  return cells > 0 ? `${CSI}${cells}${direction}` : "";
}
