import type { Files, Runtime } from "../../ports.ts";
import { type Checkpoints, isStored, type Revision } from "../../protocol/checkpoints.ts";
import { attempt } from "../../protocol/failure.ts";
import type { Seam } from "../../protocol/home.ts";
import { FileHistory } from "./file-history.ts";
import { readContent } from "./format.ts";
import { changesBetween, isLeftOut } from "./trees.ts";

/** One history for a session that has moved: its instalments before the seam, its store after. */
export function joinCheckpoints(
  root: Files,
  session: string,
  { carried, local }: Seam,
  { checkpoints: store, files, ground }: Runtime,
): Checkpoints | undefined {
  if (!store) return undefined;
  const history = new FileHistory(root, session);
  const offset = carried - local;

  /** The folder in which the files were put may have held others. */
  const acrossSeam = async (): Promise<Revision[]> => {
    const before = new Map(history.list(carried - 1));
    return changesBetween(before, new Map(await store.list(local)))
      .filter(({ path }) => !isLeftOut(before, path))
      .map((change) => ({ ...change, by: "other" }));
  };

  /** A store can bring back only what it has once seen in the workspace. */
  const introduce = async (hashes: string[]): Promise<void> => {
    const folder = `${ground.workspace}/floe-rewind-${crypto.randomUUID().slice(0, 8)}`;
    try {
      for (const hash of hashes)
        await files.write(`${folder}/${hash}`, await readContent(root, hash));
      await store.take();
    } finally {
      await files.remove(folder);
    }
  };

  return {
    take: async () => (await store.take()) + offset,
    setWorking: (working) => store.setWorking(working),
    release: () => store.release(),
    read: (hash) => store.read(hash).catch(() => readContent(root, hash)),

    async revisions(from, to) {
      if (from >= carried) return store.revisions(from - offset, to - offset);
      const earlier = (await history.catchUp()).revisions(from, Math.min(to, carried - 1));
      if (to < carried) return earlier;
      return [...earlier, ...(await acrossSeam()), ...(await store.revisions(local, to - offset))];
    },

    list: async (checkpoint) =>
      checkpoint >= carried
        ? store.list(checkpoint - offset)
        : (await history.catchUp()).list(checkpoint),

    async restore(changes) {
      const unseen: string[] = [];
      for (const hash of new Set(
        changes.flatMap(({ after }) => (isStored(after) ? after.hash : [])),
      )) {
        if (!(await attempt(() => store.read(hash))).ok) unseen.push(hash);
      }
      if (unseen.length > 0) await introduce(unseen);
      return store.restore(changes);
    },
  };
}
