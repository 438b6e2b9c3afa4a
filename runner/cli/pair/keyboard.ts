import { createInterface, type Interface } from "node:readline";
import { type Offer, type Right, RIGHTS } from "../../../relay/link/terms.ts";
import type { Words } from "../words/index.ts";

const GRANTS = new Map<string, Right[]>([
  ["y", [...RIGHTS]],
  ["yes", [...RIGHTS]],
  ["c", ["view", "chat"]],
  ["v", ["view"]],
]);

/** The person at the runner's terminal. A line answers the open question, if there is one. */
export class Keyboard {
  readonly #lines: Interface;
  #answer?: (line: string) => void;
  #hasEnded = false;

  constructor(
    private readonly words: Words["pair"],
    onOtherLine: () => void,
  ) {
    this.#lines = createInterface({ input: process.stdin, terminal: false });
    this.#lines.on("line", (line) => (this.#answer ? this.#answer(line) : onOtherLine()));
    this.#lines.on("close", () => {
      this.#hasEnded = true;
      this.#answer?.("");
    });
  }

  /** Another device that asks meanwhile is declined, so that an answer cannot go to the wrong one. */
  async approve(offer: Offer & { code: string }, signal: AbortSignal): Promise<Right[]> {
    const { words } = this;
    if (this.#answer) return [];
    if (this.#hasEnded) {
      console.log(words.nobodyToAsk(offer.name));
      return [];
    }
    console.log(`\n${words.asks(offer.name, spaced(offer.code))}\n${words.choices}`);
    process.stdout.write(words.question);
    const line = await new Promise<string>((resolve) => {
      this.#answer = resolve;
      signal.addEventListener("abort", () => resolve(""));
    });
    this.#answer = undefined;
    if (signal.aborted) console.log(`\n${words.gone}`);
    return GRANTS.get(line.trim().toLowerCase()) ?? [];
  }

  close(): void {
    this.#lines.close();
    process.stdin.destroy();
  }
}

export function spaced(code: string): string {
  return `${code.slice(0, 3)} ${code.slice(3)}`;
}
