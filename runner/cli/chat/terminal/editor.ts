import { printable } from "../../printable.ts";
import { graphemes, hang, widthOf, withoutTabs, wrap } from "../../text.ts";
import type { Frame } from "./screen.ts";

/** Further back or ahead than any grapheme reaches. */
const REACH = 32;
/** Of a long paste, only this many characters on each side of the cursor are laid out. */
const WINDOW = 3000;

/** A text and a cursor, edited with readline's keys. */
export class Editor {
  text = "";
  cursor = 0;
  #killed = "";

  get before(): string {
    return this.text.slice(0, this.cursor);
  }

  get after(): string {
    return this.text.slice(this.cursor);
  }

  set(text: string): void {
    this.text = printable(text);
    this.cursor = this.text.length;
  }

  /** Replaces what lies from `start` to the cursor. */
  insert(text: string, start = this.cursor): void {
    const before = this.text.slice(0, start) + printable(text);
    this.text = before + this.after;
    this.cursor = before.length;
  }

  /** False if the key is not the editor's, or leads out of the text. */
  press(name: string): boolean {
    const [verb, to] = this.#motions()[name] ?? [];
    if (name === "ctrl-y") this.insert(this.#killed);
    else if (/^(ctrl-j|(shift|alt|ctrl)-enter)$/.test(name)) this.insert("\n");
    else if (name === "up" || name === "down") return this.#changeLine(name);
    else if (to === undefined) return false;
    else if (verb === "move") this.cursor = to;
    else {
      const [start, end] = [Math.min(to, this.cursor), Math.max(to, this.cursor)];
      if (verb === "kill") this.#killed = this.text.slice(start, end);
      this.cursor = end;
      this.insert("", start);
    }
    return true;
  }

  /** At most `rows` rows, around the cursor. */
  layout(label: string, columns: number, rows: number, isHidden = false): Frame {
    const shown = (text: string): string =>
      isHidden ? "•".repeat(text.length) : withoutTabs(text.toWellFormed());
    const before = shown(this.before.slice(-WINDOW));
    const room = columns - widthOf(label);
    const above = wrap(before, room, true);
    const lines = wrap(before + shown(this.after.slice(0, WINDOW)), room, true);
    const first = Math.max(0, above.length - rows);
    return {
      lines: hang(label, lines.slice(first, first + rows)),
      cursor: {
        row: above.length - 1 - first,
        column: widthOf(label) + widthOf(above.at(-1) ?? ""),
      },
    };
  }

  #motions(): Partial<Record<string, ["move" | "delete" | "kill", number]>> {
    const { cursor, before, after } = this;
    const left = cursor - (graphemes(before.slice(-REACH)).at(-1)?.length ?? 0);
    const right = cursor + (graphemes(after.slice(0, REACH))[0]?.length ?? 0);
    const wordLeft = cursor - (/\S*\s*$/.exec(before.slice(-200))?.[0].length ?? 0);
    const wordRight = cursor + (/^\s*\S*/.exec(after)?.[0].length ?? 0);
    const [home, end] = this.#lineAround(cursor);
    return {
      left: ["move", left],
      "ctrl-b": ["move", left],
      right: ["move", right],
      "ctrl-f": ["move", right],
      home: ["move", home],
      "ctrl-a": ["move", home],
      end: ["move", end],
      "ctrl-e": ["move", end],
      "alt-b": ["move", wordLeft],
      "alt-left": ["move", wordLeft],
      "ctrl-left": ["move", wordLeft],
      "alt-f": ["move", wordRight],
      "alt-right": ["move", wordRight],
      "ctrl-right": ["move", wordRight],
      backspace: ["delete", left],
      "shift-backspace": ["delete", left],
      delete: ["delete", right],
      "ctrl-d": ["delete", right],
      "ctrl-w": ["kill", wordLeft],
      "alt-backspace": ["kill", wordLeft],
      "alt-d": ["kill", wordRight],
      "ctrl-u": ["kill", home],
      "ctrl-k": ["kill", Math.max(end, right)],
    };
  }

  #lineAround(at: number): [start: number, end: number] {
    const end = this.text.indexOf("\n", at);
    return [this.text.slice(0, at).lastIndexOf("\n") + 1, end < 0 ? this.text.length : end];
  }

  #changeLine(direction: "up" | "down"): boolean {
    const [home, end] = this.#lineAround(this.cursor);
    const there = direction === "up" ? home - 1 : end + 1;
    if (there < 0 || there > this.text.length) return false;
    const [start, stop] = this.#lineAround(there);
    const count = graphemes(this.text.slice(home, this.cursor)).length;
    this.cursor = start + graphemes(this.text.slice(start, stop)).slice(0, count).join("").length;
    return true;
  }
}
