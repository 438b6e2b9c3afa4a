// Says which of a conversation's files travel, and shelves their contents.
import type { Ignore } from "ignore";
import {
  type Checkpoints,
  foldersAbove,
  type Revision,
  type Version,
} from "../../../protocol/checkpoints.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { baseRules, withRules } from "../../../protocol/ignore-rules.ts";
import { inGroups } from "../../../protocol/in-groups.ts";
import { nameOf } from "../../../protocol/paths.ts";
import type { Step, Tree } from "../../../state/instalments/format.ts";
import { changesBetween } from "../../../state/instalments/trees.ts";
import { encodeText } from "../../../state/text.ts";
import type { Contents } from "./contents.ts";

const MIB = 1024 ** 2;
/** For a workspace at one moment, and likewise for a scratchpad. */
export const LIMITS = { entries: 10_000, bytes: 64 * MIB, fileBytes: 16 * MIB };

export const UNKEPT = { kind: "unkept" } as const;
/** The longest name that a disk takes. A browser counts characters, and so takes longer ones. */
const NAME_BYTES = 255;
const IGNORE_FILE = /(?<=^|\/)\.gitignore$/;

/**
 * The steps that lead from `tree` through each of the checkpoints. One that is gone or too large
 * is passed over, and is the `problem` if it was the last.
 */
export async function stepsThrough(
  store: Checkpoints,
  contents: Contents,
  start: { tree: Tree; checkpoint?: number },
  checkpoints: number[],
): Promise<{ steps: Step[]; problem?: string }> {
  const steps: Step[] = [];
  let { tree, checkpoint: last } = start;
  let present: Map<string, Version> | undefined;
  let problem: string | undefined;
  for (const checkpoint of checkpoints) {
    try {
      const revisions =
        last === undefined ? [] : await store.revisions(last, checkpoint).catch(() => undefined);
      present =
        present && revisions ? advanced(present, revisions) : new Map(await store.list(checkpoint));
      last = checkpoint;
      const next = await travelling(present, store);
      const authors = new Map(revisions?.map(({ path, by }) => [path, by]));
      const changes = changesBetween(tree, next).map(({ path, after }) => {
        return { path, after, by: authors.get(path) ?? "other" };
      });
      await inGroups(changes, async ({ after }) => {
        if (after?.kind !== "file" || contents.has(after.hash)) return;
        await contents.put(after.hash, await store.read(after.hash));
      });
      steps.push({ checkpoint, changes });
      [tree, problem] = [next, undefined];
    } catch (thrown) {
      const isPassable =
        thrown instanceof FloeError && ["too_large", "checkpoint_gone"].includes(thrown.code);
      if (!isPassable) throw thrown;
      problem = thrown.code === "too_large" ? thrown.message : problem;
    }
  }
  return { steps, problem };
}

function advanced(tree: Map<string, Version>, revisions: Revision[]): Map<string, Version> {
  for (const { path, after } of revisions) {
    if (after) tree.set(path, after);
    else tree.delete(path);
  }
  return tree;
}

/** Leaves out what git ignores, what is too large, and links, which could lead anywhere. */
async function travelling(present: Map<string, Version>, store: Checkpoints): Promise<Tree> {
  const tree: Tree = new Map();
  let rules = baseRules();

  async function withRulesOf(prefix: string): Promise<Ignore> {
    const file = present.get(`${prefix}.gitignore`);
    return file?.kind === "file" ? withRules(rules, await store.read(file.hash), prefix) : rules;
  }

  rules = await withRulesOf("");
  for (const [path, version] of [...present].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const folder = foldersAbove(path).at(-1);
    if (folder !== undefined && tree.get(folder)?.kind !== "directory") continue;
    const isFolder = version.kind === "directory";
    const isIgnored = !IGNORE_FILE.test(path) && rules.ignores(isFolder ? `${path}/` : path);
    if (isIgnored || encodeText(nameOf(path)).length > NAME_BYTES) {
      tree.set(path, UNKEPT);
    } else if (isFolder) {
      tree.set(path, version);
      rules = await withRulesOf(`${path}/`);
    } else if (version.kind === "file" && version.size <= LIMITS.fileBytes) {
      tree.set(path, { ...version, kind: "file", mode: version.mode & 0o777 });
    } else {
      tree.set(path, UNKEPT);
    }
  }
  const sizes = [...tree.values()].map((version) => (version.kind === "file" ? version.size : 0));
  expectWithinLimits(
    "workspace",
    tree.size,
    sizes.reduce((sum, size) => sum + size, 0),
  );
  return tree;
}

export function expectWithinLimits(what: string, entries: number, bytes: number): void {
  if (entries <= LIMITS.entries && bytes <= LIMITS.bytes) return;
  const limit = `${LIMITS.bytes / MIB} MiB or ${LIMITS.entries.toLocaleString("en")} files`;
  const advice = "Remove what is not needed, or name it in .gitignore.";
  throw new FloeError("too_large", `Its ${what} holds more than ${limit}. ${advice}`);
}
