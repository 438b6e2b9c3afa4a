import type { LiveSession } from "../../../feature.ts";
import { attempt } from "../../../protocol/failure.ts";
import type { SyncPart } from "../part.ts";
import type { Keeper } from "./keeper.ts";
import { COLLECTION, keeperOf, stateOf } from "./open.ts";

/** Conversations reach every device, with their subagents, checkpoints and files. */
export const conversations: SyncPart = (sync, host) => {
  const { sessions } = host;
  const state = stateOf(host);
  const keeper = (): Promise<Keeper> => keeperOf(sync, host);
  const rootOf = ({ journal: { summary } }: LiveSession): string => summary.parentId ?? summary.id;

  sync.collect(COLLECTION, async (space) => {
    const { Conversations } = await import("./collection.ts");
    await sessions.homes.identify(space.self.id);
    const opened = await keeper();
    await opened.catchUp(false);
    return new Conversations(opened, space);
  });

  async function markEdited(workspace: string): Promise<void> {
    for (const { journal, isHere } of sessions.all) {
      const { id, parentId, home } = journal.summary;
      if (!home || !isHere || parentId || journal.summary.workspace !== workspace) continue;
      const { shelf, due } = await keeper();
      await shelf.inTurn(() => shelf.markEdited(id, true));
      due.add(id);
      sync.changed(COLLECTION);
    }
  }

  return {
    onStart() {
      // Outside a space too, copies keep their labels, and a restored backup is made whole.
      if (sync.space || !sessions.all.some(({ journal }) => journal.summary.home)) return;
      void attempt(async () => (await keeper()).catchUp(false));
    },

    onWrite(session) {
      const note = ({ due, shelf }: Keeper): void => {
        const id = rootOf(session);
        if (!session.isHere && shelf.chains.get(id)?.head.home !== shelf.device) return;
        due.add(id);
        sync.changed(COLLECTION);
      };
      state.keeper?.then(note, () => {});
    },

    onEdit: (workspace) => void attempt(() => markEdited(workspace)),

    async onWish({ journal: { summary } }, labels) {
      const { shelf } = await keeper();
      const line = shelf.chains.get(summary.id)?.head.line ?? summary.id;
      await shelf.inTurn(() => shelf.wishes.make(summary.id, line, labels));
      sync.changed(COLLECTION);
    },

    async onDelete(session) {
      const { id, parentId, home } = session.journal.summary;
      if (parentId || state.dropping.has(id) || (!home && !state.keeper)) return;
      const { shelf, due } = await keeper();
      await shelf.inTurn(async () => {
        await shelf.delete(session);
        if (!sync.space) await shelf.contents.sweep(() => false);
      });
      due.add(id);
      sync.changed(COLLECTION);
    },
  };
};
