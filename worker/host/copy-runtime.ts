import type { Files, Runtime } from "../ports.ts";
import { homedElsewhere } from "../protocol/home.ts";
import { nameOf, parentOf } from "../protocol/paths.ts";
import type { SessionSummary } from "../protocol/summary.ts";
import { createFileTree, emptyFolder, type Entry, type EntryReader } from "../state/file-tree.ts";
import { FileHistory } from "../state/instalments/file-history.ts";
import { readContent } from "../state/instalments/format.ts";
import { MOUNTED_GROUND } from "../state/mounts.ts";

const reject = (): Promise<never> => Promise.reject(homedElsewhere());

function refuse(): never {
  throw homedElsewhere();
}

/**
 * For a session whose home is another device: it shows the files that have arrived, and runs and
 * changes nothing. They are in no workspace here, so they cannot be in the way of any.
 */
export function openCopyRuntime(root: Files, summary: SessionSummary): Runtime {
  const history = new FileHistory(root, summary.parentId ?? summary.id);
  let shown: { count?: number; entries: EntryReader<string> } | undefined;

  async function entries(): Promise<EntryReader<string>> {
    const count = (await history.catchUp()).head?.count;
    if (!shown || shown.count !== count) {
      shown = { count, entries: entriesOf(root, history, summary.activeAt) };
    }
    return shown.entries;
  }

  return {
    id: summary.runtime,
    about: { platform: "", osVersion: "", shell: "" },
    ground: MOUNTED_GROUND,
    files: createFileTree<string>({
      read: async (work) => work(await entries()),
      address: reject,
      write: reject,
    }),
    checkpoints: {
      take: async () => (await history.catchUp()).latest,
      revisions: async (from, to) => (await history.catchUp()).revisions(from, to),
      list: async (checkpoint) => (await history.catchUp()).list(checkpoint),
      read: (hash) => readContent(root, hash),
      setWorking: reject,
      restore: reject,
      release: () => Promise.resolve(),
    },
    start: refuse,
    openTerminal: refuse,
  };
}

function entriesOf(root: Files, history: FileHistory, since: number): EntryReader<string> {
  // Whoever shows a file reads it again when its time changes.
  const modifiedAt = since + (history.head?.count ?? 0);
  const folders = new Map<string, Map<string, Entry<string>>>();
  function put(path: string, entry: Entry<string>): void {
    const folder = folders.get(parentOf(path)) ?? new Map<string, Entry<string>>();
    folders.set(parentOf(path), folder.set(nameOf(path), entry));
  }

  for (const name of ["workspace", "scratchpad"] as const) {
    put(MOUNTED_GROUND[name], emptyFolder(modifiedAt));
    for (const [relative, version] of history[name]) {
      const path = `${MOUNTED_GROUND[name]}/${relative}`;
      if (version.kind === "directory") put(path, emptyFolder(modifiedAt));
      if (version.kind === "file") put(path, { ...version, content: version.hash, modifiedAt });
    }
  }
  return {
    get: async (path) => folders.get(parentOf(path))?.get(nameOf(path)),
    children: async (path) => [...(folders.get(path) ?? [])].sort(([a], [b]) => (a < b ? -1 : 1)),
    bytes: (hash) => readContent(root, hash),
  };
}
