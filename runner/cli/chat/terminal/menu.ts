import { oneLine } from "../../printable.ts";
import { pad, paint, truncate, widthOf } from "../../text.ts";
import type { Choice } from "./terminal.ts";

const ROWS = 8;

/** Choices under the input, one of them selected. */
export class Menu {
  #at = 0;
  /** The person has moved the selection. */
  isTouched = false;

  constructor(readonly choices: Choice[] = []) {}

  static narrowed(choices: Choice[], typed: string): Menu {
    const wanted = typed.trim().toLowerCase();
    const fitting = choices.filter(({ value, label = "" }) =>
      `${label} ${value}`.toLowerCase().includes(wanted),
    );
    const isExact = ({ value }: Choice): number => Number(value.toLowerCase() === wanted);
    return new Menu(fitting.sort((a, b) => isExact(b) - isExact(a)));
  }

  get selected(): Choice | undefined {
    return this.choices[this.#at];
  }

  /** False if the key is not the menu's. */
  press(name: string): boolean {
    const by = { up: -1, "ctrl-p": -1, "shift-tab": -1, down: 1, "ctrl-n": 1 }[name];
    if (!by || !this.selected) return false;
    this.#at = (this.#at + by + this.choices.length) % this.choices.length;
    return (this.isTouched = true);
  }

  lines(columns: number): string[] {
    const first = Math.max(0, this.#at - ROWS + 1);
    const shown = this.choices.slice(first, first + ROWS);
    const labels = shown.map(({ value, label = value }) => truncate(oneLine(label), 48));
    const width = Math.max(...labels.map(widthOf));
    const lines = shown.map(({ detail = "" }, at) => {
      const label = pad(labels[at] ?? "", width);
      const head = first + at === this.#at ? paint(`▸ ${label}`, "cyan") : `  ${label}`;
      return truncate(`${head}  ${paint(oneLine(detail), "dim")}`, columns);
    });
    const count = paint(`  ${this.#at + 1}/${this.choices.length}`, "dim");
    return this.choices.length > ROWS ? [...lines, count] : lines;
  }
}
