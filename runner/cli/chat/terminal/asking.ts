import { paint, wrap } from "../../text.ts";
import { Editor } from "./editor.ts";
import type { Key } from "./keys.ts";
import { Menu } from "./menu.ts";
import type { Frame } from "./screen.ts";
import type { Question } from "./terminal.ts";

/** A question that is open, with its own input, so that the draft of a message stays as it is. */
export class Asking {
  readonly #editor = new Editor();
  #menu: Menu;

  constructor(
    readonly question: Question,
    readonly answer: (text: string | undefined) => void,
  ) {
    this.#editor.set(question.initial ?? "");
    this.#menu = Menu.narrowed(question.choices ?? [], "");
  }

  press(key: Key): void {
    const { choices, isOpen, expects } = this.question;
    const editor = this.#editor;
    const typed = editor.text;
    if ("text" in key) editor.insert(key.text.replace(/\n$/, ""));
    else if (key.name === "enter") {
      const isOwn = !choices || isOpen;
      const text = this.#menu.selected?.value ?? (isOwn ? typed.trim() : undefined);
      // An Enter that was meant for something else answers nothing.
      if (text !== undefined && (text || !expects)) this.answer(text);
    } else if (/^(escape|ctrl-c)$/.test(key.name) || (key.name === "ctrl-d" && !typed)) {
      this.answer(undefined);
    } else if (!this.#menu.press(key.name)) editor.press(key.name);
    if (editor.text !== typed) this.#menu = Menu.narrowed(choices ?? [], editor.text);
  }

  layout(columns: number): Frame {
    const label = wrap(paint(this.question.label, "bold"), columns);
    const { lines, cursor } = this.#editor.layout(
      paint("? ", "yellow"),
      columns,
      3,
      // The name of a variable is no secret.
      this.question.isSecret && !/^\$\w*$/.test(this.#editor.text),
    );
    return {
      lines: [...label, ...lines, ...this.#menu.lines(columns)],
      cursor: { ...cursor, row: cursor.row + label.length },
    };
  }
}
