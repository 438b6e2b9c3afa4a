// The difference between two states of an agent.
import type { ArchiveEntry } from "../../../protocol/archive/entries.ts";
import type { AgentChange } from "../../../protocol/optimising.ts";
import { CONFIG_FILE } from "../../../state/agent.ts";
import { isSameBytes } from "../../../state/file-tree.ts";
import { isNote } from "../../../state/snapshots.ts";
import { decodeText } from "../../../state/text.ts";
import { describeChange } from "../../../tools/change.ts";
import { digestOfFiles } from "../contents.ts";

export const INSTRUCTIONS = "AGENTS.md";

/** Contents by their path in agent_state/. */
export type Contents = ReadonlyMap<string, Uint8Array>;

export interface Edit {
  path: string;
  before?: Uint8Array;
  after?: Uint8Array;
}

/** The files that decide how the agent behaves. */
export function behaviourOf(state: ArchiveEntry[]): Contents {
  const files = state.filter(({ kind, path }) => kind === "file" && !isNote(path));
  return new Map(files.map(({ path, bytes }) => [path, bytes]));
}

export function configTextOf(contents: Contents): string {
  return decodeText(contents.get(CONFIG_FILE) ?? new Uint8Array());
}

export function digestOfBehaviour(state: ArchiveEntry[]): Promise<string> {
  return digestOfFiles(state.filter(({ path }) => !isNote(path)));
}

export function editsBetween(before: Contents, after: Contents): Edit[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort()
    .map((path) => ({ path, before: before.get(path), after: after.get(path) }))
    .filter((edit) => !isSameBytes(edit.before, edit.after));
}

export function withEdits(state: ArchiveEntry[], edits: Edit[]): ArchiveEntry[] {
  const untouched = state.filter((entry) => !edits.some(({ path }) => path === entry.path));
  const written = edits.flatMap(({ path, after }): ArchiveEntry[] =>
    after
      ? [{ ...state.find((entry) => entry.path === path), path, kind: "file", bytes: after }]
      : [],
  );
  return [...untouched, ...written];
}

export function describeEdit({ path, before, after }: Edit): AgentChange {
  const [old, text] = [before, after].map((bytes) => bytes && decodeText(bytes));
  const kind = after ? (before ? "modified" : "created") : "deleted";
  if (old?.includes("\0") || text?.includes("\0")) {
    return { path, kind, diff: "", added: 0, removed: 0, isBinary: true };
  }
  return { ...describeChange(path, old, text ?? ""), kind };
}
