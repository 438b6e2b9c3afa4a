import type { Invocation } from "../program.ts";
import { systemError } from "./calls.ts";

const SIGINT = 2;

/** Brings Ctrl-C to a program's worker, whether that computes, sleeps or waits for input. */
export class Interrupts {
  /** Holds the signal's number until the program clears it. */
  readonly signal = new Int32Array(
    typeof SharedArrayBuffer === "undefined" ? new ArrayBuffer(4) : new SharedArrayBuffer(4),
  );
  /** Whether Ctrl-C is the last thing that was typed. A second then ends the program. */
  wasLast = false;
  #wake?: () => void;
  /** Outlives a read that was cut short, so that the next one gets what is typed. */
  #reading?: Promise<Uint8Array | undefined>;

  constructor(private readonly invocation: Invocation) {}

  /** Without `tell`, Ctrl-C ends the line again. */
  trap(tell: (() => void) | undefined): void {
    this.invocation.onInterrupt(tell && (() => this.#deliver(tell)));
  }

  /** With `blocking`, Ctrl-C fails it with `EINTR`. */
  async read(blocking: boolean): Promise<Uint8Array | undefined> {
    if (!blocking) return this.#next();
    const woken = new Promise<never>((_, reject) => {
      this.#wake = () => reject(systemError("EINTR"));
    });
    const bytes = await Promise.race([(this.#reading ??= this.#next()), woken]);
    this.#reading = undefined;
    return bytes;
  }

  async #next(): Promise<Uint8Array | undefined> {
    const bytes = await this.invocation.read();
    this.wasLast = false;
    return bytes;
  }

  #deliver(tell: () => void): void {
    if (this.wasLast) return this.invocation.endLine();
    this.wasLast = true;
    Atomics.store(this.signal, 0, SIGINT);
    Atomics.notify(this.signal, 0);
    this.#wake?.();
    tell();
  }
}
