import { setTimeout as delay } from "node:timers/promises";

const PATIENCE_MS = 90_000;
/** Playwright's own polling backs off to a second, which would be most of a round. */
const POLL_MS = 10;

export async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await delay(POLL_MS);
  }
}
