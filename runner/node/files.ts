import { readFileSync, type Stats, statSync } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { FileInfo, Files } from "../../worker/index.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import { fileError } from "../../worker/protocol/file-error.ts";
import { resolvePath } from "../../worker/protocol/paths.ts";
import { ignoreMissing, onDisk } from "./disk-error.ts";
import { replaceFile } from "./replace-file.ts";

const MAX_NAME_BYTES = 255;
const PERMISSION_BITS = 0o7777;
/** Up to this size, reading a file takes less time than handing it to the thread pool and back. */
const SMALL_FILE_BYTES = 64 * 1024;

/**
 * The folder `root` of this machine, presented as "/". `..` stops there, but links are followed
 * wherever they lead, so this confines nothing.
 */
export function createDiskFiles(root = "/"): Files {
  const locate = (path: string): string => resolve(root, `.${resolvePath("/", path)}`);
  const at = <Value>(
    path: string,
    work: (real: string) => Value | Promise<Value>,
  ): Promise<Value> => onDisk(path, async () => work(locate(path)));

  return {
    stat: (path) => at(path, infoAt),

    read: (path) =>
      at(path, async (real) => {
        const stats = statSync(real);
        requireFile(stats, path);
        // A copy, since a small buffer shares its memory with others.
        if (stats.size <= SMALL_FILE_BYTES) return new Uint8Array(readFileSync(real));
        const { buffer, byteOffset, length } = await fs.readFile(real);
        return new Uint8Array(buffer, byteOffset, length);
      }),

    write: (path, bytes, options) =>
      at(path, async (real) => {
        requireShortNames(path);
        const before = await fs.stat(real).catch(ignoreMissing);
        if (before) requireFile(before, path);
        // A rename would pass over the permissions of the file that it replaces.
        if (before) await fs.access(real, fs.constants.W_OK);
        const mode = options?.mode ?? (before && before.mode & PERMISSION_BITS);
        await replaceFile(await followLinks(real), bytes, {
          uid: before?.uid,
          gid: before?.gid,
          mode,
        });
      }),

    list: (path) =>
      at(path, async (real) => {
        const names = (await fs.readdir(real)).sort();
        const entries = await Promise.all(names.map((name) => entryOf(real, name)));
        return entries.filter((entry) => entry !== undefined);
      }),

    makeDirectory: (path) =>
      at(path, async (real) => {
        requireShortNames(path);
        await fs.mkdir(real, { recursive: true });
      }),

    remove: (path) =>
      at(path, async (real) => {
        if (real === locate("/")) throw fileError("EBUSY", path);
        await fs.rm(real, { recursive: true, force: true }).catch(ignoreMissing);
      }),

    async move(from, to) {
      await at(from, (real) => fs.lstat(real));
      await at(to, async (real) => {
        requireShortNames(to);
        if (real.startsWith(`${locate(from)}/`)) throw fileError("EINVAL", to);
        await fs.mkdir(dirname(real), { recursive: true });
        await fs.rename(locate(from), real);
      });
    },

    setAttributes: (path, { mode, modifiedAt }) =>
      at(path, async (real) => {
        if (mode !== undefined) await fs.chmod(real, mode);
        if (modifiedAt !== undefined) await fs.utimes(real, new Date(), new Date(modifiedAt));
      }),
  };
}

function infoAt(real: string): FileInfo | undefined {
  try {
    const stats = statSync(real, { throwIfNoEntry: false });
    return stats && infoOf(stats);
  } catch (thrown) {
    ignoreMissing(thrown);
    return undefined;
  }
}

function infoOf(stats: Stats): FileInfo {
  const isFolder = stats.isDirectory();
  return {
    kind: isFolder ? "directory" : "file",
    size: isFolder ? 0 : stats.size,
    mode: stats.mode & PERMISSION_BITS,
    modifiedAt: Math.round(stats.mtimeMs),
  };
}

/** A broken link is listed as itself; an entry that has just gone is not listed. */
async function entryOf(
  folder: string,
  name: string,
): Promise<(FileInfo & { name: string }) | undefined> {
  const path = join(folder, name);
  const stats = await fs.stat(path).catch(() => fs.lstat(path).catch(ignoreMissing));
  return stats && { name, ...infoOf(stats) };
}

/** Reading a pipe or a device may never end, and writing would put a file in its place. */
function requireFile(stats: Stats, path: string): void {
  if (stats.isDirectory()) throw fileError("EISDIR", path);
  if (!stats.isFile()) throw new FloeError("EINVAL", `${path}: Not a regular file`);
}

/** The system would refuse too, but only after the parent folders were made. */
function requireShortNames(path: string): void {
  const tooLong = path.split("/").some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES);
  if (tooLong) throw fileError("ENAMETOOLONG", path);
}

/** Unlike `realpath`, it also follows a link to a file that does not exist yet. */
async function followLinks(path: string): Promise<string> {
  const target = await fs.readlink(path).catch(() => undefined);
  if (target === undefined) return path;
  return followLinks(resolve(await fs.realpath(dirname(path)), target));
}
