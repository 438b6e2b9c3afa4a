import type { Files } from "../ports.ts";
import { oneAtATime } from "../protocol/one-at-a-time.ts";
import { nameOf, parentOf } from "../protocol/paths.ts";
import { createFileTree, type Entry, type EntryWriter } from "./file-tree.ts";

/** Files that last as long as the object does. */
export function createMemoryFiles(): Files {
  const folders = new Map<string, Map<string, Entry<Uint8Array>>>();
  const listeners: ((path: string) => void)[] = [];
  const tell = (path: string): void => listeners.forEach((listener) => listener(path));
  const entries: EntryWriter<Uint8Array> = {
    get: async (path) => folders.get(parentOf(path))?.get(nameOf(path)),
    children: async (path) => [...(folders.get(path) ?? [])].sort(([a], [b]) => (a < b ? -1 : 1)),
    bytes: async (content) => content.slice(),
    async put(path, entry) {
      const folder = folders.get(parentOf(path)) ?? new Map<string, Entry<Uint8Array>>();
      folders.set(parentOf(path), folder.set(nameOf(path), entry));
      tell(path);
    },
    async delete(path) {
      folders.get(parentOf(path))?.delete(nameOf(path));
      folders.delete(path);
      tell(path);
    },
  };

  const inTurn = oneAtATime();
  const files = createFileTree<Uint8Array>({
    address: async (bytes) => bytes,
    read: (work) => inTurn(() => work(entries)),
    write: (_path, work) => inTurn(() => work(entries)),
  });
  return { ...files, watch: (listener) => void listeners.push(listener) };
}
