import type { Files } from "../../../ports.ts";
import { isCovered } from "../../../protocol/checkpoints.ts";
import { digestOf } from "../../../protocol/digest.ts";
import { isVault } from "../../../state/agent-entries.ts";
import type { Tree } from "../../../state/instalments/format.ts";
import type { Contents } from "./contents.ts";
import { expectWithinLimits, LIMITS, UNKEPT } from "./snapshot.ts";

/** Some disks keep times this coarsely, so a file as young as this could change unnoticed. */
const SETTLED_MS = 2000;

/** Scratchpads have no checkpoints, so they are looked through. Only changed files are read. */
export class Scratchpads {
  #last = { folder: "", hashes: new Map<string, string>() };

  constructor(private readonly files: Files) {}

  /** With `contents`, it shelves what they lack. */
  async scan(folder: string, contents?: Contents): Promise<Tree> {
    const known = this.#last.folder === folder ? this.#last.hashes : new Map<string, string>();
    const hashes = new Map<string, string>();
    const tree: Tree = new Map();
    const prefixes = (await this.files.stat(folder)) ? [""] : [];
    let total = 0;
    for (const prefix of prefixes) {
      const entries = await this.files.list(`${folder}/${prefix}`.slice(0, -1));
      for (const { name, kind, size, mode, modifiedAt } of entries) {
        const path = prefix + name;
        if (path === "tmp" || isVault(path) || !isCovered(path)) continue;
        if (kind === "directory") prefixes.push(`${path}/`);
        if (kind === "directory" || size > LIMITS.fileBytes) {
          tree.set(path, kind === "directory" ? { kind } : UNKEPT);
          continue;
        }
        expectWithinLimits("scratchpad", tree.size, (total += size));
        const stamp = `${size} ${modifiedAt} ${path}`;
        let hash = known.get(stamp);
        if (hash === undefined || contents?.has(hash) === false) {
          const bytes = await this.files.read(`${folder}/${path}`);
          hash = await digestOf(bytes);
          if (contents?.has(hash) === false) await contents.put(hash, bytes);
        }
        if (modifiedAt < Date.now() - SETTLED_MS) hashes.set(stamp, hash);
        tree.set(path, { kind, hash, size, mode: mode & 0o777 });
      }
    }
    this.#last = { folder, hashes };
    return tree;
  }
}
