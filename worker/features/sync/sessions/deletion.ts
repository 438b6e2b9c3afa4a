// Carries out a deletion that another device has made.
import type { LiveSession } from "../../../feature.ts";
import { attempt } from "../../../protocol/failure.ts";
import type { TraceRecord } from "../../../protocol/trace.ts";
import type { Chain } from "./chain.ts";
import { isTemporary, ownCheckpoints } from "./folders.ts";
import { reissue } from "./reissue.ts";
import type { Shelf, Tombstone } from "./shelf.ts";

const SUFFIX = " (kept after deletion)";

/** The chain goes last: while it is there, a crash only puts the deletion off. */
export async function carryOut(shelf: Shelf, chain: Chain): Promise<void> {
  const { session: id, head } = chain;
  const root = shelf.host.sessions.find(id);
  // Until a copy has been delivered, a session under its id is another conversation.
  const isTheOne = root?.journal.summary.home !== undefined;
  if (root && isTheOne) {
    const isOnItsWay = root.journal.summary.home?.arriving && head.author === shelf.device;
    await root.stop();
    const tombstone = await shelf.tombstoneOf(head.line);
    if ((root.isHere || isOnItsWay) && (await hasUnseenWork(shelf, root, tombstone))) {
      await reissue(shelf, root, { suffix: SUFFIX });
    }
  }
  if (!root || isTheOne) await shelf.drop(id);
  await shelf.removeChain(id);
}

/** Whoever deletes a running task gives up the turn that is under way, and no more. */
async function hasUnseenWork(
  { host }: Shelf,
  root: LiveSession,
  { length, checkpoint }: Tombstone,
): Promise<boolean> {
  const { summary } = root.journal;
  const unseen = await root.journal.read(length, summary.length);
  const requests = unseen.filter(
    ({ type, payload }) => type === "event_msg" && payload.type === "request_begin",
  );
  if (requests.length > 1 || unseen.some(isMessageOrResult)) return true;

  // Any other workspace outlives the conversation.
  if (checkpoint === undefined || !isTemporary(summary.workspace)) return false;
  const store = root.isHere ? ownCheckpoints(host, root) : root.runtime.checkpoints;
  const since = await attempt(async () => store?.revisions(checkpoint, await store.take()));
  return since.ok && (since.value?.some(({ by }) => by === "other") ?? false);
}

function isMessageOrResult({ type, payload, copy }: TraceRecord): boolean {
  if (copy || type === "session_meta") return false;
  if (payload.type === "task_end") return payload.outcome === "completed";
  if (payload.type === "text") return payload.role === "user" && payload.sender !== "harness";
  return payload.type === "message_queued";
}
