import { Audience } from "../../../../protocol/audience.ts";
import type { KeysTopic } from "../../../../protocol/client/conflicts.ts";
import { attempt } from "../../../../protocol/failure.ts";
import type { SyncPart } from "../../part.ts";
import { perSpace } from "../per-space.ts";

const NAME = "keys";
const HOLDS_SECRETS = /\/(\.vault\.toml|\.project_config\.toml|mcp\.json|system_config\.yaml)$/;

type Overview = KeysTopic["event"];
const NONE: Overview = { type: "keys", sentTo: [], received: [] };

/** Keys and vault values stay on their device, unless the person sends them to another. */
export const keys: SyncPart = (sync, host) => {
  const audience = new Audience<Overview>();
  const keysOf = perSpace(sync, async (space) =>
    (await import("./collection.ts")).Keys.open(host, space, () => void tell()),
  );

  async function tell(): Promise<void> {
    if (audience.isEmpty) return;
    const opened = await attempt(keysOf);
    audience.tell(opened.ok ? opened.value.overview : NONE);
  }

  sync.onChange(() => void tell());
  sync.collect(NAME, keysOf);
  host.files.watch?.((path) => {
    if (sync.space && HOLDS_SECRETS.test(path)) sync.changed(NAME);
  });

  return {
    // What a key is for may have arrived.
    async onSynced() {
      sync.changed(NAME);
    },

    commands: {
      async "sync.sendKeys"({ to, sends }) {
        await (await keysOf()).choose(to, sends);
        sync.changed(NAME);
      },
    },

    topics: {
      keys(_topic, listener, signal) {
        audience.join(listener, signal);
        void tell();
      },
    },
  };
};
