import type { Client } from "../../../worker/protocol/client/index.ts";
import { ensureDataRoot } from "../../node/data-root.ts";
import { placeOf, withLocalEngine } from "../../node/engine.ts";
import { takeLock } from "../../node/lock.ts";
import type { PlaceFlags } from "../options.ts";
import { type Words, wordsFor } from "../words/index.ts";

/** Ten seconds or so, since each holder needs the lock only for a moment. */
const LOCK_TRIES = 500;

/** An action on the configuration. Those of several processes take turns, so none undoes another. */
export function configAction<Flags extends PlaceFlags>(
  work: (flags: Flags, client: Client, words: Words) => Promise<void>,
): (flags: Flags) => Promise<void> {
  return async (flags) => {
    const place = placeOf(flags);
    await ensureDataRoot(place.root);
    const lock = await takeLock(place.root, "The configuration", LOCK_TRIES);
    try {
      const words = await wordsFor(place.root);
      await withLocalEngine(place, (client) => work(flags, client, words));
    } finally {
      lock.release();
    }
  };
}
