import type { Script, Statement, Transform } from "./syntax.ts";

/** Leads one direction of a script's streams to the terminal, through devices that stand for it. */
export abstract class LiveRewrite implements Transform {
  abstract readonly name: string;
  /** The command for which the shell has just opened a device. */
  protected owner?: string;
  #nextIsLive = false;

  protected abstract redirect(statements: Statement[]): void;

  /** Runs `work`, and gives the terminal to the first script that it executes. */
  async during<Value>(work: () => Promise<Value>): Promise<Value> {
    this.#nextIsLive = true;
    try {
      return await work();
    } finally {
      this.#nextIsLive = false;
    }
  }

  /** For a command to ask as it starts. True if nothing pipes, captures or redirects the stream. */
  claim(name: string): boolean {
    const owned = this.owner === name;
    this.owner = undefined;
    return owned;
  }

  transform({ ast }: { ast: Script }): { ast: Script } {
    if (this.#nextIsLive) this.redirect(ast.statements);
    this.#nextIsLive = false;
    return { ast };
  }
}
