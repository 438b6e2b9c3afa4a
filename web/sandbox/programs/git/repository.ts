import * as git from "isomorphic-git";
import { GitIndexManager } from "isomorphic-git/managers";
import { FileSystem } from "isomorphic-git/models";
import { isWithin, parentOf, resolvePath } from "../../../../worker/protocol/paths.ts";
import { covers } from "../arguments.ts";
import { Exit, type Invocation } from "../program.ts";
import { asNodeFs, statsOf } from "./file-system.ts";
import { differingPaths, type PathFilter, type Snapshot } from "./snapshot.ts";

export function fatal(message: string): Exit {
  return new Exit(`fatal: ${message}`, 128);
}

export function short(oid: string): string {
  return oid.slice(0, 7);
}

export interface Call extends Invocation {
  /** From `git -c NAME=VALUE`. */
  settings: Map<string, string>;
}

export type Subcommand = (repository: Repository, args: string[]) => Promise<void>;

interface Index {
  entries: {
    path: string;
    oid: string;
    mode: number;
    size: number;
    mtimeSeconds: number;
    mtimeNanoseconds: number;
  }[];
  insert(entry: { filepath: string; oid: string; stats: object }): void;
  delete(entry: { filepath: string }): void;
}

/** One repository's objects, references and index. */
export class Repository {
  /** The arguments that every function of isomorphic-git takes. */
  readonly at: { fs: git.PromiseFsClient; dir: string; gitdir: string; cache: object };
  /** Working files that have been hashed but not stored, by their id. */
  readonly unstored = new Map<string, Uint8Array>();

  constructor(
    readonly call: Call,
    readonly root: string,
  ) {
    this.at = { fs: asNodeFs(call.fs), dir: root, gitdir: resolvePath(root, ".git"), cache: {} };
  }

  static async find(call: Call): Promise<Repository | undefined> {
    for (let folder = call.cwd; folder !== "/"; folder = parentOf(folder)) {
      if (await call.fs.exists(`${folder}/.git/HEAD`)) return new Repository(call, folder);
    }
    return undefined;
  }

  print(line: string): Promise<void> {
    return this.printAll([line]);
  }

  printAll(lines: string[]): Promise<void> {
    return this.call.write("stdout", lines.map((line) => `${line}\n`).join(""));
  }

  /** Where git writes what is neither a result nor an error. */
  remark(line: string): Promise<void> {
    return this.call.write("stderr", `${line}\n`);
  }

  /** A path from the command line, as the repository names it. */
  pathOf(operand: string): string {
    const path = resolvePath(this.call.cwd, operand);
    if (!isWithin(path, this.root))
      throw fatal(`'${operand}' is outside repository at '${this.root}'`);
    return path.slice(this.root.length + 1);
  }

  /** With no operands, every path. Each operand must match one of `known`, if that is given. */
  filterOf(operands: string[], known?: string[]): PathFilter {
    const tests = operands.map((operand) => {
      const test = covers(this.pathOf(operand));
      if (known && this.pathOf(operand) !== "" && !known.some(test))
        throw fatal(`pathspec '${operand}' did not match any files`);
      return test;
    });
    return (path) => tests.length === 0 || tests.some((test) => test(path));
  }

  async branch(): Promise<string | undefined> {
    return (await git.currentBranch(this.at)) ?? undefined;
  }

  /** Undefined if there is no such reference, as for HEAD before the first commit. */
  lookUp(ref: string): Promise<string | undefined> {
    return git.resolveRef({ ...this.at, ref }).catch(() => undefined);
  }

  setRef(ref: string, value: string): Promise<void> {
    return git.writeRef({
      ...this.at,
      ref,
      value,
      force: true,
      symbolic: value.startsWith("refs/"),
    });
  }

  /** Moves the current branch, or a detached HEAD. */
  async advance(oid: string): Promise<void> {
    const branch = await this.branch();
    await this.setRef(branch ? `refs/heads/${branch}` : "HEAD", oid);
  }

  async commit(oid: string): Promise<git.CommitObject> {
    return (await git.readCommit({ ...this.at, oid })).commit;
  }

  async content(oid: string): Promise<Uint8Array> {
    return this.unstored.get(oid) ?? (await git.readBlob({ ...this.at, oid })).blob;
  }

  /** The files of a commit, or none. */
  async tree(oid: string | undefined, prefix = "", files: Snapshot = new Map()): Promise<Snapshot> {
    for (const entry of oid ? (await git.readTree({ ...this.at, oid })).tree : []) {
      if (entry.type === "tree") await this.tree(entry.oid, `${prefix}${entry.path}/`, files);
      else files.set(prefix + entry.path, { oid: entry.oid, mode: parseInt(entry.mode, 8) });
    }
    return files;
  }

  async head(): Promise<Snapshot> {
    return this.tree(await this.lookUp("HEAD"));
  }

  async index(): Promise<Snapshot> {
    const written = await this.call.fs.stat(`${this.at.gitdir}/index`).catch(() => undefined);
    const entries = await this.#withIndex((index) => index.entries);
    return new Map(
      entries.map(({ path, oid, mode, size, mtimeSeconds, mtimeNanoseconds }) => {
        const modifiedAt = mtimeSeconds * 1000 + Math.floor(mtimeNanoseconds / 1e6);
        // A file as new as the index may have changed again within that millisecond.
        const isSettled = modifiedAt < (written?.mtime.getTime() ?? 0);
        return [path, { oid, mode, seen: isSettled ? { size, modifiedAt } : undefined }];
      }),
    );
  }

  async setIndex(files: Snapshot): Promise<void> {
    const changed = differingPaths(await this.index(), files);
    await this.store(files);
    await this.#withIndex((index) => {
      for (const filepath of changed) if (!files.has(filepath)) index.delete({ filepath });
      for (const filepath of changed) {
        const { oid, mode = 0, seen } = files.get(filepath) ?? {};
        if (oid)
          index.insert({
            filepath,
            oid,
            stats: statsOf(seen?.size ?? 0, mode, seen?.modifiedAt ?? 0),
          });
      }
    });
  }

  /** Stores those of `files` that were only hashed. */
  async store(files: Snapshot): Promise<void> {
    const writes = [...files.values()].map(async ({ oid }) => {
      const blob = this.unstored.get(oid);
      this.unstored.delete(oid);
      if (blob) await git.writeBlob({ ...this.at, blob });
    });
    await Promise.all(writes);
  }

  #withIndex<Value>(work: (index: Index) => Value): Promise<Value> {
    const where = { fs: new FileSystem(this.at.fs), gitdir: this.at.gitdir, cache: {} };
    return GitIndexManager.acquire(where, work as never) as Promise<Value>;
  }
}
