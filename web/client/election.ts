import { ENGINE_LOCK } from "../../worker/protocol/tabs.ts";

/**
 * Queues this tab for the engine's lock, and calls `host` whenever it is granted. What `host`
 * returns is called when the lock is lost, or given up by `requeue`. The returned function takes
 * the lock by force.
 */
export function standForElection(host: (requeue: () => void) => () => void): () => void {
  let queued = new AbortController();
  let resign: (() => void) | undefined;
  let term = 0;

  function request(steal: boolean): void {
    const thisTerm = ++term;
    queued.abort();
    queued = new AbortController();
    stepDown();
    navigator.locks
      .request(ENGINE_LOCK, steal ? { steal } : { signal: queued.signal }, () => {
        if (thisTerm !== term) return undefined;
        const stop = host(() => request(false));
        return new Promise<void>((release) => {
          resign = (): void => {
            stop();
            release();
          };
        });
      })
      .catch(() => {
        // Unless a later request of ours replaced this one, another tab stole the lock.
        if (thisTerm === term && resign) request(false);
      });
  }

  function stepDown(): void {
    resign?.();
    resign = undefined;
  }

  request(false);
  return () => request(true);
}
