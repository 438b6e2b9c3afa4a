import type { Files, Ground } from "../ports.ts";
import {
  applyChanges,
  checkpointGone,
  listBefore,
  type RestoreTarget,
} from "../protocol/checkpoint-steps.ts";
import {
  authorOf,
  type Checkpoints,
  isCovered,
  isStored,
  type Revision,
  type Version,
} from "../protocol/checkpoints.ts";
import { nameOf } from "../protocol/paths.ts";
import { emptyFolder, type EntryWriter } from "../state/file-tree.ts";
import type { Database, Reading } from "./database.ts";
import { createBrowserFiles, FILE_STORES, reader, writer } from "./files.ts";
import { between, forgetUpTo, versionOf } from "./revisions.ts";

/** What a runtime needs so that its session's work can be rewound. */
export interface Tracking {
  /** The data root, where each change counts as the agent's. */
  files: Files;
  checkpoints: Checkpoints;
}

export function trackInBrowser(database: Database, ground: Ground): Tracking {
  const session = nameOf(ground.scratchpad);
  return {
    files: createBrowserFiles(database, { session }),
    checkpoints: createCheckpoints(database, `${ground.workspace}/`, session),
  };
}

function createCheckpoints(database: Database, root: string, session: string): Checkpoints {
  async function revisions(reading: Reading, from: number, to: number): Promise<Revision[]> {
    const history = await reading.objectStore("histories").get(root);
    const oldest = history?.holders.get(session) ?? Infinity;
    if (!history || from < oldest || from > history.latest) throw checkpointGone();
    if (to <= from) return [];
    const rows = await reading.objectStore("revisions").getAll(between(root, from, to));
    return rows
      .flatMap((row) => row.revisions)
      .map(({ path, before, after, ...signature }) => {
        return { path, before, after, by: authorOf(signature, session) };
      });
  }

  return {
    take: () =>
      database.write(["histories", "revisions"], async (writing) => {
        const histories = writing.objectStore("histories");
        const history = (await histories.get(root)) ?? { root, latest: 0, holders: new Map() };
        const pending = between(root, history.latest, Infinity);
        const changed = await writing.objectStore("revisions").getKey(pending);
        if (!changed && history.holders.has(session)) return history.latest;
        if (changed) history.latest++;
        if (!history.holders.has(session)) history.holders.set(session, history.latest);
        await histories.put(history);
        return history.latest;
      }),

    // Every write here is signed, so its time says nothing more.
    setWorking: () => Promise.resolve(undefined),

    revisions: (from, to) =>
      database.read(["histories", "revisions"], (reading) => revisions(reading, from, to)),

    list: (checkpoint) =>
      database.read(FILE_STORES, async (reading) =>
        listBefore(await present(reading, root), await revisions(reading, checkpoint, Infinity)),
      ),

    read: (hash) => database.read(FILE_STORES, (reading) => reader(reading).bytes(hash)),

    restore: (changes) =>
      database.write(FILE_STORES, (writing) =>
        applyChanges(restoreTarget(writer(writing, { session, rewind: true }), root), changes),
      ),

    release: () =>
      database.write(FILE_STORES, async (writing) => {
        const histories = writing.objectStore("histories");
        const history = await histories.get(root);
        if (!history?.holders.delete(session)) return;
        await (history.holders.size > 0 ? histories.put(history) : histories.delete(root));
        await forgetUpTo(writing, root, Math.min(...history.holders.values()));
      }),
  };
}

async function present(reading: Reading, root: string): Promise<[string, Version][]> {
  const entries = reader(reading);
  async function below(prefix: string): Promise<[string, Version][]> {
    const children = await entries.children((root + prefix).slice(0, -1));
    const trees = children.map(async ([name, entry]): Promise<[string, Version][]> => {
      const version = versionOf(entry);
      if (!version || !isCovered(name)) return [];
      const within = entry.kind === "directory" ? await below(`${prefix}${name}/`) : [];
      return [[prefix + name, version], ...within];
    });
    return (await Promise.all(trees)).flat();
  }
  return below("");
}

function restoreTarget(entries: EntryWriter<string>, root: string): RestoreTarget {
  return {
    current: async (path) => versionOf(await entries.get(root + path)),

    async remove(path) {
      if ((await entries.children(root + path)).length > 0) return false;
      await entries.delete(root + path);
      return true;
    },

    put(path, version) {
      const modifiedAt = Date.now();
      if (!isStored(version)) return entries.put(root + path, emptyFolder(modifiedAt));
      const { hash: content, size, mode } = version;
      return entries.put(root + path, { kind: "file", content, size, mode, modifiedAt });
    },
  };
}
