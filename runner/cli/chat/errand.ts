import { FloeError } from "../../../worker/protocol/failure.ts";

/** What an input waits for that may take long. It is shown meanwhile, and can be given up. */
export class Errand {
  #current?: { label: string; stop(): void };

  constructor(private readonly givenUp: string) {}

  get label(): string | undefined {
    return this.#current?.label;
  }

  /** `stop` makes the work end. Without it, to stop is to fail with `cancelled` and not look back. */
  async run<Value>(label: string, work: Promise<Value>, stop?: () => void): Promise<Value> {
    try {
      return await new Promise<Value>((resolve, reject) => {
        const giveUp = (): void => reject(new FloeError("cancelled", this.givenUp));
        this.#current = { label, stop: stop ?? giveUp };
        work.then(resolve, reject);
      });
    } finally {
      this.#current = undefined;
    }
  }

  /** False if there is none. */
  stop(): boolean {
    const current = this.#current;
    current?.stop();
    return current !== undefined;
  }
}
