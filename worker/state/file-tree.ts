import type { FileInfo, Files } from "../ports.ts";
import { FloeError } from "../protocol/failure.ts";
import { fileError } from "../protocol/file-error.ts";
import { childPath, isWithin, parentOf, resolvePath } from "../protocol/paths.ts";

/** Linux's limits, so that a tree can be copied to a disk. */
const MAX_NAME_LENGTH = 255;
const MAX_PATH_LENGTH = 4096;
const FILE_MODE = 0o644;

/** `Content` is whatever the storage finds a file's bytes by. */
export type Entry<Content> = Omit<FileInfo, "kind"> &
  ({ kind: "file"; content: Content } | { kind: "directory" });

export interface EntryReader<Content> {
  get(path: string): Promise<Entry<Content> | undefined>;
  /** Sorted by name. */
  children(folder: string): Promise<[name: string, entry: Entry<Content>][]>;
  bytes(content: Content): Promise<Uint8Array>;
}

/** Every change to a tree passes through here. */
export interface EntryWriter<Content> extends EntryReader<Content> {
  /** `bytes` are given when the entry's content may be new to the storage. */
  put(path: string, entry: Entry<Content>, bytes?: Uint8Array): Promise<void>;
  delete(path: string): Promise<void>;
}

/** Each piece of `work` runs as if alone. */
export interface EntryStorage<Content> {
  address(bytes: Uint8Array<ArrayBuffer>): Promise<Content>;
  read<Value>(work: (entries: EntryReader<Content>) => Promise<Value>): Promise<Value>;
  /** `path` is the first entry that `work` will ask for. */
  write(path: string, work: (entries: EntryWriter<Content>) => Promise<void>): Promise<void>;
}

export function emptyFolder(modifiedAt: number): FileInfo & { kind: "directory" } {
  return { kind: "directory", size: 0, mode: 0o755, modifiedAt };
}

/**
 * The rules of a file system with no links, over a table of entries. An operation checks all that
 * can refuse it before its first change.
 */
export function createFileTree<Content>(storage: EntryStorage<Content>): Files {
  return {
    stat: (path) =>
      storage.read(async (entries) => {
        const entry = await find(entries, path);
        return entry && describe(entry);
      }),

    read: (path) =>
      storage.read(async (entries) => {
        const entry = await existing(entries, path);
        if (entry.kind === "directory") throw fileError("EISDIR", path);
        return entries.bytes(entry.content);
      }),

    list: (path) =>
      storage.read(async (entries) => {
        if ((await existing(entries, path)).kind === "file") throw fileError("ENOTDIR", path);
        const children = await entries.children(path);
        return children.map(([name, entry]) => ({ name, ...describe(entry) }));
      }),

    async write(path, given, options) {
      // The caller may reuse its buffer, and a view would be stored with all that lies behind it.
      const bytes = new Uint8Array(given);
      const content = await storage.address(bytes);
      await storage.write(path, (entries) => put(entries, path, { bytes, content, ...options }));
    },

    async swap(path, { before, after, mode }) {
      const bytes = after && new Uint8Array(after);
      const file = bytes && { bytes, content: await storage.address(bytes), mode };
      let isSwapped = false;
      await storage.write(path, async (entries) => {
        const old = await find(entries, path);
        const present = old?.kind === "file" ? await entries.bytes(old.content) : undefined;
        const isOccupied = old?.kind === "directory" && (await entries.children(path)).length > 0;
        isSwapped = !isOccupied && isSameBytes(present, before);
        if (!isSwapped) return;
        if (old && !(present && file)) await entries.delete(path);
        if (file) await put(entries, path, file);
      });
      return isSwapped;
    },

    makeDirectory: (path) => storage.write(path, (entries) => makeFolder(entries, path)),

    remove: (path) =>
      storage.write(path, async (entries) => {
        if (path === "/") throw fileError("EBUSY", path);
        const entry = await find(entries, path);
        if (entry) await visit(entries, path, entry, (each) => entries.delete(each));
      }),

    move: (from, to) => storage.write(from, (entries) => move(entries, from, to)),

    setAttributes: (path, attributes) =>
      storage.write(path, async (entries) => {
        if (path === "/") throw fileError("EACCES", path);
        const entry = await existing(entries, path);
        const { mode = entry.mode, modifiedAt = entry.modifiedAt } = attributes;
        await entries.put(path, { ...entry, mode, modifiedAt });
      }),
  };
}

export function isSameBytes(one?: Uint8Array, other?: Uint8Array): boolean {
  if (!one || !other) return one === other;
  return one.length === other.length && one.every((byte, at) => byte === other[at]);
}

async function put<Content>(
  entries: EntryWriter<Content>,
  path: string,
  { bytes, content, mode }: { bytes: Uint8Array; content: Content; mode?: number },
): Promise<void> {
  const old = await find(entries, path);
  if (old?.kind === "directory") throw fileError("EISDIR", path);
  if (!old) await makeFolder(entries, parentOf(path));
  const info = { size: bytes.length, mode: mode ?? old?.mode ?? FILE_MODE, modifiedAt: Date.now() };
  await entries.put(path, { kind: "file", ...info, content }, bytes);
}

function describe({ kind, size, mode, modifiedAt }: FileInfo): FileInfo {
  return { kind, size, mode, modifiedAt };
}

async function find<Content>(
  entries: EntryReader<Content>,
  path: string,
): Promise<Entry<Content> | undefined> {
  if (path.length > MAX_PATH_LENGTH || path.split("/").some((n) => n.length > MAX_NAME_LENGTH)) {
    throw fileError("ENAMETOOLONG", path);
  }
  if (path !== resolvePath("/", path) || path.includes("\0")) throw fileError("EINVAL", path);
  return path === "/" ? emptyFolder(0) : entries.get(path);
}

async function existing<Content>(
  entries: EntryReader<Content>,
  path: string,
): Promise<Entry<Content>> {
  const entry = await find(entries, path);
  if (!entry) throw fileError("ENOENT", path);
  return entry;
}

async function makeFolder<Content>(entries: EntryWriter<Content>, path: string): Promise<void> {
  const entry = await find(entries, path);
  if (entry?.kind === "file") throw fileError("ENOTDIR", path);
  if (entry) return;
  await makeFolder(entries, parentOf(path));
  await entries.put(path, emptyFolder(Date.now()));
}

async function move<Content>(
  entries: EntryWriter<Content>,
  from: string,
  to: string,
): Promise<void> {
  const source = await existing(entries, from);
  const target = await find(entries, to);
  if (from === to) return;
  if (source.kind === "directory" && isWithin(to, from)) {
    throw new FloeError("EINVAL", `${from}: A folder cannot be moved into itself`);
  }
  if (target && target.kind !== source.kind) {
    throw fileError(target.kind === "directory" ? "EISDIR" : "ENOTDIR", to);
  }
  if (target && (await entries.children(to)).length > 0) throw fileError("ENOTEMPTY", to);

  await makeFolder(entries, parentOf(to));
  await visit(entries, from, source, async (path, entry) => {
    // In this order the content is named by some entry throughout.
    await entries.put(to + path.slice(from.length), entry);
    await entries.delete(path);
  });
}

/** Acts on a whole tree, children before their folder. */
async function visit<Content>(
  entries: EntryReader<Content>,
  path: string,
  entry: Entry<Content>,
  act: (path: string, entry: Entry<Content>) => Promise<void>,
): Promise<void> {
  const children = entry.kind === "directory" ? await entries.children(path) : [];
  await Promise.all(
    children.map(([name, child]) => visit(entries, childPath(path, name), child, act)),
  );
  await act(path, entry);
}
