import type { KeysTopic } from "../../../../protocol/client/conflicts.ts";
import { FloeError } from "../../../../protocol/failure.ts";
import type { SyncPart } from "../../part.ts";
import type { Keys } from "./collection.ts";

const NAME = "keys";
const HOLDS_SECRETS = /\/(\.vault\.toml|\.project_config\.toml|mcp\.json|system_config\.yaml)$/;

type Overview = KeysTopic["event"];

/** Keys and vault values stay on their device, unless the person sends them to another. */
export const keys: SyncPart = (sync, host) => {
  const listeners = new Set<(event: Overview) => void>();
  let opened: Keys | undefined;
  const current = (): Keys | undefined => (opened?.space === sync.space ? opened : undefined);
  const overview = (): Overview =>
    current()?.overview ?? { type: "keys", sentTo: [], received: [] };
  const tell = (): void => listeners.forEach((listener) => listener(overview()));

  sync.onChange(tell);
  sync.collect(NAME, async (space) => {
    opened = await (await import("./collection.ts")).Keys.open(host, space, tell);
    tell();
    return opened;
  });
  host.files.watch?.((path) => {
    if (sync.space && HOLDS_SECRETS.test(path)) sync.changed(NAME);
  });

  return {
    // What a key is for may have arrived.
    onSynced: async () => sync.changed(NAME),

    commands: {
      async "sync.sendKeys"({ to, sends }) {
        const all = current();
        if (!all) throw new FloeError("no_space", "This device does not sync with any other.");
        await all.choose(to, sends);
        sync.changed(NAME);
      },
    },

    topics: {
      keys(_topic, listener, signal) {
        listeners.add(listener);
        signal.addEventListener("abort", () => listeners.delete(listener));
        listener(overview());
      },
    },
  };
};
