import type { Command, Process, Runtime, Terminal, TerminalSize } from "../../ports.ts";
import { toFailure } from "../../protocol/failure.ts";
import { nameOf } from "../../protocol/paths.ts";
import { pastedText, printable, splitKeys } from "./cells.ts";
import { complete } from "./completion.ts";
import { Display, type EditedLine } from "./display.ts";
import { Editor } from "./editor.ts";
import { isUnfinished } from "./unfinished.ts";

const [CTRL_C, CTRL_D, CTRL_L] = ["\x03", "\x04", "\x0c"];
const CLEAR_SCREEN = "\x1b[H\x1b[2J\r";
/** So that a pasted line waits for Enter. */
const BRACKETED_PASTE = "\x1b[?2004h";
/** What a program that was ended part-way may have left: a colour, or a hidden cursor. */
const RESET_STYLE = "\x1b[0m\x1b[?25h";
const INTERRUPTED = 130;
const MAX_CHOICES_SHOWN = 100;

/** A terminal for a runtime with no pty: it edits a line, runs it, and carries its state over. */
export class LineTerminal implements Terminal {
  readonly exited: Promise<number>;
  #resolve?: (code: number) => void;
  #closed = false;
  readonly #editor = new Editor();
  readonly #display: Display;
  #place: Pick<Command, "cwd" | "env">;
  #lastCode = 0;
  #foreground?: Process;
  /** The foreground line, and earlier ones whose jobs still run. */
  readonly #processes = new Set<Process>();

  constructor(
    private readonly runtime: Runtime,
    { columns }: TerminalSize,
    onOutput: (text: string) => void,
  ) {
    this.exited = new Promise((resolve) => (this.#resolve = resolve));
    this.#display = new Display(columns, onOutput);
    this.#place = { cwd: runtime.ground.workspace, env: {} };
    this.#print(BRACKETED_PASTE);
  }

  write(keys: string): void {
    for (const key of splitKeys(keys)) if (!this.#closed) this.#press(key);
    this.#draw();
  }

  resize({ columns }: TerminalSize): void {
    this.#display.columns = columns;
    this.#print("");
  }

  kill(): void {
    this.#closed = true;
    const processes = [...this.#processes];
    for (const process of processes) process.kill();
    const endings = processes.map((process) => process.exited.then(() => process.jobs));
    void Promise.all(endings).then(() => this.#resolve?.(0));
  }

  #press(key: string): void {
    const pasted = pastedText(key);
    if (pasted !== undefined) this.#paste(pasted);
    else if (/^[\r\n]/.test(key)) this.#enter();
    else if (key === CTRL_C) this.#interrupt();
    else if (key === CTRL_D && this.#foreground) this.#endInput(this.#foreground);
    else if (key === CTRL_D && !this.#editor.text) this.#exit();
    else if (key === CTRL_L) this.#display.print(CLEAR_SCREEN);
    else if (key === "\t" && this.#foreground) this.#editor.insert(key);
    else if (key === "\t") void this.#complete();
    else this.#editor.press(key);
  }

  #paste(text: string): void {
    if (!this.#foreground) return this.#editor.insert(text.replace(/\n+$/, ""));
    const whole = text.slice(0, text.lastIndexOf("\n") + 1);
    for (const line of whole.split("\n").slice(0, -1)) this.#enter(line);
    this.#editor.insert(text.slice(whole.length));
  }

  #enter(rest = ""): void {
    const editor = this.#editor;
    editor.insert(rest);
    if (this.#foreground) return this.#foreground.write(`${this.#takeLine("\n")}\n`);
    if (isUnfinished(editor.text)) {
      editor.cursor = editor.text.length;
      return editor.insert("\n");
    }
    if (editor.text.trim() === "exit") return this.#exit();
    const line = this.#takeLine("\n");
    if (!line.trim()) return;
    editor.remember(line);
    this.#run(line).catch((thrown: unknown) => this.#print(`${toFailure(thrown).message}\n`));
  }

  #interrupt(): void {
    this.#takeLine("^C\n");
    this.#foreground?.interrupt();
  }

  #endInput(process: Process): void {
    process.write(this.#takeLine(""));
    process.endInput();
  }

  #exit(): void {
    this.#takeLine("\n");
    this.kill();
  }

  async #run(typed: string): Promise<void> {
    // Each line gets a new shell, in which `$?` would always be 0.
    const line = this.#lastCode === 0 ? typed : `(exit ${this.#lastCode}); ${typed}`;
    const command = { ...this.#place, line, interactive: true, byPerson: true };
    const process = this.runtime.start(command, (text) => this.#print(text));
    this.#foreground = process;
    this.#processes.add(process);
    const code = await process.exited;

    const { cwd, env } = process.leftWith ?? this.#place;
    this.#place = { cwd, env };
    this.#lastCode = code;
    this.#foreground = undefined;
    this.#display.print(RESET_STYLE);
    if (!this.#closed) this.#takeUp(process.leftWith?.unread ?? "");
    this.#draw();

    await process.jobs;
    this.#processes.delete(process);
  }

  /** As on a real terminal, lines that were typed ahead and never read are for the shell. */
  #takeUp(unread: string): void {
    const lines = unread.split("\n").slice(0, -1);
    if (lines.length === 0) return;
    const typing = this.#editor.take();
    for (const line of lines) {
      if (this.#foreground) this.#foreground.write(`${line}\n`);
      else if (!this.#closed) this.#enter(line);
    }
    this.#editor.insert(typing);
  }

  async #complete(): Promise<void> {
    const editor = this.#editor;
    const before = editor.text.slice(0, editor.cursor);
    const { addition, choices } = await complete(this.runtime.files, this.#place.cwd, before);
    if (this.#foreground || editor.text.slice(0, editor.cursor) !== before) return;
    editor.insert(addition);
    this.#draw();
    if (addition || choices.length === 0) return;
    const more = choices.length > MAX_CHOICES_SHOWN ? "  …" : "";
    this.#display.keep(this.#line, "\n");
    this.#print(`${choices.slice(0, MAX_CHOICES_SHOWN).join("  ")}${more}\n`);
  }

  /** Empties the editor, and leaves its line on the screen with `ending` after it. */
  #takeLine(ending: string): string {
    this.#display.keep(this.#line, ending);
    return this.#editor.take();
  }

  #print(text: string): void {
    this.#display.print(text);
    this.#draw();
  }

  #draw(): void {
    if (!this.#closed) this.#display.draw(this.#line);
  }

  get #line(): EditedLine {
    const folder = printable(nameOf(this.#place.cwd) || "/");
    const failed = this.#lastCode !== 0 && this.#lastCode !== INTERRUPTED;
    const prompt = `\x1b[34m${folder}\x1b[${failed ? 31 : 0}m $\x1b[0m `;
    const { text, cursor } = this.#editor;
    return { prompt: this.#foreground ? "" : prompt, text, cursor };
  }
}
