// Collects what the person chose to export, as it is stored.
import type { FeatureHost, LiveSession } from "../../../feature.ts";
import {
  ARCHIVE_LIMITS,
  type ArchiveEntry,
  isFinderLitter,
  MEGABYTE,
  plainMode,
} from "../../../protocol/archive/entries.ts";
import {
  type Change,
  type Checkpoints,
  checkpointsIn,
  type Version,
} from "../../../protocol/checkpoints.ts";
import type { ExportChoices } from "../../../protocol/client/bundles.ts";
import { attempt, FloeError } from "../../../protocol/failure.ts";
import { inGroups } from "../../../protocol/in-groups.ts";
import { isVault, readEntries, readTree } from "../../../state/agent-entries.ts";
import { scratchpadDirectory } from "../../../state/layout.ts";
import { shareableEntry } from "../../../state/shareable.ts";
import type {
  Bundle,
  BundledCheckpoint,
  BundledFile,
  BundledSession,
  BundledVersion,
} from "../format/bundle.ts";

export async function gather(
  host: FeatureHost,
  choices: ExportChoices,
): Promise<{ bundle: Bundle; notes: string[] }> {
  const bundle: Bundle = { sessions: [], blobs: new Map(), agents: [] };
  const notes: string[] = [];
  const holdsFiles = choices.format === "bundle";

  const roots = rootsOf(host, choices.sessionIds);
  const taken = new Set([...roots].flatMap((root) => ownSubagents(host, root)));

  for (const root of roots) {
    const { summary } = root.journal;
    const own = await recordsOf(root);
    const inherited = namedSubagents(host, own).filter((child) => !taken.has(child));
    for (const child of inherited) taken.add(child);
    const children = await inGroups([...inherited, ...ownSubagents(host, root)], recordsOf);
    const family = [own, ...children.map((child) => ({ ...child, parentId: own.id }))];
    bundle.sessions.push(...family);
    if (!holdsFiles) continue;

    const scratchpad = summary.scratchpad ?? scratchpadDirectory(summary, summary.id);
    own.attachments = filesAmong(await readTree(host.files, scratchpad, isPrivate));
    if (!choices.checkpoints) continue;
    const history = await attempt(() => historyOf(root, family, bundle.blobs));
    if (history.ok) own.checkpoints = history.value;
    else if (history.error.code === "too_large") throw tooManyFiles();
    else notes.push(`${summary.id} goes without its workspace. ${history.error.message}`);
  }

  for (const { projectId, agentId } of holdsFiles && choices.agentFiles ? bundle.sessions : []) {
    if (bundle.agents.some((one) => one.projectId === projectId && one.agentId === agentId))
      continue;
    const entries = await readEntries(host.files, { projectId, agentId });
    bundle.agents.push({ projectId, agentId, files: filesAmong(entries.map(shareableEntry)) });
  }
  return { bundle, notes };
}

/** A subagent means nothing without the conversation whose files it works on. */
function rootsOf({ sessions }: FeatureHost, ids: string[]): Set<LiveSession> {
  const chosen = ids.map((id) => sessions.get(id));
  return new Set(chosen.map((one) => sessions.find(one.journal.summary.parentId ?? "") ?? one));
}

function ownSubagents({ sessions }: FeatureHost, parent: LiveSession): LiveSession[] {
  const { id } = parent.journal.summary;
  return sessions.all
    .filter(({ journal: { summary } }) => summary.parentId === id && summary.length > 0)
    .sort((a, b) => a.journal.summary.createdAt - b.journal.summary.createdAt);
}

/** A fork names its source's subagents, and PenguinHarness's are known in no other way. */
function namedSubagents({ sessions }: FeatureHost, { records }: BundledSession): LiveSession[] {
  const ids = records.flatMap(({ type, payload }) =>
    type === "event_msg" && payload.type === "subagent" ? payload.session_id : [],
  );
  return [...new Set(ids)]
    .flatMap((id) => sessions.find(id) ?? [])
    .filter(({ journal: { summary } }) => summary.source === "subagent" && summary.length > 0);
}

async function recordsOf({ journal }: LiveSession): Promise<BundledSession> {
  const { id, projectId, agentId, length } = journal.summary;
  const records = await journal.read(0, length);
  return { id, projectId, agentId, records, attachments: [], checkpoints: [] };
}

function isPrivate(path: string): boolean {
  return path === "tmp" || isVault(path);
}

function filesAmong(entries: ArchiveEntry[]): BundledFile[] {
  return entries
    .filter((entry) => entry.kind === "file" && !isFinderLitter(entry))
    .map(({ path, bytes, mode }) => ({ path, bytes, mode }));
}

async function historyOf(
  { runtime: { checkpoints } }: LiveSession,
  family: BundledSession[],
  blobs: Bundle["blobs"],
): Promise<BundledCheckpoint[]> {
  const named = checkpointsIn(family.flatMap(({ records }) => records));
  if (!checkpoints || named.length === 0) {
    throw new FloeError("checkpoint_gone", "It has no checkpoints.");
  }
  const history: BundledCheckpoint[] = [];
  const sizes = new Map<string, number>();
  for (const checkpoint of named) {
    const changes = await changesUpTo(checkpoints, checkpoint, history.at(-1)?.checkpoint);
    for (const { after } of changes) if (after?.kind === "file") sizes.set(after.hash, after.size);
    history.push({
      checkpoint,
      changes: changes.map(({ path, after }) => ({ path, now: bundled(after) })),
    });
  }
  const total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  if (total > ARCHIVE_LIMITS.bytes || sizes.size > ARCHIVE_LIMITS.entries) throw tooManyFiles();
  const contents = await inGroups([...sizes.keys()], async (hash) => ({
    hash,
    bytes: await checkpoints.read(hash),
  }));
  for (const { hash, bytes } of contents) blobs.set(hash, bytes);
  return history;
}

/** What a file held only between two checkpoints is not among them. */
async function changesUpTo(store: Checkpoints, to: number, from?: number): Promise<Change[]> {
  if (from === undefined) return (await store.list(to)).map(([path, after]) => ({ path, after }));
  const revisions = await store.revisions(from, to);
  return [...new Map(revisions.map((revision) => [revision.path, revision])).values()];
}

/** A link could lead anywhere on its reader's machine. */
function bundled(version: Version | undefined): BundledVersion | undefined {
  if (version?.kind === "directory") return { kind: "directory" };
  if (version?.kind !== "file") return undefined;
  const mode = plainMode("file", version.mode);
  return { kind: "file", hash: version.hash, mode };
}

function tooManyFiles(): FloeError {
  const limit = `${ARCHIVE_LIMITS.bytes / MEGABYTE} MB or ${ARCHIVE_LIMITS.entries} files`;
  return new FloeError("too_large", `The workspace's history is over ${limit}. Export without it.`);
}
