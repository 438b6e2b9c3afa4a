import { z } from "zod";
import type { StoredVersion } from "../checkpoints.ts";
import { EXPORT_FORMATS, SHORTEST_REMOVED } from "../export-formats.ts";
import type { ReplayStep } from "../replay.ts";
import { session } from "./fields.ts";
import { takes } from "./operation.ts";

const TOO_SHORT = `Text to remove has at least ${SHORTEST_REMOVED} characters.`;

const exportChoices = z.object({
  /** Each goes with its subagents. */
  sessionIds: z.array(z.string()).min(1, "Choose a conversation to export."),
  format: z.enum(EXPORT_FORMATS).default("bundle"),
  /** The workspace at each checkpoint, and the agents' own files. Only a bundle holds files. */
  checkpoints: z.boolean().default(false),
  agentFiles: z.boolean().default(false),
  /** Pictures and other files that are not text, in which a secret may go unnoticed. */
  media: z.boolean().default(true),
  /** Without it, only what `remove` names is removed. */
  redact: z.boolean().default(true),
  remove: z.array(z.string().trim().min(SHORTEST_REMOVED, TOO_SHORT).max(100_000)).default([]),
  /** Values that were found by their shape, and are no secret. */
  keep: z.array(z.string()).default([]),
  /** The ids of files to leave out. */
  omit: z.array(z.string()).default([]),
});
export type ExportChoices = z.output<typeof exportChoices>;

export type SecretShape = "private_key" | "api_key" | "token" | "password" | "setting";

/** A stored secret goes by its name, since its value never leaves the engine. */
export type SecretOrigin =
  | { kind: "stored"; name: string }
  | { kind: "shape"; shape: SecretShape; value: string }
  | { kind: "added"; value: string };

export interface Finding {
  /** What stands in its place. */
  marker: string;
  origin: SecretOrigin;
  count: number;
  /** The id of the part in which it was first found, and the redacted text around it there. */
  place: string;
  excerpt?: string;
}

/** A conversation or a file, as the preview lists it. */
export interface ExportPart {
  id: string;
  kind: "conversation" | "subagent" | "attachment" | "workspace" | "agent";
  /** A title or a path, as exported. */
  name: string;
  /** `withheld` is a binary file that is left out because it holds a secret. */
  state: "clean" | "redacted" | "binary" | "withheld" | "omitted";
}

export interface ExportPreview {
  findings: Finding[];
  parts: ExportPart[];
  pictures: number;
  /** What was asked for and cannot be had, a sentence each. */
  notes: string[];
}

/** The words of one part, as exported. */
export interface ShownPart {
  id: string;
  text: string;
  isCut: boolean;
}

export interface ExportedFile extends ExportPreview {
  name: string;
  mediaType: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** A file at a step. Without `now`, the step removed it. */
export interface ReplayFile {
  path: string;
  now?: StoredVersion;
  /** Set if the step changed it, with what stood there before. */
  change?: { before?: StoredVersion };
}

const checkpoint = z.int().min(0);

export const bundleQueries = {
  /** What an export would hold, with all the words of the part `show`, or of the first. */
  "export.preview": takes(exportChoices.extend({ show: z.string().optional() })).returns<
    ExportPreview & { shown: ShownPart }
  >(),
  "export.file": takes(exportChoices).returns<ExportedFile>(),

  "replay.steps": takes(session).returns<ReplayStep[]>(),
  /** The workspace at a checkpoint, by path. Fails with `checkpoint_gone`. */
  "replay.files": takes(session.extend({ checkpoint, since: checkpoint.optional() })).returns<
    ReplayFile[]
  >(),
  "replay.content": takes(
    session.extend({ hash: z.string().regex(/^[0-9a-f]{64}$/) }),
  ).returns<Uint8Array>(),
  /** A file by its path in the session's scratchpad. */
  "replay.attachment": takes(session.extend({ path: z.string().max(4096) })).returns<Uint8Array>(),
};
