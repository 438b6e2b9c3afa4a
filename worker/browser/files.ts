import type { StoreNames } from "idb";
import type { Files } from "../ports.ts";
import type { Signature } from "../protocol/checkpoints.ts";
import { digestOf } from "../protocol/digest.ts";
import { FloeError } from "../protocol/failure.ts";
import { nameOf, parentOf } from "../protocol/paths.ts";
import {
  createFileTree,
  type Entry,
  type EntryReader,
  type EntryWriter,
} from "../state/file-tree.ts";
import { inBatches } from "./batches.ts";
import { type Database, noteEntryChange, type Reading, send, type Writing } from "./database.ts";
import {
  collect,
  endHistory,
  historyAround,
  type Log,
  logChange,
  readLog,
  versionOf,
} from "./revisions.ts";
import type { History, Schema } from "./schema.ts";

export const FILE_STORES: StoreNames<Schema>[] = ["entries", "blobs", "histories", "revisions"];

/** Smaller contents are written again sooner than the database could say that it has them. */
const SMALL_BYTES = 16 * 1024;

type Read = (entries: EntryReader<string>) => Promise<unknown>;
interface Write {
  path: string;
  work: (entries: EntryWriter<string>) => Promise<void>;
}

/**
 * The data root in IndexedDB. Each operation is stored whole or not at all, and those that arrive
 * together share a transaction. Equal contents are kept once. Changes to a workspace that has
 * checkpoints are logged under `signature`.
 */
export function createBrowserFiles(database: Database, signature: Signature = {}): Files {
  const read = inBatches((reads: Read[]) =>
    database.read(["entries", "blobs"], (reading) =>
      Promise.all(reads.map((work) => work(reader(reading)).catch(keepRefusal))),
    ),
  );
  const write = inBatches((writes: Write[]) =>
    database.write(FILE_STORES, async (writing) => {
      const entries = writer(writing, signature);
      // This fetches together what each would otherwise wait for in turn.
      await Promise.all(writes.map(({ path }) => entries.foresee(path)));
      for (const { work } of writes) await work(entries);
      return writes.map(() => undefined);
    }),
  );

  const files = createFileTree<string>({
    address: digestOf,
    write: (path, work) => write({ path, work }),
    async read<Value>(work: (entries: EntryReader<string>) => Promise<Value>) {
      const outcome = await read(work);
      if (outcome instanceof FloeError) throw outcome;
      return outcome as Value;
    },
  });
  return {
    ...files,
    watch: (listener) =>
      database.watchEntries((changes) => changes.forEach(({ path }) => listener(path))),
  };
}

/** A missing file is no reason for the other reads to start again. */
function keepRefusal(thrown: unknown): FloeError {
  if (thrown instanceof FloeError) return thrown;
  throw thrown;
}

function keyOf(path: string): [folder: string, name: string] {
  return [parentOf(path), nameOf(path)];
}

export function reader(transaction: Reading | Writing): EntryReader<string> {
  const entries = transaction.objectStore("entries");
  return {
    get: (path) => entries.get(keyOf(path)),

    async children(folder) {
      // An array sorts after every string, so this spans the folder's names and nothing deeper.
      const range = IDBKeyRange.bound([folder], [folder, []]);
      const [keys, values] = await Promise.all([entries.getAllKeys(range), entries.getAll(range)]);
      return keys.flatMap(([, name], index) => (values[index] ? [[name, values[index]]] : []));
    },

    async bytes(content) {
      const bytes = await transaction.objectStore("blobs").get(content);
      if (!bytes) throw contentsLost();
      return bytes;
    },
  };
}

interface Writer extends EntryWriter<string> {
  /** Reads what a change to the file at `path` will need. */
  foresee(path: string): Promise<unknown>;
}

/** Round trips are what a change costs, so this remembers what it has read and awaits no write. */
export function writer(transaction: Writing, signature: Signature): Writer {
  const entries = transaction.objectStore("entries");
  const blobs = transaction.objectStore("blobs");
  const known = new Map<string, Promise<Entry<string> | undefined>>();
  const histories = new Map<string, Promise<History | undefined>>();
  const logs = new Map<string, Promise<Log | undefined>>();

  function get(path: string): Promise<Entry<string> | undefined> {
    return remembered(known, path, () => entries.get(keyOf(path)));
  }

  function historyOf(folder: string): Promise<History | undefined> {
    return remembered(histories, folder, () => historyAround(transaction, folder));
  }

  function logOf(path: string, history: History | undefined): Promise<Log | undefined> | undefined {
    return history && remembered(logs, path, () => readLog(transaction, history, path));
  }

  /** Changes or removes one entry, then drops its old blob if nothing names that any more. */
  async function replace(path: string, entry?: Entry<string>): Promise<void> {
    const old = await get(path);
    const folder = (entry ?? old)?.kind === "directory" ? path : parentOf(path);
    const history = await historyOf(folder);
    const log = await logOf(path, history);
    const change = { ...signature, before: versionOf(old), after: versionOf(entry) };
    if (log) logChange(transaction, log, change);
    send(entry ? entries.put(entry, keyOf(path)) : entries.delete(keyOf(path)));
    known.set(path, Promise.resolve(entry));
    noteEntryChange(transaction, { path, removed: !entry });
    if (old?.kind === "file") await collect(transaction, old.content);
    if (entry || history?.root !== `${path}/`) return;
    await endHistory(transaction, history);
    histories.clear();
    logs.clear();
  }

  return {
    ...reader(transaction),
    get,
    foresee: async (path) =>
      Promise.all([get(path), historyOf(parentOf(path)).then((history) => logOf(path, history))]),

    async put(path, entry, bytes) {
      const isSmall = bytes && bytes.length <= SMALL_BYTES;
      if (entry.kind === "file" && (isSmall || !(await blobs.getKey(entry.content)))) {
        if (!bytes) throw contentsLost();
        send(blobs.put(bytes, entry.content));
      }
      await replace(path, entry);
    },

    delete: (path) => replace(path),
  };
}

function remembered<Value>(memory: Map<string, Value>, key: string, find: () => Value): Value {
  const value = memory.get(key) ?? find();
  memory.set(key, value);
  return value;
}

function contentsLost(): FloeError {
  return new FloeError("EIO", "The browser has lost this file's contents.");
}
