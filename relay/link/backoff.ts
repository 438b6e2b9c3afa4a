const FIRST_MS = 50;
const LONGEST_MS = 5000;

/** Waits between tries: twice as long each time, and jittered so that clients do not come in step. */
export class Backoff {
  #failures = 0;
  #wake = (): void => {};

  reset(): void {
    this.#failures = 0;
  }

  /** Ends the wait that is under way. */
  skip(): void {
    this.#wake();
  }

  wait(signal: AbortSignal, longestMs = LONGEST_MS): Promise<void> {
    const longest = Math.min(FIRST_MS * 2 ** this.#failures++, longestMs);
    return new Promise((resolve) => {
      const timer = setTimeout(wake, signal.aborted ? 0 : (longest * (1 + Math.random())) / 2);
      signal.addEventListener("abort", wake);
      this.#wake = wake;

      function wake(): void {
        clearTimeout(timer);
        signal.removeEventListener("abort", wake);
        resolve();
      }
    });
  }
}
