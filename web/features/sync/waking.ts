import type { Client } from "../../../worker/protocol/client/index.ts";
import type { SpaceView } from "../../../worker/protocol/client/sync.ts";

/**
 * A socket that died while the device slept would otherwise be found only by its next heartbeat.
 * A page that is put away may be frozen next, so it sends at once what it was still gathering.
 * Returns the function that ends this.
 */
export function syncOnWaking(client: Client, state: () => SpaceView["state"]): () => void {
  function catchUp(): void {
    if (!document.hidden || state() === "syncing") void client.submit("sync.now", {});
  }
  const listening = new AbortController();
  addEventListener("online", catchUp, listening);
  document.addEventListener("visibilitychange", catchUp, listening);
  return () => listening.abort();
}
