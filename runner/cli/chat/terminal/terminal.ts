// What the chat needs of a terminal, be that a real one or two pipes.

export interface Choice {
  value: string;
  /** Shown in the value's place. */
  label?: string;
  detail?: string;
}

export interface Question {
  label: string;
  /** Typing narrows them, and the answer is the value of one. */
  choices?: Choice[];
  /** What is typed is the answer if no choice fits it. */
  isOpen?: boolean;
  isSecret?: boolean;
  initial?: string;
  /** Set on a question that comes unbidden. A script's line that does not fit is no answer. */
  expects?: RegExp;
  /** Withdraws the question. */
  signal?: AbortSignal;
}

export interface Completion {
  /** Where the text that a choice replaces begins. */
  start: number;
  choices: Choice[];
}

/** What the terminal needs of the chat. */
export interface Owner {
  /** The rows above and below the input, as things stand. */
  live(columns: number): { above: string[]; below: string };
  complete(before: string): Promise<Completion | undefined>;
  /** False if nothing was running. */
  interrupt(): boolean;
  /** No more input will come, so nothing should be waited for. */
  leave(): void;
  /** Takes back the last message that is queued, if there is one. */
  recall(): Promise<string> | undefined;
}

export interface Terminal {
  readonly isInteractive: boolean;
  readonly columns: number;
  print(lines: string[]): void;
  refresh(): void;
  /** The next input, or nothing at the end. */
  read(): Promise<string | undefined>;
  /** Nothing if it is declined or withdrawn. */
  ask(question: Question): Promise<string | undefined>;
  /** Puts text into the input, for the person to change and send. */
  offer(text: string): void;
  /** Gives the keyboard and the screen to another program, for as long as `use` takes. */
  lend(use: () => void): void;
  /** Makes `read` and `ask` give nothing. */
  end(): void;
  close(): Promise<void>;
}
