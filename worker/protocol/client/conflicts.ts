import { z } from "zod";
import { takes } from "./operation.ts";

export const MAX_DOCUMENT_BYTES = 16 * 2 ** 20;
export const MAX_DOCUMENTS = 20_000;
/** A larger file is chosen whole, as a binary one is. */
export const MAX_MERGE_BYTES = 256 * 1024;

export interface DocumentName {
  /** In the data root. */
  path: string;
  /** Within its agent, or the name of a project's setting. */
  name: string;
  projectId?: string;
  agentId?: string;
  isSetting: boolean;
}

export interface VersionView {
  id: string;
  /** The name of the device that wrote it. */
  device?: string;
  isOwn: boolean;
}

export interface ConflictView extends DocumentName {
  /** The first is in use on every device, unless the file is displaced. */
  versions: VersionView[];
  /** Another device made a folder at this path, which is in use. */
  isDisplaced: boolean;
}

export interface ConflictDetail extends ConflictView {
  versions: (VersionView & { size: number; executable: boolean; text?: string })[];
  /** Where it is not clean, the text holds both sides between marks. */
  merge?: { text: string; isClean: boolean };
}

/** It is sent whole, at once and on each change. */
export interface ConflictsTopic {
  key: unknown;
  event: {
    type: "conflicts";
    conflicts: ConflictView[];
    leftOut: (DocumentName & { reason: string })[];
  };
}

const inConflict = z.object({ path: z.string() });

const settlement = inConflict.extend({
  /** The versions that the person has seen. It fails with `conflict` if there is another by now. */
  seen: z.array(z.string()),
  outcome: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("version"), id: z.string() }),
    z.object({ kind: z.literal("text"), text: z.string().max(4 * MAX_MERGE_BYTES) }),
    z.object({ kind: z.literal("folder") }),
  ]),
  /** The versions that were not chosen are saved in the agent's `conflicts/` folder. */
  keepsOthers: z.boolean().default(false),
});
export type Settlement = z.output<typeof settlement>;

export const conflictCommands = {
  "conflict.settle": takes(settlement).returns<{ copies: string[] }>(),
};

export const conflictQueries = {
  "conflict.get": takes(inConflict).returns<ConflictDetail>(),
  "conflict.bytes": takes(inConflict.extend({ id: z.string() })).returns<Uint8Array>(),
};

/** Which devices get this one's keys, and whose it has. It is sent whole, at once and on each change. */
export interface KeysTopic {
  key: unknown;
  event: { type: "keys"; sentTo: string[]; received: { from: string; count: number }[] };
}

export const keyCommands = {
  /** Turned off, it asks that device to forget the keys that it got from this one. */
  "sync.sendKeys": takes(z.object({ to: z.string(), sends: z.boolean() })).returns(),
};
