import { createInterface } from "node:readline";
import { FloeError } from "../../../../worker/protocol/failure.ts";
import type { Question, Terminal } from "./terminal.ts";

/** A chat without a screen: a line of stdin is an input, and only finished text is printed. */
export class PipedTerminal implements Terminal {
  readonly isInteractive = false;
  readonly columns = Infinity;
  #reader = createInterface({ input: process.stdin, crlfDelay: Infinity, terminal: false });
  #lines = this.#reader[Symbol.asyncIterator]();
  #next?: Promise<string | undefined>;
  #isOver = false;

  print(lines: string[]): void {
    if (lines.length > 0) process.stdout.write(`${lines.join("\n")}\n`);
  }

  refresh(): void {}

  offer(): void {}

  lend(): void {
    throw new FloeError("bad_input", "This command needs a terminal.");
  }

  /** A line that ends in a backslash goes on in the next. */
  async read(): Promise<string | undefined> {
    const line = await this.#peek();
    this.#next = undefined;
    if (this.#isOver) return undefined;
    return line?.endsWith("\\") ? `${line.slice(0, -1)}\n${(await this.read()) ?? ""}` : line;
  }

  async ask({ label, choices = [], expects, signal }: Question): Promise<string | undefined> {
    this.print([...choices.map(({ value, label = "" }) => `  ${value}  ${label}`), label]);
    const withdrawn = new Promise<undefined>((resolve) =>
      signal?.addEventListener("abort", () => resolve(undefined)),
    );
    const line = await Promise.race([this.#peek(), withdrawn]);
    if (line === undefined || expects?.test(line) === false) return undefined;
    return this.read();
  }

  end(): void {
    this.#isOver = true;
    this.#reader.close();
  }

  close(): Promise<void> {
    this.end();
    return new Promise((resolve) => process.stdout.write("", () => resolve()));
  }

  #peek(): Promise<string | undefined> {
    return (this.#next ??= this.#lines.next().then((one) => (one.done ? undefined : one.value)));
  }
}
