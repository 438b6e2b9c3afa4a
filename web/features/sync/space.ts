import { onCleanup } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import type { SyncTopic } from "../../../worker/protocol/client/sync.ts";
import { useEngine } from "../../client/engine.ts";

/** `type` is unset until the engine has answered. */
export type Syncing = Partial<SyncTopic["event"]>;

/** This device's space and any pairing under way, as they change. */
export function useSync(): Syncing {
  const [syncing, setSyncing] = createStore<Syncing>({});
  onCleanup(
    useEngine().client.subscribe({ name: "sync" }, (event) => setSyncing(reconcile(event))),
  );
  return syncing;
}
