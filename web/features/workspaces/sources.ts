// The ways a browser hands over files, each turned into one list. Nothing is read yet.
import { ARCHIVE_LIMITS } from "../../../worker/protocol/archive/entries.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import type { Dropped } from "../../client/dropped.ts";
import { pathIn } from "../../client/files.ts";
import { t } from "../../strings/index.ts";
import { formatBytes } from "../../ui/format.ts";

/** Folders that tools make again, and that are often larger than the project around them. */
export const REBUILT_FOLDERS = ["node_modules", ".venv", "__pycache__"];

/** Refuses as soon as a limit is passed, so that a wrong folder is not walked to its end. */
export class Haul {
  /** A folder has no `file`. */
  readonly items: { path: string; file?: File }[] = [];
  readonly leftOut = new Set<string>();
  #bytes = 0;

  constructor(private readonly onItem: () => void = () => {}) {}

  /** Returns false for what is left out. */
  add(path: string, file?: File): boolean {
    const folders = path.split("/").slice(0, file ? -1 : undefined);
    const rebuilt = folders.find((name) => REBUILT_FOLDERS.includes(name));
    if (rebuilt) this.leftOut.add(rebuilt);
    if (rebuilt || file?.name === ".DS_Store") return false;
    this.items.push({ path, file });
    checkLimits(this.items.length, (this.#bytes += file?.size ?? 0));
    this.onItem();
    return true;
  }
}

export function checkLimits(count: number, bytes: number): void {
  const { tooLarge, tooMany } = t.workspaces.add;
  if (count > ARCHIVE_LIMITS.entries) {
    throw new FloeError("too_large", tooMany(ARCHIVE_LIMITS.entries));
  }
  if (bytes > ARCHIVE_LIMITS.bytes) {
    throw new FloeError("too_large", tooLarge(formatBytes(ARCHIVE_LIMITS.bytes)));
  }
}

export type Source = (haul: Haul) => void | Promise<void>;

export function fromPicker(files: File[]): Source {
  return (haul) => files.forEach((file) => haul.add(file.webkitRelativePath || file.name, file));
}

export function fromDropped(dropped: Dropped): Source {
  return async (haul) => {
    for (const one of dropped) {
      if (one instanceof File) haul.add(one.name, one);
      else if (one) await addDropped(haul, one, one.name);
    }
  };
}

async function addDropped(haul: Haul, entry: FileSystemEntry, path: string): Promise<void> {
  if (entry.isFile) {
    const file = entry as FileSystemFileEntry;
    haul.add(path, await new Promise<File>((done, fail) => file.file(done, fail)));
  } else if (haul.add(path)) {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    // A reader gives at most a hundred entries at a time.
    const next = (): Promise<FileSystemEntry[]> =>
      new Promise((done, fail) => reader.readEntries(done, fail));
    for (let some = await next(); some.length > 0; some = await next()) {
      await Promise.all(some.map((child) => addDropped(haul, child, pathIn(path, child.name))));
    }
  }
}

export function fromHandle(folder: FileSystemDirectoryHandle, base = ""): Source {
  return async (haul) => {
    for await (const child of folder.values()) {
      const path = pathIn(base, child.name);
      if (child.kind === "file") haul.add(path, await child.getFile());
      else if (haul.add(path)) await fromHandle(child, path)(haul);
    }
  };
}
