import type { Send } from "./messages.ts";

/** In characters. With more than this unsent, the reader counts as slow. */
const HIGH_WATER = 4 * 1024 * 1024;

/** Counts what a connection has not yet sent. */
export class Outbox {
  #unsent = 0;
  #waiting: (() => void)[] = [];

  constructor(private readonly transmit: Send) {}

  get isFull(): boolean {
    return this.#unsent > HIGH_WATER;
  }

  /** A failure to send is the connection's end, which its owner reports. */
  send(text: string): void {
    this.#unsent += text.length;
    const sent = (): void => {
      this.#unsent -= text.length;
      if (!this.isFull) for (const wake of this.#waiting.splice(0)) wake();
    };
    this.transmit(text).then(sent, sent);
  }

  async room(): Promise<void> {
    while (this.isFull) await new Promise<void>((wake) => this.#waiting.push(wake));
  }
}
