import { oneLine } from "../../printable.ts";
import { paint, truncate, wrap } from "../../text.ts";
import type { ChatWords } from "../../words/chat-en.ts";
import { Asking } from "./asking.ts";
import { Composer } from "./composer.ts";
import type { History } from "./history.ts";
import { type Key, keyDecoder, KEYS_OFF, KEYS_ON } from "./keys.ts";
import { type Frame, Screen } from "./screen.ts";
import type { Owner, Question, Terminal } from "./terminal.ts";

/** A chat on a real terminal. The input is always there, also while the agent works. */
export class InteractiveTerminal implements Terminal {
  readonly isInteractive = true;
  readonly #screen = new Screen(process.stdout, () => this.#compose());
  readonly #composer: Composer;
  #sent: string[] = [];
  #wake?: () => void;
  #questions: Asking[] = [];
  #isLeaving = false;
  #isOver = false;

  constructor(
    private readonly owner: Owner,
    private readonly history: History,
    private readonly words: ChatWords,
  ) {
    this.#composer = new Composer(history, owner, () => this.refresh());
    const decode = keyDecoder((key) => this.#press(key));
    process.stdin.setEncoding("utf8").on("data", decode);
    process.stdin.on("end", () => this.end()).on("error", () => this.end());
    process.on("exit", () => this.#takeKeys(false));
    process.on("SIGCONT", () => this.#takeOver());
    this.#takeKeys(true);
  }

  get columns(): number {
    return this.#screen.columns;
  }

  print(lines: string[]): void {
    this.#screen.print(lines);
  }

  refresh(): void {
    this.#screen.refresh();
  }

  async read(): Promise<string | undefined> {
    this.refresh();
    while (this.#sent.length === 0 && !this.#isOver) {
      await new Promise<void>((wake) => (this.#wake = wake));
    }
    return this.#sent.shift();
  }

  ask(question: Question): Promise<string | undefined> {
    const { label, choices, expects, isSecret, signal } = question;
    if ((this.#isOver && !expects) || signal?.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const asking = new Asking(question, (answer) => {
        this.#questions = this.#questions.filter((one) => one !== asking);
        const said = choices?.find(({ value }) => value === answer)?.label ?? answer;
        if (said && !expects && !isSecret) {
          const echo = truncate(`${label} › ${oneLine(said)}`, this.columns);
          this.print(["", paint(echo, "dim")]);
        }
        this.refresh();
        resolve(answer);
      });
      signal?.addEventListener("abort", () => asking.answer(undefined));
      this.#questions.push(asking);
      this.refresh();
    });
  }

  offer(text: string): void {
    const { editor } = this.#composer;
    editor.set([text, editor.text].filter(Boolean).join("\n"));
    this.refresh();
  }

  lend(use: () => void): void {
    this.#handBack();
    try {
      use();
    } finally {
      this.#takeOver();
    }
  }

  end(): void {
    this.#isOver = true;
    this.owner.leave();
    // To leave is no answer to an approval, which another client may still give.
    for (const asking of this.#questions) if (!asking.question.expects) asking.answer(undefined);
    this.#wake?.();
  }

  async close(): Promise<void> {
    this.end();
    this.#handBack();
    process.stdin.pause();
    await this.history.saved;
  }

  /** A question that comes unbidden waits for a draft to be sent, so that it takes none of its keys. */
  get #asking(): Asking | undefined {
    const isTyping = this.#composer.editor.text !== "";
    return this.#questions.find(({ question }) => !isTyping || !question.expects);
  }

  #press(key: Key): void {
    const name = "name" in key ? key.name : "";
    const wasLeaving = this.#isLeaving;
    const isEmpty = this.#composer.editor.text === "";
    this.#isLeaving = false;
    if (name === "ctrl-l") this.#screen.clear();
    else if (name === "ctrl-z") this.#suspend();
    else if (name === "ctrl-q") this.end();
    else if (this.#asking) this.#asking.press(key);
    else if (name === "ctrl-d" && isEmpty) this.end();
    else if (name === "escape") {
      if (!this.#composer.closeMenu()) this.owner.interrupt();
    } else if (name === "ctrl-c") {
      if (!isEmpty) this.#composer.clear();
      else if (wasLeaving) this.end();
      else this.#isLeaving = !this.owner.interrupt();
    } else if (name === "ctrl-r") void this.#search();
    else {
      const text = this.#composer.press(key);
      if (text !== undefined) this.#sent.push(text);
      this.#wake?.();
    }
    this.refresh();
  }

  async #search(): Promise<void> {
    const choices = [...new Set(this.history.entries.toReversed())].map((value) => ({ value }));
    const found = await this.ask({ label: this.words.searchHistory, choices });
    if (found !== undefined) this.#composer.editor.set(found);
  }

  #suspend(): void {
    this.#handBack();
    process.kill(process.pid, "SIGTSTP");
  }

  #handBack(): void {
    this.#screen.close();
    this.#takeKeys(false);
  }

  #takeOver(): void {
    this.#takeKeys(true);
    this.#screen.open();
  }

  #takeKeys(isOn: boolean): void {
    if (process.stdin.destroyed || process.stdin.isRaw === isOn) return;
    process.stdin.setRawMode(isOn);
    process.stdout.write(isOn ? KEYS_ON : KEYS_OFF);
  }

  #compose(): Frame {
    const { columns, rows } = this.#screen;
    const { above, below } = this.owner.live(columns);
    const input = this.#asking?.layout(columns) ?? this.#composer.layout(columns, rows);
    const waits = this.#questions.length > 0 && !this.#asking && this.words.questionWaits;
    const hint = waits || (this.#isLeaving && this.words.pressAgain);
    const head = [...above.flatMap((line) => wrap(line, columns, true)), ""];
    const hasStatus = "hasMenu" in input && !input.hasMenu;
    const foot = hasStatus ? [truncate(hint ? paint(`  ${hint}`, "yellow") : below, columns)] : [];
    return {
      lines: [...head, ...input.lines, ...foot],
      cursor: { ...input.cursor, row: input.cursor.row + head.length },
    };
  }
}
