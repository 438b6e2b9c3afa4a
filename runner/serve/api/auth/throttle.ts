import type { Clock } from "../../../../worker/index.ts";
import { oneAtATime } from "../../../../worker/protocol/one-at-a-time.ts";
import { Refusal } from "../errors.ts";

const FREE_FAILURES = 5;
const LONGEST_WAIT_MS = 5 * 60_000;
const FORGOTTEN_AFTER_MS = 3_600_000;
const MAX_ADDRESSES = 10_000;
const MAX_WAITING = 64;

/** Slows guessing. Tries go one at a time, so sending many at once gains nothing. */
export class Throttle {
  #failures = new Map<string, { count: number; at: number }>();
  readonly #inTurn = oneAtATime();
  #waiting = 0;

  constructor(private readonly clock: Clock) {}

  /** Runs `check` unless the address has to wait, and gives its result. */
  async try(address: string, check: () => Promise<boolean>): Promise<boolean> {
    this.#requireRested(address);
    if (this.#waiting >= MAX_WAITING) throw tooMany(1000);
    this.#waiting++;
    return this.#inTurn(async () => {
      this.#requireRested(address);
      const isRight = await check();
      this.#note(address, isRight);
      return isRight;
    }).finally(() => this.#waiting--);
  }

  #requireRested(address: string): void {
    const { count = 0, at = 0 } = this.#failures.get(address) ?? {};
    if (count < FREE_FAILURES) return;
    const wait = Math.min(1000 * 2 ** (count - FREE_FAILURES), LONGEST_WAIT_MS);
    const left = at + wait - this.clock.now();
    if (left > 0) throw tooMany(left);
  }

  #note(address: string, isRight: boolean): void {
    const at = this.clock.now();
    const before = this.#failures.get(address);
    const count = before && at - before.at < FORGOTTEN_AFTER_MS ? before.count : 0;
    this.#failures.delete(address);
    if (!isRight) this.#failures.set(address, { count: count + 1, at });
    const [oldest] = this.#failures.keys();
    if (oldest !== undefined && this.#failures.size > MAX_ADDRESSES) this.#failures.delete(oldest);
  }
}

function tooMany(waitMs: number): Refusal {
  const seconds = String(Math.ceil(waitMs / 1000));
  const message = `There have been too many tries. Try again in ${seconds} s.`;
  return new Refusal(429, "too_many_attempts", message, { "Retry-After": seconds });
}
