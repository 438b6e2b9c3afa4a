// Brings a conversation's traces into line with its chain.
import type { LiveSession } from "../../../feature.ts";
import { attempt, FloeError } from "../../../protocol/failure.ts";
import type { TracePage } from "../../../protocol/trace.ts";
import { type Chain, stampOf } from "./chain.ts";
import { ownCheckpoints } from "./folders.ts";
import { reissue } from "./reissue.ts";
import type { Shelf } from "./shelf.ts";

type Pages = Map<string, TracePage>;

export async function deliver(shelf: Shelf, chain: Chain): Promise<void> {
  const { sessions } = shelf.host;
  const { head, session: id } = chain;
  const isOwn = head.home === shelf.device && head.author === shelf.device;
  if (chain.agreedAt === head.count || (head.partial && (!isOwn || !sessions.find(id)))) return;
  if (sessions.find(id)?.closing.aborted) return;

  const lengthOf = (member: string): number => sessions.find(member)?.journal.storedLength ?? 0;
  const behind = head.tips.filter((tip) => lengthOf(tip.id) < tip.length);
  let pages = await chain.gather(new Map(behind.map((tip) => [tip.id, lengthOf(tip.id) - 1])));
  for (const [member, page] of pages) expectMember(id, member, page, sessions.find(member));

  const root = sessions.find(id);
  if (root && (await hasParted(shelf, chain, root, pages))) {
    pages = await chain.gather(new Map(head.tips.map((tip) => [tip.id, 0])));
    if (root.isHere) await reissue(shelf, root, { beside: pages });
    await shelf.drop(id);
  }

  const isRestored =
    isOwn && !head.partial && (pages.size > 0 || (await hasOlderFiles(shelf, chain)));
  if (isRestored) await noteFiles(shelf, chain);
  // The root comes last: once it is there, it may be taken up.
  const ordered = [...pages].sort(([a], [b]) => Number(a === id) - Number(b === id));
  for (const [member, page] of ordered) await sessions.homes.restore(member, page, isOwn);
  if (isRestored) {
    // By way of a move, the files catch up as the records have.
    for (const member of shelf.familyOf(id)) await member.closeAbandoned();
    await sessions.homes.giveAway(id, shelf.device, new AbortController().signal);
  }
  chain.agreedAt = head.count;
  await shelf.wishes.forget(id, head.granted);
}

/** A chain speaks for its own conversation and that one's subagents. */
function expectMember(root: string, id: string, page: TracePage, present?: LiveSession): void {
  const [first] = page.records;
  const meta = first?.type === "session_meta" ? first.payload : undefined;
  const parent = present
    ? present.journal.summary.parentId
    : meta?.source && meta.parent_session_id;
  if (parent === (id === root ? undefined : root)) return;
  throw new FloeError("bad_trace", `${id} belongs to another conversation.`);
}

/** Two imports of one bundle, or a restored backup that went on, give one id to two traces. */
async function hasParted(
  { device, host }: Shelf,
  { head }: Chain,
  root: LiveSession,
  pages: Pages,
): Promise<boolean> {
  const isBehind = pages.has(root.journal.summary.id);
  if (root.isHere && (isBehind ? root.isWorking : head.home !== device)) return true;
  for (const { id, length, stamp } of head.tips) {
    const journal = host.sessions.find(id)?.journal;
    if (!journal) continue;
    const last = Math.min(journal.storedLength, length) - 1;
    const page = pages.get(id);
    const expected = page ? stampOf(page.records[last - page.start]) : stamp;
    if (stampOf((await journal.read(last, last + 1))[0]) !== expected) return true;
  }
  return false;
}

/** The store's count of checkpoints falls back only when a backup is restored. */
async function hasOlderFiles(shelf: Shelf, chain: Chain): Promise<boolean> {
  const now = await presentCheckpoint(shelf, chain);
  return now !== undefined && now < (chain.head.checkpoint ?? 0);
}

async function noteFiles(shelf: Shelf, chain: Chain): Promise<void> {
  const checkpoint = await presentCheckpoint(shelf, chain);
  const workspace = shelf.host.sessions.find(chain.session)?.journal.summary.workspace;
  const isKnown = checkpoint !== undefined && workspace !== undefined;
  await chain.update({ left: isKnown ? { workspace, checkpoint } : undefined });
}

async function presentCheckpoint({ host }: Shelf, chain: Chain): Promise<number | undefined> {
  const root = host.sessions.find(chain.session);
  if (!root?.isHere) return undefined;
  const taken = await attempt(() => ownCheckpoints(host, root)?.take());
  return taken.ok ? taken.value : undefined;
}
