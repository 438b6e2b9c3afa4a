// The history of a workspace's files. It is all plain data, so that a link can carry it.
import type { TraceRecord } from "./trace.ts";

/** A link's content is its target. */
export interface StoredVersion {
  kind: "file" | "link";
  /** The SHA-256 of the content, in hex. */
  hash: string;
  size: number;
  mode: number;
}

/** What stands at a path. `unkept` is there, but ignored or too large, so its content is unknown. */
export type Version = StoredVersion | { kind: "directory" } | { kind: "unkept" };

/** `path` is relative to the workspace. A side is absent when nothing stands there. */
export interface Change {
  path: string;
  before?: Version;
  after?: Version;
}

/** As one session sees it. `other` is the person, another session, or not known. */
export type Author = "agent" | "rewind" | "other";

/** Who made a change, as a store keeps it. Without a session, it was the person or is not known. */
export interface Signature {
  session?: string;
  rewind?: true;
}

export interface Revision extends Change {
  by: Author;
}

/**
 * One session's view of its workspace's history, which leaves out every `.git`. Checkpoints are
 * numbered upwards. Asking for one that is no longer held fails with `checkpoint_gone`.
 */
export interface Checkpoints {
  /** Names the files as they are. It is held, with all later ones, until `release`. */
  take(): Promise<number>;
  /**
   * Marks when the agent's tools are at work, for a store that cannot see who writes. One that had
   * to look at the files for this may give the checkpoint that `take` would.
   */
  setWorking(working: boolean): Promise<number | undefined>;
  /** What led from one checkpoint to the other. Those of one path are in order. */
  revisions(from: number, to: number): Promise<Revision[]>;
  /** All that stood in the workspace, sorted by path. */
  list(checkpoint: number): Promise<[path: string, version: Version][]>;
  read(hash: string): Promise<Uint8Array>;
  /** Makes each change whose `before` still holds, and returns the paths of the others. */
  restore(changes: Change[]): Promise<string[]>;
  /** Gives up the session's checkpoints, and frees what no other session holds. */
  release(): Promise<void>;
}

export function authorOf(signature: Signature, viewer: string): Author {
  if (signature.session !== viewer) return "other";
  return signature.rewind ? "rewind" : "agent";
}

export function isStored(version: Version | undefined): version is StoredVersion {
  return version?.kind === "file" || version?.kind === "link";
}

/** Equal for equal versions. */
export function versionKey(version: Version | undefined): string {
  if (!isStored(version)) return version?.kind ?? "absent";
  return `${version.kind} ${version.hash} ${version.mode}`;
}

export function isSameVersion(a: Version | undefined, b: Version | undefined): boolean {
  return a === b || versionKey(a) === versionKey(b);
}

const UNCOVERED_NAME = /(?:^|\/)(?:\.{0,2}|\.git)(?:\/|$)/i;

/** Whether a path names something that checkpoints cover. Some disks ignore the case of letters. */
export function isCovered(path: string): boolean {
  return !UNCOVERED_NAME.test(path);
}

/** The folders that hold a relative path, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** The checkpoints that records name, each once and the oldest first. */
export function checkpointsIn(records: TraceRecord[]): number[] {
  const named = records.flatMap(({ type, payload }) =>
    type === "event_msg" && payload.type === "checkpoint" ? payload.checkpoint : [],
  );
  return [...new Set(named)].sort((a, b) => a - b);
}

/** A folder sorts ahead of all that it holds. */
export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}
