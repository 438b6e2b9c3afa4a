import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { FloeError } from "../../worker/protocol/failure.ts";

const MAX_LINKS = 40;

/** Where a write to `path` would land, also when the file or its folders do not exist yet. */
export function realPath(path: string): Promise<string> {
  return Promise.resolve(follow(path, MAX_LINKS));
}

/** Each file tool asks several times. These calls are far quicker than a trip to the thread pool. */
function follow(path: string, linksLeft: number): string {
  const existing = existsSync(path) ? orNothing(() => realpathSync.native(path)) : undefined;
  if (existing !== undefined || path === dirname(path)) return existing ?? path;
  const folder = follow(dirname(path), linksLeft);
  const target = linksLeft > 0 && orNothing(() => targetOf(path));
  return target ? follow(resolve(folder, target), linksLeft - 1) : join(folder, basename(path));
}

function targetOf(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isSymbolicLink() ? readlinkSync(path) : undefined;
}

function orNothing(look: () => string | undefined): string | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** `realPath` gives up on a long chain of links, and what it then returns may still lead anywhere. */
export async function resolveLinks(path: string): Promise<string> {
  const real = await realPath(path);
  if (real === path || real === (await realPath(real))) return real;
  throw new FloeError("ELOOP", `${path}: Too many levels of symbolic links`);
}
