import type { FeatureHost } from "../../../feature.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { homedElsewhere } from "../../../protocol/home.ts";
import type { Sync } from "../part.ts";
import type { Keeper } from "./keeper.ts";
import { COLLECTION, keeperOf } from "./open.ts";

/**
 * Gives a conversation to another member at the next gap between turns, with its files as they are
 * then. That device takes it up by itself. `signal` calls it off until the record is appended.
 */
export async function moveHome(
  sync: Sync,
  host: FeatureHost,
  sessionId: string,
  device: string,
  signal: AbortSignal,
): Promise<void> {
  const root = host.sessions.get(sessionId);
  if (root.journal.summary.home?.device === device) return;
  if (!root.isHere) throw homedElsewhere();
  const { members = [], self } = sync.space ?? {};
  const both = [self, members.find(({ id }) => id === device)];
  if (!both.every((member) => member?.rights.includes("shell"))) {
    throw new FloeError("forbidden", "Both devices must be in sync, with the right to a shell.");
  }

  async function seal(): Promise<Keeper> {
    const keeper = await keeperOf(sync, host);
    await keeper.shelf.inTurn(() => keeper.align(sessionId, true));
    return keeper;
  }

  // The task is held first, or it would begin another step while its files are weighed.
  await host.sessions.homes.giveAway(sessionId, device, signal, async () => {
    const head = (await seal()).shelf.chains.get(sessionId)?.head;
    if (!head) throw new FloeError("bad_input", "Only a whole conversation can be moved.");
    if (head.filesProblem) throw new FloeError("too_large", head.filesProblem);
  });
  // If this fails, the next round of sync makes the instalment, and shows the problem.
  await seal().catch(() => {});
  sync.changed(COLLECTION);
  // Nobody works on it until this arrives, and the tab may be about to close.
  sync.space?.flush().catch(() => {});
}
