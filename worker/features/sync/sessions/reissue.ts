// Keeps a conversation under a new id, where its own is another's or has been deleted.
import type { LiveSession } from "../../../feature.ts";
import { checkpointsIn } from "../../../protocol/checkpoints.ts";
import { digestOf } from "../../../protocol/digest.ts";
import type { TraceEvent } from "../../../protocol/events.ts";
import { attempt } from "../../../protocol/failure.ts";
import { MAX_TITLE_LENGTH } from "../../../protocol/settings.ts";
import { foldSummary, openSummary } from "../../../protocol/summary.ts";
import type { TracePage, TraceRecord } from "../../../protocol/trace.ts";
import { readTree, writeTree } from "../../../state/agent-entries.ts";
import { scratchpadDirectory } from "../../../state/layout.ts";
import { encodeText } from "../../../state/text.ts";
import { Chain, stampOf } from "./chain.ts";
import { carriesWorkspace, openOwnRuntime, ownCheckpoints } from "./folders.ts";
import type { Shelf } from "./shelf.ts";
import { stepsThrough } from "./snapshot.ts";

interface Occasion {
  /** The traces that keep the old ids. What they share with these is counted there. */
  beside?: Map<string, TracePage>;
  suffix?: string;
}

/** It keeps the workspace. After a crash it comes to the same ids, and so does nothing twice. */
export async function reissue(
  shelf: Shelf,
  root: LiveSession,
  { beside, suffix = "" }: Occasion,
): Promise<void> {
  const { host } = shelf;
  const family = shelf.familyOf(root.journal.summary.id);
  for (const member of family) await member.stop().then(() => member.closeAbandoned());
  const { summary } = root.journal;

  const ids = new Map<string, string>();
  const traces = new Map<LiveSession, TraceRecord[]>();
  for (const member of family) {
    const { id, length } = member.journal.summary;
    const digest = await digestOf(encodeText(`${id} ${shelf.device} ${summary.activeAt}`));
    ids.set(id, `${id.slice(0, 71).replace(/-[0-9a-f]{8}$/, "")}-${digest.slice(0, 8)}`);
    traces.set(member, await member.journal.read(0, length));
  }
  const id = ids.get(summary.id) ?? "";
  const scratchpad = scratchpadDirectory(summary, id);
  if (host.sessions.find(id)) return;
  const entries = await readTree(host.files, scratchpadDirectory(summary, summary.id));
  await writeTree(host.files, scratchpad, entries);
  const checkpoints = await carryFiles(shelf, root, id, checkpointsIn([...traces.values()].flat()));

  const timestamp = new Date(host.clock.now()).toISOString();
  for (const [{ journal }, found] of [...traces].toReversed()) {
    const { id: old, settings, workspace, runtime, titled } = journal.summary;
    const other = beside?.get(old)?.records ?? [];
    const parting = found.findIndex((record, at) => stampOf(record) !== stampOf(other[at]));
    const shared = parting < 0 ? found.length : parting;
    const { title, ...rest } = settings;
    const marked = title.slice(0, MAX_TITLE_LENGTH - suffix.length).toWellFormed() + suffix;
    const closing: TraceEvent[] = [
      { type: "home_changed", epoch: 0 },
      { type: "home_settled", workspace, runtime, checkpoints },
      { type: "session_update", ...rest, ...((titled || suffix) && { title: marked }) },
    ];
    const records = [
      ...found.map((record, at) => renamed(record, ids, scratchpad, at < shared)),
      ...closing.map((payload) => ({ timestamp, type: "event_msg", payload }) as const),
    ];
    const [first] = records;
    if (first?.type !== "session_meta" || host.sessions.find(first.payload.session_id)) continue;
    const opening = openSummary(first.payload, Date.parse(first.timestamp));
    const reissued = records.reduce(foldSummary, opening);
    await host.store.append(reissued, records);
    host.sessions.adopt(reissued);
    await host.sessions.get(reissued.id).closeAbandoned();
  }
}

/** A store holds checkpoints under a session's id, so the old ones open the new id's chain. */
async function carryFiles(
  shelf: Shelf,
  root: LiveSession,
  id: string,
  named: number[],
): Promise<{ carried: number; local: number } | undefined> {
  const { host, device: author } = shelf;
  const { summary } = root.journal;
  const old = root.isHere ? ownCheckpoints(host, root) : root.runtime.checkpoints;
  if (!old || !carriesWorkspace(summary)) return undefined;
  const seam = await attempt(async () => {
    const now = await old.take();
    if (!shelf.chains.has(id)) {
      const due = [...named.filter((number) => number < now), now];
      const { steps } = await stepsThrough(old, shelf.contents, { tree: new Map() }, due);
      const chain = Chain.begin(host.files, id, crypto.randomUUID(), author);
      await shelf.append(chain, await chain.pack({ author, runs: [], steps, partial: true }));
    }
    const local = await openOwnRuntime(host, { ...summary, id }).checkpoints?.take();
    return local === undefined ? undefined : { carried: now + 1, local };
  });
  // The files themselves stay where they are, also if their history cannot be read.
  return seam.ok ? seam.value : undefined;
}

function renamed(
  original: TraceRecord,
  ids: Map<string, string>,
  scratchpad: string,
  isShared: boolean,
): TraceRecord {
  const record = isShared ? { ...original, copy: original.copy ?? "imported" } : original;
  const idOf = (old: string): string => ids.get(old) ?? old;
  if (record.type === "session_meta") {
    const { session_id, parent_session_id: parent } = record.payload;
    const asChild = parent !== undefined && { parent_session_id: idOf(parent), scratchpad };
    return { ...record, payload: { ...record.payload, session_id: idOf(session_id), ...asChild } };
  }
  if (record.type !== "event_msg" || record.payload.type === "imported") return record;
  const { payload } = record;
  if (!("session_id" in payload) || payload.session_id === undefined) return record;
  return { ...record, payload: { ...payload, session_id: idOf(payload.session_id) } };
}
