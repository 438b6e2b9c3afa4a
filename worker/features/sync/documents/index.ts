import type { ConflictsTopic } from "../../../protocol/client/conflicts.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { IMPORT_PLAN } from "../../../state/layout.ts";
import type { Space, SyncPart } from "../part.ts";
import type { Documents } from "./collection.ts";
import type * as Conflicts from "./conflicts.ts";
import { mayBeDocument } from "./paths.ts";

const NAME = "documents";
/** How often files that cannot be watched are listed, besides at the end of each task. */
const LISTING_PERIOD_MS = 60_000;

type Overview = ConflictsTopic["event"];

const NONE: Overview = { type: "conflicts", conflicts: [], leftOut: [] };

/** Projects and agents are the same on every device, and no edit is lost on the way. */
export const documents: SyncPart = (sync, host) => {
  const { files, clock } = host;
  const listeners = new Set<(event: Overview) => void>();
  let opened: { documents: Documents; conflicts: typeof Conflicts } | undefined;
  let told = "";

  function current(): NonNullable<typeof opened> {
    if (opened && opened.documents.around.space === sync.space) return opened;
    throw new FloeError("no_space", "This device does not sync with any other.");
  }

  function overview(): Overview {
    if (!opened || opened.documents.around.space !== sync.space) return NONE;
    const { documents: all, conflicts } = opened;
    return {
      type: "conflicts",
      conflicts: all.conflicts.map((standing) => conflicts.viewOf(all, standing)),
      leftOut: [...all.replica.leftOut].map(([path, reason]) => ({
        path,
        reason,
        ...conflicts.describe(path),
      })),
    };
  }

  function tell(): void {
    const event = overview();
    if (told === (told = JSON.stringify(event))) return;
    const { length } = event.conflicts;
    const what = length === 1 ? "One file was" : `${length} files were`;
    const message = `${what} changed on two devices at once. Every version is kept.`;
    sync.flag(NAME, length > 0 ? { code: "conflicts", message } : undefined);
    for (const listener of listeners) listener(event);
  }

  async function onRound(arrived: string[]): Promise<void> {
    tell();
    if (arrived.length === 0) return;
    host.announce({ type: "agents_changed" });
    host.announce({ type: "models_changed" });
    for (const feature of host.features) await feature.onSynced?.();
  }

  async function listNowAndThen({ signal }: Space): Promise<void> {
    while (!signal.aborted) {
      await clock.sleep(LISTING_PERIOD_MS, signal);
      sync.changed(NAME);
    }
  }

  sync.onChange(tell);
  sync.collect(NAME, async (space) => {
    const [{ Documents }, conflicts] = await Promise.all([
      import("./collection.ts"),
      import("./conflicts.ts"),
    ]);
    const all = await Documents.open({ sync, host, space, onRound });
    opened = { documents: all, conflicts };
    tell();
    if (!files.watch) void listNowAndThen(space);
    return all;
  });

  files.watch?.((path) => {
    if (!sync.space || !(path === IMPORT_PLAN || mayBeDocument(path))) return;
    opened?.documents.touch(path);
    sync.changed(NAME);
  });

  return {
    onTaskEnd() {
      if (!files.watch) sync.changed(NAME);
    },

    commands: {
      async "conflict.settle"(settlement) {
        const { documents: all, conflicts } = current();
        const arrived: string[] = [];
        try {
          return await all.inTurn(async () => {
            arrived.push(...(await all.round()));
            const copies = await conflicts.settle(all, settlement);
            arrived.push(settlement.path, ...(await all.round(true)));
            return { copies };
          });
        } finally {
          sync.changed(NAME);
          await onRound(arrived);
        }
      },
    },

    queries: {
      "conflict.get"({ path }) {
        const { documents: all, conflicts } = current();
        return all.inTurn(() => conflicts.detailOf(all, path));
      },
      "conflict.bytes"({ path, id }) {
        const { documents: all, conflicts } = current();
        return all.inTurn(() => conflicts.bytesOf(all, path, id));
      },
    },

    topics: {
      conflicts(_topic, listener, signal) {
        listeners.add(listener);
        signal.addEventListener("abort", () => listeners.delete(listener));
        listener(overview());
      },
    },
  };
};
