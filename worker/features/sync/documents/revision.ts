// A document's history, as far as merging needs it. All of this is pure, and no clock has a say.
import { z } from "zod";
import { digestOf } from "../../../protocol/digest.ts";
import { encodeText } from "../../../state/text.ts";

const MAX_LINES = 1000;
const MAX_PARENTS = 8;
const DIGEST_LENGTH = 32;

/** A digest of the bytes, followed by `x` for a file that may be run. */
const contentSchema = z.string().regex(/^[0-9a-f]{32}x?$/);

/**
 * Names all that a revision replaces. A line is a run of edits by one device, each upon the one
 * before, so a count stands for its whole past and revisions may arrive in any order.
 */
const versionSchema = z
  .record(z.string().regex(/^[0-9a-f]{12}$/), z.int().positive())
  .refine((version) => Object.keys(version).length <= MAX_LINES);
export type Version = z.output<typeof versionSchema>;

export const standpointSchema = z.object({
  version: versionSchema,
  /** Null for a deletion. */
  content: contentSchema.nullable(),
  /** The contents that it was edited from, the nearest first. */
  parents: z.array(contentSchema).max(MAX_PARENTS),
});
/** What a device's own copy stands for, and so what its next edit replaces. */
export type Standpoint = z.output<typeof standpointSchema>;

export const revisionSchema = standpointSchema.extend({
  id: z.string(),
  /** The device that made it. */
  by: z.string().max(64),
});
export type Revision = z.output<typeof revisionSchema>;

export interface Body {
  bytes: Uint8Array;
  executable?: boolean;
}

export const NOTHING: Standpoint = { version: {}, content: null, parents: [] };

export async function contentOf(body: Body | undefined): Promise<string | null> {
  if (!body) return null;
  return (await digestOf(body.bytes)).slice(0, DIGEST_LENGTH) + (body.executable ? "x" : "");
}

export async function idOf(path: string, { version, content }: Standpoint): Promise<string> {
  const lines = Object.entries(version).sort(([a], [b]) => (a < b ? -1 : 1));
  const digest = await digestOf(encodeText(JSON.stringify([path, lines, content])));
  return digest.slice(0, DIGEST_LENGTH);
}

export function covers(one: Version, other: Version): boolean {
  return Object.entries(other).every(([line, count]) => (one[line] ?? 0) >= count);
}

export function joined(versions: Version[]): Version {
  const all: Version = {};
  for (const [line, count] of versions.flatMap((version) => Object.entries(version))) {
    all[line] = Math.max(all[line] ?? 0, count);
  }
  return all;
}

/** The last revision that this device made of a document. */
export interface Tip {
  line: string;
  count: number;
}

/** An edit continues the device's line if it builds on that line's end, and else begins one. */
export function edited(
  base: Standpoint,
  content: string | null,
  last: Tip | undefined,
): { edit: Standpoint; tip: Tip } {
  const tip =
    last && base.version[last.line] === last.count
      ? { line: last.line, count: last.count + 1 }
      : { line: crypto.randomUUID().slice(-12), count: 1 };
  const parents = [...(base.content ? [base.content] : []), ...base.parents].slice(0, MAX_PARENTS);
  return { edit: { version: { ...base.version, [tip.line]: tip.count }, content, parents }, tip };
}

/** The heads once `revision` is known too. The same array comes back if it is nothing new. */
export function withRevision(heads: Revision[], revision: Revision): Revision[] {
  const replaces = (one: Revision, other: Revision): boolean =>
    covers(one.version, other.version) && !covers(other.version, one.version);
  if (heads.some((head) => head.id === revision.id || replaces(head, revision))) return heads;
  return [...heads.filter((head) => !replaces(revision, head)), revision].sort(byPrecedence);
}

/** The longer history comes first, so that a version stays in front while it is being edited. */
function byPrecedence(a: Revision, b: Revision): number {
  const lengthOf = ({ version }: Revision): number =>
    Object.values(version).reduce((sum, count) => sum + count, 0);
  return lengthOf(b) - lengthOf(a) || (a.id < b.id ? -1 : 1);
}

/**
 * The heads that hold work of their own, one for each content. Every device shows the first, and
 * more than one is a conflict. With none, the document is deleted.
 */
export function rivalsAmong(heads: Revision[]): Revision[] {
  const editsOf = ({ content }: Revision): Revision[] =>
    heads.filter((other) => other.parents[0] === content && other.content !== content);
  // Where two devices came to the same content and one went on, the other has nothing to add.
  const isOutgrown = (head: Revision): boolean =>
    editsOf(head).some((edit) => editsOf(edit).length === 0);
  const live = heads.filter((head) => head.content !== null && !isOutgrown(head));
  const distinct = live.filter(
    (head, at) => live.findIndex(({ content }) => content === head.content) === at,
  );
  // Only untouched defaults have no version, and those of two releases are not worth a question.
  return distinct.filter(({ version }, at) => at === 0 || Object.keys(version).length > 0);
}

/** What a copy that shows the first of `rivals` stands for: every head but the other rivals. */
export function standpointOf(heads: Revision[], [shown, ...others]: Revision[]): Standpoint {
  const absorbed = heads.filter((head) => others.every(({ content }) => content !== head.content));
  return {
    version: joined(absorbed.map(({ version }) => version)),
    content: shown?.content ?? null,
    parents: (shown ?? heads[0])?.parents ?? [],
  };
}
