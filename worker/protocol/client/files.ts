// A path is relative to the workspace, whose root is "". In a session it may also be absolute,
// as the agent writes it.
import { z } from "zod";
import { ofAgent } from "./agents.ts";
import { bytes } from "./fields.ts";
import { takes } from "./operation.ts";

/**
 * A session's runtime, a workspace on its own, by its folder, or an agent's agent_state/. With
 * `within`, paths start at that folder, and neither they nor links lead out of it.
 */
const place = z.union([
  z.object({ sessionId: z.string(), within: z.enum(["workspace", "scratchpad"]).optional() }),
  z.object({ workspace: z.string() }),
  ofAgent,
]);
export type Place = z.infer<typeof place>;

const path = z.string().max(4096);
const paths = z.array(path).max(100_000);
const one = z.object({ place, path });
const many = z.object({ place, paths });

const newEntry = z.object({
  path,
  kind: z.enum(["file", "directory"]),
  bytes,
  mode: z.int().min(0).max(0o777).optional(),
});

export interface FileEntry {
  /** Relative if the file is in the workspace, and otherwise absolute. */
  path: string;
  kind: "file" | "directory";
  size: number;
  mode: number;
  modifiedAt: number;
}

export interface TextFile {
  /** Without a byte order mark, and with `\n` for every line end. */
  text: string;
  /** A hash of the file's bytes. */
  version: string;
}

export const fileCommands = {
  /**
   * Saves text in the file's own encoding and line ends, and returns the new version. Fails with
   * `conflict` unless the file is at `version`; leave that out to expect no file.
   */
  "file.save": takes(
    one.extend({
      text: z.string(),
      version: z.string().optional(),
      asUtf8: z.boolean().optional(),
    }),
  ).returns<string>(),
  /** Makes an empty file or folder. Fails with `EEXIST`. */
  "file.create": takes(one.extend({ kind: newEntry.shape.kind })).returns(),
  /** Writes files, over any that are there. */
  "file.put": takes(z.object({ place, entries: z.array(newEntry) })).returns(),
  /** Tells a conversation's model that the person has brought these files. */
  "file.announce": takes(z.object({ sessionId: z.string(), paths })).returns(),
  /** Fails with `EEXIST`. */
  "file.move": takes(one.extend({ to: path })).returns(),
  "file.remove": takes(one).returns(),
};

export const fileQueries = {
  "file.stat": takes(many).returns<(FileEntry | undefined)[]>(),
  /** The children of several folders. A folder that is gone has none. */
  "file.list": takes(many).returns<FileEntry[]>(),
  /** Everything below a folder, without going into folders with a name in `except`. */
  "file.walk": takes(one.extend({ except: z.array(z.string()) })).returns<FileEntry[]>(),
  "file.read": takes(many).returns<Uint8Array[]>(),
  /** Fails with `binary` or `too_large` for what cannot be edited. */
  "file.text": takes(one).returns<TextFile>(),
};
