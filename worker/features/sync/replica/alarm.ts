import { systemClock } from "../../../clock.ts";

/** Rings once, at the earliest of the times that it was set for, and never after `ended`. */
export class Alarm {
  #pending?: { at: number; cancel: AbortController };

  constructor(
    private readonly ended: AbortSignal,
    private readonly ring: () => void,
  ) {}

  set(ms: number): void {
    const at = Date.now() + ms;
    if (this.#pending && this.#pending.at <= at) return;
    this.#pending?.cancel.abort();
    this.#pending = { at, cancel: new AbortController() };
    const signal = AbortSignal.any([this.ended, this.#pending.cancel.signal]);
    void systemClock.sleep(ms, signal).then(() => {
      if (signal.aborted) return;
      this.#pending = undefined;
      this.ring();
    });
  }
}
