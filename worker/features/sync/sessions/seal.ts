// Makes instalments of what a home has written since its last.
import type { LiveSession } from "../../../feature.ts";
import { checkpointsIn } from "../../../protocol/checkpoints.ts";
import { attempt } from "../../../protocol/failure.ts";
import type { SessionSummary } from "../../../protocol/summary.ts";
import { changesBetween } from "../../../state/instalments/trees.ts";
import { scratchpadDirectory } from "../../../state/layout.ts";
import { Chain, type Draft, type Run } from "./chain.ts";
import { ownCheckpoints } from "./folders.ts";
import type { Shelf } from "./shelf.ts";
import { stepsThrough } from "./snapshot.ts";
import { labelsOf } from "./wishes.ts";

const PAGE_RECORDS = 5000;
/** In characters. A longer record is an instalment to itself. */
const BODY_LENGTH = 4_000_000;

/** A benchmark's runs are many, and are worth only their scores. */
function isSynced({ source, parentId, frozenState }: SessionSummary): boolean {
  return source !== "benchmark" && parentId === undefined && frozenState === undefined;
}

function ascending(numbers: number[], above = -1): number[] {
  return [...new Set(numbers)].filter((number) => number > above).sort((a, b) => a - b);
}

/** Whether the next instalment is this device's to make, and it has anything to make it from. */
export function isAuthor({ chains, device }: Shelf, root: LiveSession): boolean {
  const { summary, storedLength } = root.journal;
  const head = chains.get(summary.id)?.head;
  if (root.closing.aborted || storedLength === 0 || !isSynced(summary)) return false;
  if (root.isHere) return !head || head.home === device;
  // It has given the session away, and has yet to say so.
  return head?.home === device && head.author === device && summary.home?.device !== device;
}

export async function seal(shelf: Shelf, root: LiveSession): Promise<void> {
  const { host, device: author } = shelf;
  const { id } = root.journal.summary;
  const chain = shelf.chains.get(id) ?? Chain.begin(host.files, id, crypto.randomUUID(), author);
  const wishes = root.isHere ? shelf.wishes.of(id) : [];
  if (wishes.length > 0) await root.record({ type: "session_update", ...labelsOf(wishes) });
  await shelf.markEdited(id, false);
  const family = await claimed(shelf, root);

  // From here on the traces may grow, and that is the next instalment's matter.
  const { home, task } = root.journal.summary;
  const next = home?.device === author ? undefined : home?.device;
  const ends = family.map(({ journal }) => ({ journal, end: journal.summary.length }));
  if (next === undefined) for (const one of ends) one.end = one.journal.storedLength;
  else await Promise.all(family.map(({ journal }) => journal.save()));

  const checkpoints: number[] = [];
  let [runs, size]: [Run[], number] = [[], 0];
  for (const { journal, end } of ends) {
    const { id: member } = journal.summary;
    for (let from = chain.lengthOf(member); from < end; from += PAGE_RECORDS) {
      const records = await journal.read(from, Math.min(from + PAGE_RECORDS, end));
      checkpoints.push(...checkpointsIn(records));
      for (const [offset, record] of records.entries()) {
        const { length: weight } = JSON.stringify(record);
        if (size > 0 && size + weight > BODY_LENGTH) {
          await shelf.append(chain, await chain.pack({ author, runs, partial: true }));
          [runs, size] = [[], 0];
        }
        if (runs.at(-1)?.id !== member)
          runs.push({ id: member, start: from + offset, records: [] });
        runs.at(-1)?.records.push(record);
        size += weight;
      }
    }
  }

  // During a task the files follow the records, which name each checkpoint.
  const files = await changedFiles(shelf, root, checkpoints, next !== undefined || !task);
  const isNews =
    runs.length > 0 ||
    chain.head.partial === true ||
    files.filesProblem !== chain.head.filesProblem ||
    [files.steps, files.scratchpad].some((list) => list.length > 0);
  if (isNews) {
    const granted = wishes.map((wish) => wish.id);
    const packed = await chain.pack({ author, runs, ...files, granted, next });
    const checkpoint = files.steps.at(-1)?.checkpoint ?? chain.head.checkpoint ?? 0;
    const { workspace } = root.journal.summary;
    await shelf.append(chain, packed, next === undefined ? undefined : { workspace, checkpoint });
    await shelf.wishes.forget(id, granted);
  }
  chain.agreedAt = chain.head.count;
  if (next !== undefined) await attempt(() => ownCheckpoints(host, root)?.release());
}

/** Each trace names its home before any of it leaves, so that no other device takes it for its own. */
async function claimed(shelf: Shelf, root: LiveSession): Promise<LiveSession[]> {
  const { id } = root.journal.summary;
  const family = shelf.familyOf(id).filter(({ journal }) => journal.storedLength > 0);
  for (const member of family) {
    const { device, epoch } = root.journal.summary.home ?? { device: shelf.device, epoch: 1 };
    if (!member.isHere || member.journal.summary.home?.device === device) continue;
    await member.record({ type: "home_changed", device, epoch });
  }
  return family;
}

async function changedFiles(
  shelf: Shelf,
  root: LiveSession,
  named: number[],
  upToNow: boolean,
): Promise<Required<Pick<Draft, "steps" | "scratchpad">> & Pick<Draft, "filesProblem">> {
  const { summary } = root.journal;
  const history = await shelf.historyOf(summary.id);
  const { checkpoint, filesProblem } = history.head ?? {};
  const store = ownCheckpoints(shelf.host, root);

  const workspace = await attempt(async () => {
    if (!store) return { steps: [] };
    const due = ascending([...named, ...(upToNow ? [await store.take()] : [])], checkpoint);
    if (due.length === 0) return { steps: [], problem: upToNow ? undefined : filesProblem };
    return stepsThrough(store, shelf.contents, { tree: history.workspace, checkpoint }, due);
  });
  const folder = scratchpadDirectory(summary, summary.id);
  const scanned = await attempt(() => shelf.scratchpads.scan(folder, shelf.contents));
  const changes = scanned.ok ? changesBetween(history.scratchpad, scanned.value) : [];
  const problem = workspace.ok ? workspace.value.problem : workspace.error.message;
  return {
    steps: workspace.ok ? workspace.value.steps : [],
    scratchpad: changes.map(({ path, after }) => ({ path, after, by: "other" })),
    filesProblem: problem ?? (scanned.ok ? undefined : scanned.error.message),
  };
}
