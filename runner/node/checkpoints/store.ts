import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { applyChanges, checkpointGone } from "../../../worker/protocol/checkpoint-steps.ts";
import {
  authorOf,
  type Checkpoints,
  foldersAbove,
  isSameVersion,
  type Signature,
} from "../../../worker/protocol/checkpoints.ts";
import { toFailure } from "../../../worker/protocol/failure.ts";
import { oneAtATime } from "../../../worker/protocol/one-at-a-time.ts";
import { housekeepingPath } from "../data-root.ts";
import { onDisk } from "../disk-error.ts";
import { type Lock, lockedNames, takeLock } from "../lock.ts";
import { Blobs, sha256 } from "./blobs.ts";
import { Log, type Step } from "./log.ts";
import { restoreTarget } from "./restore-target.ts";
import { LIMITS, scan, type Tree } from "./scan.ts";

/** About a minute: another session's first scan of a large folder may take a while. */
const LOCK_TRIES = 3000;

/**
 * Checkpoints of a real folder, kept in the data root `root` and shared by all the sessions and
 * processes that work there. A disk does not tell who wrote, so a change counts as a session's
 * if it appears while that session alone is at work.
 */
export function createDiskCheckpoints(
  root: string,
  { workspace, scratchpad }: { workspace: string; scratchpad: string },
  limits = LIMITS,
): Checkpoints {
  const session = basename(scratchpad);
  const id = sha256(workspace).slice(0, 16);
  const folder = housekeepingPath(root, "checkpoints", id);
  const log = new Log(join(folder, "log.jsonl"), workspace);
  const blobs = new Blobs(join(folder, "blobs"));
  const options = { workspace, excluded: [root, housekeepingPath(root)], limits, blobs };
  /** As a lock, the mark ends with a process that dies. */
  const workMark = `work-${id}-`;
  /** Subagents work under their parent's name, and each needs a lock of its own. */
  const own = `-${crypto.randomUUID().slice(0, 8)}`;
  let working: Lock | undefined;
  const inTurn = oneAtATime();

  function alone<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    return inTurn(async () => {
      const lock = await takeLock(root, `checkpoints-${id}`, LOCK_TRIES);
      return onDisk(workspace, async () => {
        blobs.open();
        await log.refresh();
        return work();
      }).finally(() => lock.release());
    });
  }

  function soleWorker(): Signature {
    const marks = [...lockedNames(root)].filter((name) => name.startsWith(workMark));
    const [first, second] = new Set(marks.map((name) => name.slice(workMark.length, -own.length)));
    return second ? {} : { session: first };
  }

  async function catchUp(signature = soleWorker()): Promise<void> {
    const tree = await scan(options, log.present);
    const changes = changesBetween(log.present, tree);
    if (changes.length > 0) await log.append({ checkpoint: log.latest + 1, ...signature, changes });
    log.present = tree;
  }

  function requireHeld(checkpoint: number): void {
    const oldest = log.holders.get(session) ?? Infinity;
    if (checkpoint < oldest || checkpoint > log.latest) throw checkpointGone();
  }

  return {
    take: () =>
      alone(async () => {
        await catchUp();
        if (!log.holders.has(session)) await log.append({ holder: session, since: log.latest });
        return log.latest;
      }),

    async setWorking(wanted) {
      try {
        return await alone(async () => {
          await catchUp();
          if (wanted) working ??= await takeLock(root, workMark + session + own);
          return log.holders.has(session) ? log.latest : undefined;
        });
      } finally {
        if (!wanted) working?.release();
        if (!wanted) working = undefined;
      }
    },

    revisions: (from, to) =>
      alone(() => {
        requireHeld(from);
        return log.between(from, to).flatMap((step) => {
          const by = authorOf(step, session);
          return step.changes.map(({ path, before, after }) => ({ path, before, after, by }));
        });
      }),

    list: (checkpoint) =>
      alone(() => {
        requireHeld(checkpoint);
        return log.list(checkpoint);
      }),

    read: (hash) => blobs.get(hash),

    restore: (changes) =>
      alone(async () => {
        await catchUp();
        return applyChanges(restoreTarget(options, log.present), changes).finally(() =>
          catchUp({ session, rewind: true }),
        );
      }),

    async release() {
      if (!existsSync(folder)) return;
      await alone(async () => {
        const isShared = [...log.holders.keys()].some((holder) => holder !== session);
        if (isShared) await blobs.keepOnly(await log.drop(session));
        else await rm(folder, { recursive: true, force: true });
      }).catch((thrown: unknown) => {
        // A damaged store must not make a conversation impossible to delete.
        if (toFailure(thrown).code !== "checkpoints_unreadable") throw thrown;
      });
    },
  };
}

function changesBetween(old: Tree, present: Tree): Step["changes"] {
  const changes: Step["changes"] = [];
  for (const [path, { version: after, stamp }] of present) {
    // What comes to light in a folder that was ignored may have been there all along.
    const before =
      old.get(path)?.version ??
      foldersAbove(path)
        .map((folder) => old.get(folder)?.version)
        .find((version) => version?.kind === "unkept");
    if (!isSameVersion(before, after)) changes.push({ path, before, after, stamp });
  }
  for (const [path, { version }] of old) {
    if (!present.has(path)) changes.push({ path, before: version });
  }
  return changes;
}
