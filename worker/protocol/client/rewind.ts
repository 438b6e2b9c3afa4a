import { z } from "zod";
import type { Change } from "../checkpoints.ts";
import type { FileChange } from "../messages.ts";
import { session } from "./fields.ts";
import { takes } from "./operation.ts";

const checkpoint = z.int().min(0);

/** A preview that the person has agreed to. */
export const rewindChoice = z.object({
  checkpoint,
  /** From the preview. A file that has changed since then is left alone. */
  seen: checkpoint,
  /** The paths among the preview's `others` that go back too. */
  include: z.array(z.string()).default([]),
});
export type RewindChoice = z.output<typeof rewindChoice>;

export interface RewindPreview {
  seen: number;
  /** What it takes to undo this conversation's work. */
  own: Change[];
  /** What it takes after that to undo what anyone else did. */
  others: Change[];
  /** Paths that differ, but that are ignored or too large and so cannot go back. */
  unkept: string[];
}

export interface Rewound {
  /** Rewinding to this checkpoint takes the rewind back. */
  undo: number;
  changed: number;
  /** Paths left alone, as they changed after the preview or something stands in their way. */
  skipped: string[];
}

/** What one task, or one rewind, did to the files. */
export interface TurnChanges {
  /** The sequence number of its first record. */
  start: number;
  kind: "task" | "rewind";
  /** The start of the person's message, if the task has one. */
  prompt?: string;
  time: number;
  /** The files just before it. */
  checkpoint: number;
  /** The exchange has been taken out of the conversation. */
  undone: boolean;
  /** The first of `total`. */
  changes: Change[];
  total: number;
}

export interface ChangeHistory {
  /** The latest first. Turns that changed nothing are left out. */
  turns: TurnChanges[];
  hasEarlier: boolean;
  /** Why the latest task has no checkpoints. */
  problem?: string;
}

export type FileDiff =
  | { kind: "text"; change: FileChange }
  | { kind: "binary" | "too_large" }
  /** The bytes differ only in line ends or encoding. */
  | { kind: "same_text" };

const content = z.object({ hash: z.string().regex(/^[0-9a-f]{64}$/), size: z.int().min(0) });

export const rewindCommands = {
  /** Changes files only. Fails with `busy` while a task is open. */
  "rewind.restore": takes(session.extend(rewindChoice.shape)).returns<Rewound>(),
};

export const rewindQueries = {
  "rewind.history": takes(
    session.extend({ limit: z.int().min(1).default(20) }),
  ).returns<ChangeHistory>(),
  "rewind.preview": takes(session.extend({ checkpoint })).returns<RewindPreview>(),
  "rewind.diff": takes(
    session.extend({ path: z.string(), before: content.optional(), after: content.optional() }),
  ).returns<FileDiff>(),
};
