import { basename, dirname, join } from "node:path";
import type { Files } from "../../../worker/index.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { fileError } from "../../../worker/protocol/file-error.ts";
import { isWithin } from "../../../worker/protocol/paths.ts";
import { createDiskFiles } from "../files.ts";
import { resolveLinks } from "../real-path.ts";

/** What one device, or one confined session, may reach. All are real paths. */
export interface Bounds {
  folders: string[];
  /** Closed even inside a shared folder, since it holds keys. */
  dataRoot: string;
  /** The device's own part of the data root. */
  checkouts: string;
  /** Where a session that was handed over has its files, also in the data root. */
  workspace?: string;
}

export interface SharedFiles extends Files {
  /** The path with its links resolved. Fails with `EACCES` if that is out of bounds. */
  resolve(path: string): Promise<string>;
}

/** The parts of the data root that are open. */
export function ownFolders({ checkouts, workspace }: Bounds): string[] {
  return workspace === undefined ? [checkouts] : [checkouts, workspace];
}

export function createSharedFiles(bounds: Bounds): SharedFiles {
  const { folders, dataRoot } = bounds;
  const own = ownFolders(bounds);
  const disk = createDiskFiles();

  function check(real: string, path: string): string {
    if (own.some((folder) => isWithin(real, folder))) return real;
    const isShared = folders.some((folder) => isWithin(real, folder));
    if (isShared && !isWithin(real, dataRoot)) return real;
    const reason = isShared
      ? "Floe's own data is closed to devices"
      : `${real === path ? "it is" : "it leads"} outside what the runner shares: ${folders.join(", ")}`;
    throw new FloeError("EACCES", `${fileError("EACCES", path).message} (${reason})`);
  }

  async function resolveShared(path: string): Promise<string> {
    return check(await resolveLinks(path), path);
  }

  /** For removing and moving, which act on a link itself. */
  async function entry(path: string): Promise<string> {
    const real = check(join(await resolveLinks(dirname(path)), basename(path)), path);
    const holdsRoot = [...folders, ...own].some((root) => isWithin(root, real));
    if (holdsRoot) throw fileError("EBUSY", path);
    return real;
  }

  return {
    resolve: resolveShared,
    stat: async (path) => disk.stat(await resolveShared(path)),
    list: async (path) => disk.list(await resolveShared(path)),
    read: async (path) => disk.read(await resolveShared(path)),
    write: async (path, bytes, options) => disk.write(await resolveShared(path), bytes, options),
    makeDirectory: async (path) => disk.makeDirectory(await resolveShared(path)),
    setAttributes: async (path, changes) => disk.setAttributes(await resolveShared(path), changes),
    remove: async (path) => disk.remove(await entry(path)),
    move: async (from, to) => disk.move(await entry(from), await entry(to)),
  };
}
