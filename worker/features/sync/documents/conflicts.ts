// What the person sees of a conflict, and how they settle it.
import {
  type ConflictDetail,
  type ConflictsTopic,
  type ConflictView,
  MAX_MERGE_BYTES,
  type Settlement,
} from "../../../protocol/client/conflicts.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { DEFAULT_AGENT, DEFAULT_PROJECT } from "../../../protocol/summary.ts";
import { agentStateDirectory } from "../../../state/layout.ts";
import { encodeLike } from "../../../state/rewrite.ts";
import { exactUtf8 } from "../../../state/text.ts";
import type { Documents } from "./collection.ts";
import { mergeTexts } from "./merge.ts";
import { addressOf } from "./paths.ts";
import { placeOf } from "./places/index.ts";
import { type Body, joined, NOTHING, type Revision } from "./revision.ts";
import { rivalsOf, type Standing } from "./standing.ts";

/** In agent_state/, where a copy is neither a skill nor a schedule, and the Files tab shows it. */
const COPIES = "conflicts";

export function overviewOf(documents: Documents): ConflictsTopic["event"] {
  const leftOut = [...documents.replica.leftOut, ...unsendable(documents)];
  return {
    type: "conflicts",
    conflicts: documents.conflicts.map((standing) => viewOf(documents, standing)),
    leftOut: leftOut.map(([path, reason]) => ({ path, reason, ...describe(path) })),
  };
}

function unsendable({ mayWrite, replica, around }: Documents): [path: string, reason: string][] {
  const isOwnEdit = ({ by, version }: Revision): boolean =>
    by === around.space.self.id && Object.keys(version).length > 0;
  const reason = "It was changed here, and only a device with full access sends its changes.";
  const edited = mayWrite ? [] : replica.ledger.all.filter((one) => rivalsOf(one).some(isOwnEdit));
  return edited.map(({ path }) => [path, reason]);
}

function viewOf({ around }: Documents, { entry, rivals, isDisplaced }: Standing): ConflictView {
  const { path } = entry;
  const versions = rivals.map(({ id, by }) => ({
    id,
    device: around.sync.nameOf(by),
    isOwn: by === around.space.self.id,
  }));
  return { path, versions, isDisplaced, ...describe(path) };
}

function describe(
  path: string,
): Pick<ConflictView, "name" | "projectId" | "agentId" | "isSetting"> {
  const address = addressOf(path);
  if (!address || address.kind === "soul") return { name: path.slice(1), isSetting: false };
  const { projectId } = address;
  if (address.kind === "setting") {
    const name = address.part.replace(/(%[0-7][0-9A-F])+/g, decodeURIComponent);
    return { name, projectId, isSetting: true };
  }
  const { agentId, area, inner } = address;
  const name = area === "agent_state" ? inner : `${area}/${inner}`;
  return { name, projectId, agentId, isSetting: false };
}

export async function detailOf(documents: Documents, path: string): Promise<ConflictDetail> {
  const { ledger } = documents.replica;
  const standing = conflictAt(documents, path);
  const view = viewOf(documents, standing);
  const versions: ConflictDetail["versions"] = [];
  for (const [at, version] of view.versions.entries()) {
    const { bytes, executable = false } = await bodyOf(documents, standing.rivals[at]);
    versions.push({ ...version, size: bytes.length, executable, text: textOf(bytes) });
  }

  const shared = standing.rivals[0]?.parents.filter((parent) =>
    standing.rivals.every(({ parents }) => parents.includes(parent)),
  );
  const [origin] = shared ?? [];
  const base = origin && (await ledger.has(origin)) && textOf((await ledger.body(origin)).bytes);
  const sides = versions.flatMap(({ device = "another device", text }) =>
    text === undefined ? [] : [{ device, text }],
  );
  const [first, ...others] = sides;
  if (!first || sides.length < versions.length || view.isDisplaced) return { ...view, versions };
  let merge = { text: first.text, isClean: true };
  for (const other of others) {
    const next = mergeTexts(base || "", { ...first, text: merge.text }, other);
    merge = { text: next.text, isClean: merge.isClean && next.isClean };
  }
  return { ...view, versions, merge };
}

export async function bytesOf(documents: Documents, path: string, id: string): Promise<Uint8Array> {
  return (await bodyOf(documents, rivalWith(conflictAt(documents, path), id))).bytes;
}

/** Call it in turn, between two rounds. Gives the copies that it made, as the Files tab names them. */
export async function settle(
  documents: Documents,
  { path, seen, outcome, keepsOthers }: Settlement,
): Promise<string[]> {
  const { replica } = documents;
  const standing = conflictAt(documents, path);
  const { entry, rivals, isDisplaced } = standing;
  if (rivals.some(({ id }) => !seen.includes(id))) throw outdated();
  if (isDisplaced !== (outcome.kind === "folder")) throw outdated();
  if (keepsOthers && describe(path).isSetting) {
    throw new FloeError("bad_input", "A setting has one value. Keep one version, or edit a merge.");
  }

  const chosen = outcome.kind === "version" ? rivalWith(standing, outcome.id) : undefined;
  let body = chosen && (await bodyOf(documents, chosen));
  if (outcome.kind === "text") {
    const inUse = rivals[0]?.content ? await bodyOf(documents, rivals[0]) : undefined;
    const merged = encodeLike(inUse?.bytes, outcome.text);
    const bytes = placeOf(documents.around.host, path)?.shareable(merged);
    body = bytes && { bytes, executable: rivals[0]?.content?.endsWith("x") };
  }
  const copies: string[] = [];
  for (const rival of keepsOthers ? rivals : []) {
    if (rival !== chosen) copies.push(await copyAside(documents, path, rival));
  }

  // It names no parent, so that it cannot pass for an edit of what another settlement kept.
  const all = { ...NOTHING, version: joined(entry.heads.map(({ version }) => version)) };
  const { heads, tip } = await replica.revise(entry, all, body);
  // A device that cannot send goes back to the others' history when it takes their version.
  const theirs = entry.heads.filter(({ by }) => by !== documents.around.space.self.id);
  const rejoins = !documents.mayWrite && theirs.length === 1 && theirs[0] === chosen;
  await replica.ledger.put(rejoins ? { ...entry, heads: theirs } : { ...entry, heads, tip });
  return copies;
}

/** The name depends only on the version, so that two devices which both keep it make one copy. */
async function copyAside(documents: Documents, path: string, rival: Revision): Promise<string> {
  const { name, projectId = DEFAULT_PROJECT, agentId = DEFAULT_AGENT } = describe(path);
  const flat = name.replaceAll("/", " - ").slice(-60).toWellFormed();
  const inner = `${COPIES}/${rival.content?.slice(0, 6) ?? ""} ${flat}`;
  const { bytes } = await bodyOf(documents, rival);
  await documents.around.host.files.write(
    `${agentStateDirectory({ projectId, agentId })}/${inner}`,
    bytes,
  );
  return inner;
}

function conflictAt({ conflicts }: Documents, path: string): Standing {
  const found = conflicts.find(({ entry }) => entry.path === path);
  if (found) return found;
  throw new FloeError("settled", "This conflict has been settled, here or on another device.");
}

function rivalWith({ rivals }: Standing, id: string): Revision {
  const found = rivals.find((rival) => rival.id === id);
  if (found) return found;
  throw outdated();
}

function bodyOf({ replica }: Documents, rival: Revision | undefined): Promise<Body> {
  return replica.ledger.body(rival?.content ?? "");
}

function outdated(): FloeError {
  return new FloeError("conflict", "A version has changed since you looked. Read them again.");
}

function textOf(bytes: Uint8Array): string | undefined {
  return bytes.length > MAX_MERGE_BYTES || bytes.includes(0) ? undefined : exactUtf8(bytes);
}
