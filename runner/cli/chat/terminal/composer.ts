import { paint } from "../../text.ts";
import { Editor } from "./editor.ts";
import type { History } from "./history.ts";
import type { Key } from "./keys.ts";
import { Menu } from "./menu.ts";
import type { Frame } from "./screen.ts";
import type { Owner } from "./terminal.ts";

const MAX_ROWS = 10;

/** The draft of a message, with its history and its completions. */
export class Composer {
  readonly editor = new Editor();
  #menu = new Menu();
  /** What stood before the cursor when the menu was made, and where a choice goes in. */
  #menuFor = { before: "", start: 0 };

  constructor(
    private readonly history: History,
    private readonly owner: Owner,
    private readonly onChange: () => void,
  ) {}

  /** Gives the text once it is sent. */
  press(key: Key): string | undefined {
    const { editor } = this;
    const typed = editor.text;
    if ("text" in key) editor.insert(key.text);
    else if (key.name === "enter") return this.#enter();
    else if (key.name === "tab") this.#accept();
    else if (this.#current.press(key.name) || editor.press(key.name)) this.onChange();
    else if (/^(up|down|ctrl-[pn])$/.test(key.name)) {
      this.#browse(key.name.endsWith("p"));
      return undefined;
    }
    if (editor.text !== typed || ("name" in key && key.name === "tab")) void this.#suggest();
    return undefined;
  }

  /** False if there was no menu. */
  closeMenu(): boolean {
    const wasOpen = this.#current.selected !== undefined;
    this.#menu = new Menu();
    return wasOpen;
  }

  clear(): void {
    this.editor.set("");
    this.history.rewind();
    this.closeMenu();
  }

  layout(columns: number, rows: number): Frame & { hasMenu: boolean } {
    const label = paint("› ", this.editor.text.startsWith("!") ? "magenta" : "cyan");
    const height = Math.max(1, Math.min(MAX_ROWS, rows - 6));
    const { lines, cursor } = this.editor.layout(label, columns, height);
    const menu = this.#current.lines(columns);
    return { lines: [...lines, ...menu], cursor, hasMenu: menu.length > 0 };
  }

  /** A menu that was made for other text is not offered. */
  get #current(): Menu {
    const { before } = this.editor;
    const { before: then, start } = this.#menuFor;
    const isStillFit = this.#menu.selected?.value.startsWith(before.slice(start)) === true;
    return before === then || (before.startsWith(then) && isStillFit) ? this.#menu : new Menu();
  }

  #enter(): string | undefined {
    const { editor } = this;
    if (this.#current.isTouched) {
      this.#accept();
      void this.#suggest();
      return undefined;
    }
    if (editor.before.endsWith("\\")) {
      editor.insert("\n", editor.cursor - 1);
      return undefined;
    }
    // The start of a command's name stands for the one that the menu shows.
    if (/^\/[\w:-]+$/.test(editor.text)) this.#accept();
    const text = editor.text.trimEnd();
    this.clear();
    if (text) this.history.add(text);
    return text || undefined;
  }

  #accept(): void {
    const { selected } = this.#current;
    if (selected) this.editor.insert(selected.value, this.#menuFor.start);
    this.closeMenu();
  }

  #browse(isBack: boolean): void {
    const recalled = isBack && this.editor.text === "" ? this.owner.recall() : undefined;
    if (recalled) void recalled.then((text) => this.editor.insert(text)).then(this.onChange);
    else this.editor.set(this.history.step(isBack ? -1 : 1, this.editor.text));
    this.closeMenu();
  }

  async #suggest(): Promise<void> {
    const { before } = this.editor;
    const found = await this.owner.complete(before).catch(() => undefined);
    if (before !== this.editor.before) return;
    this.#menu = new Menu(found?.choices);
    this.#menuFor = { before, start: found?.start ?? 0 };
    this.onChange();
  }
}
