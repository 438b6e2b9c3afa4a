// Finds what stands in a folder. Every entry is looked at, but only changed files are read.
import { existsSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { readFile, readlink } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Ignore } from "ignore";
import { isCovered, isStored, type Version } from "../../../worker/protocol/checkpoints.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { baseRules, withRules } from "../../../worker/protocol/ignore-rules.ts";
import { codeOf, ignoreMissing } from "../disk-error.ts";
import type { Blobs } from "./blobs.ts";

export const LIMITS = { entries: 50_000, bytes: 1024 ** 3, fileBytes: 16 * 1024 ** 2 };

/** Some disks keep times this coarsely, so a file as young as this could change unnoticed. */
const TIME_STEP_MS = 2000;
const READS_AT_ONCE = 8;
/** Looking is several times faster outside the thread pool, so it pauses for other work this often. */
const SLICE_MS = 5;

export interface Found {
  version: Version;
  /** While this is the same, so is the content. */
  stamp?: string;
}
export type Tree = Map<string, Found>;

export interface ScanOptions {
  workspace: string;
  /** Real paths that are left out, such as the store itself. */
  excluded: string[];
  limits: typeof LIMITS;
  blobs: Blobs;
}

const UNKEPT: Found = { version: { kind: "unkept" } };

export async function scan(options: ScanOptions, known: Tree): Promise<Tree> {
  const startedAt = Date.now();
  const { tree, files } = await walk(options, known);
  const unread = files.values();

  async function storeNext(): Promise<void> {
    for (const [path, stats] of unread) {
      const stamp = [stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino].join(" ");
      const before = known.get(path);
      const kept = before?.stamp === stamp ? before.version : undefined;
      const isKept = isStored(kept) ? options.blobs.seemsWhole(kept) : kept !== undefined;
      const version = isKept ? kept : await store(options, path, stats);
      const isSettled = Math.max(stats.ctimeMs, stats.mtimeMs) < startedAt - TIME_STEP_MS;
      if (version) tree.set(path, { version, stamp: isSettled ? stamp : undefined });
    }
  }
  await Promise.all(Array.from({ length: READS_AT_ONCE }, storeNext));
  return tree;
}

/** It reads no file but the rules, so a folder past the limits is refused quickly. */
async function walk(
  { workspace, excluded, limits }: ScanOptions,
  known: Tree,
): Promise<{ tree: Tree; files: [string, Stats][] }> {
  const tree: Tree = new Map();
  const files: [string, Stats][] = [];
  let bytes = 0;
  let pausedAt = performance.now();

  async function visit(prefix: string, names: string[], outer: Ignore): Promise<void> {
    if (tree.size + files.length + names.length > limits.entries) {
      throw tooLarge(`${limits.entries.toLocaleString("en")} files and folders`);
    }
    if (performance.now() - pausedAt > SLICE_MS)
      pausedAt = await nextTurn().then(() => performance.now());
    const folder = join(workspace, prefix, "/");
    const all = names.map((name) => ifReadable(() => lstatSync(folder + name)));
    const hasRules = all[names.indexOf(".gitignore")]?.isFile();
    const rules = hasRules ? await withRulesIn(outer, join(folder, ".gitignore"), prefix) : outer;

    for (const [index, name] of names.entries()) {
      const [path, real, stats] = [prefix + name, folder + name, all[index]];
      if (!stats || !isCovered(name)) continue;
      // As in git, a new rule does not drop what is followed already.
      const isFollowed = (known.get(path) ?? UNKEPT).version.kind !== "unkept";
      const isIgnored = !isFollowed && rules.ignores(stats.isDirectory() ? `${path}/` : path);
      if (isIgnored || excluded.includes(real)) {
        tree.set(path, UNKEPT);
      } else if (stats.isDirectory()) {
        const within = ifReadable(() => readdirSync(real));
        tree.set(path, within ? { version: { kind: "directory" } } : UNKEPT);
        await visit(`${path}/`, within ?? [], rules);
      } else if ((stats.isFile() || stats.isSymbolicLink()) && stats.size <= limits.fileBytes) {
        files.push([path, stats]);
        bytes += stats.size;
        if (bytes > limits.bytes) throw tooLarge(`${limits.bytes / 1024 ** 2} MiB`);
      } else {
        tree.set(path, UNKEPT);
      }
    }
  }

  const rules = await withRulesIn(baseRules(), join(workspace, ".git/info/exclude"), "");
  await visit("", readdirSync(workspace), rules);
  return { tree, files };
}

async function withRulesIn(outer: Ignore, file: string, prefix: string): Promise<Ignore> {
  if (!existsSync(file)) return outer;
  return withRules(outer, await readFile(file).catch(() => undefined), prefix);
}

async function store(
  { workspace, blobs }: ScanOptions,
  path: string,
  stats: Stats,
): Promise<Version | undefined> {
  const real = join(workspace, path);
  const kind = stats.isFile() ? "file" : "link";
  try {
    const bytes = await (kind === "file" ? readFile(real) : readlink(real, "buffer"));
    const mode = kind === "file" ? stats.mode & 0o7777 : 0o777;
    return { kind, hash: await blobs.put(bytes), size: bytes.length, mode };
  } catch (thrown) {
    if (!isForbidden(thrown)) ignoreMissing(thrown);
    return isForbidden(thrown) ? UNKEPT.version : undefined;
  }
}

function ifReadable<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch (thrown) {
    if (!isForbidden(thrown)) ignoreMissing(thrown);
    return undefined;
  }
}

function isForbidden(thrown: unknown): boolean {
  return codeOf(thrown) === "EACCES" || codeOf(thrown) === "EPERM";
}

function tooLarge(limit: string): FloeError {
  const advice = "Name what is not needed in .gitignore, or work in a smaller folder.";
  return new FloeError("too_large", `The folder holds more than ${limit}. ${advice}`);
}
