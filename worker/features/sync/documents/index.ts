import { Audience } from "../../../protocol/audience.ts";
import type { ConflictsTopic } from "../../../protocol/client/conflicts.ts";
import { attempt } from "../../../protocol/failure.ts";
import { IMPORT_PLAN } from "../../../state/layout.ts";
import type { Space, SyncPart } from "../part.ts";
import type { Documents } from "./collection.ts";
import { mayBeDocument } from "./paths.ts";
import { perSpace } from "./per-space.ts";

const NAME = "documents";
/** How often files that cannot be watched are listed, besides at the end of each task. */
const LISTING_PERIOD_MS = 60_000;

type Overview = ConflictsTopic["event"];
const NONE: Overview = { type: "conflicts", conflicts: [], leftOut: [] };

const loadConflicts = (): Promise<typeof import("./conflicts.ts")> => import("./conflicts.ts");

/** Projects and agents are the same on every device, and no edit is lost on the way. */
export const documents: SyncPart = (sync, host) => {
  const { files, clock } = host;
  const audience = new Audience<Overview>();
  let watching: Documents | undefined;

  const documentsOf = perSpace(sync, async (space) => {
    const { Documents } = await import("./collection.ts");
    watching = await Documents.open({ sync, host, space, onRound });
    if (!files.watch) void listNowAndThen(space);
    return watching;
  });

  async function tell(): Promise<void> {
    if (audience.isEmpty) return;
    const read = await attempt(async () => {
      const all = await documentsOf();
      return (await loadConflicts()).overviewOf(all);
    });
    audience.tell(read.ok ? read.value : NONE);
  }

  async function onRound({ conflicts: { length } }: Documents, arrived: string[]): Promise<void> {
    const what = length === 1 ? "One file was" : `${length} files were`;
    const message = `${what} changed on two devices at once. Every version is kept.`;
    sync.flag(NAME, length > 0 ? { code: "conflicts", message } : undefined);
    void tell();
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

  sync.onChange(() => void tell());
  sync.collect(NAME, documentsOf);
  files.watch?.((path) => {
    if (!sync.space || !(path === IMPORT_PLAN || mayBeDocument(path))) return;
    watching?.touch(path);
    sync.changed(NAME);
  });

  return {
    onTaskEnd() {
      if (!files.watch) sync.changed(NAME);
    },

    commands: {
      async "conflict.settle"(settlement) {
        const [all, { settle }] = await Promise.all([documentsOf(), loadConflicts()]);
        const arrived: string[] = [];
        try {
          return await all.inTurn(async () => {
            arrived.push(...(await all.round()));
            const copies = await settle(all, settlement);
            arrived.push(settlement.path, ...(await all.round(true)));
            return { copies };
          });
        } finally {
          sync.changed(NAME);
          await onRound(all, arrived);
        }
      },
    },

    queries: {
      async "conflict.get"({ path }) {
        const [all, { detailOf }] = await Promise.all([documentsOf(), loadConflicts()]);
        return all.inTurn(() => detailOf(all, path));
      },
      async "conflict.bytes"({ path, id }) {
        const [all, { bytesOf }] = await Promise.all([documentsOf(), loadConflicts()]);
        return all.inTurn(() => bytesOf(all, path, id));
      },
    },

    topics: {
      conflicts(_topic, listener, signal) {
        audience.join(listener, signal);
        void tell();
      },
    },
  };
};
