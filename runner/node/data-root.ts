import { mkdir, readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { attempt, FloeError } from "../../worker/protocol/failure.ts";
import { onDisk } from "./disk-error.ts";

/** Of a data root's layout, and of each file in it that carries no version of its own. */
const ROOT_VERSION = 1;

/** The folder that was asked for, else `FLOE_HOME`, else `~/.floe/data`. */
export function dataRoot(asked?: string): string {
  return absolutePath(asked || process.env.FLOE_HOME || "~/.floe/data");
}

/** A shell leaves `~` alone in quotes and after `--option=`. */
export function absolutePath(path: string): string {
  return resolve(path.replace(/^~(?=\/|$)/, homedir));
}

/** Traces hold whatever an agent read, so a new data root is its owner's alone. */
export async function ensureDataRoot(root: string): Promise<void> {
  await onDisk(root, () => mkdir(root, { recursive: true, mode: 0o700 }));
  const file = housekeepingPath(root, "version");
  const version = await readFile(file, "utf8").then(Number, () => undefined);
  if (version === undefined) {
    // A root that cannot be written to can still be read.
    await attempt(async () => {
      await mkdir(housekeepingPath(root), { recursive: true, mode: 0o700 });
      await writeFile(file, `${ROOT_VERSION}\n`, { flag: "wx" });
    });
  } else if (version > ROOT_VERSION) {
    throw new FloeError("newer", `${root} was written by a newer Floe. Update this one.`);
  }
}

/** Where locks and caches go. No project's id starts with a dot. */
export function housekeepingPath(root: string, ...names: string[]): string {
  return join(root, ".floe", ...names);
}
