import type { Files } from "../../../ports.ts";
import { foldersAbove, isStored, type Version } from "../../../protocol/checkpoints.ts";
import { digestOf } from "../../../protocol/digest.ts";
import { conflictPath } from "../../../protocol/paths.ts";
import { readContent, type Tree } from "../../../state/instalments/format.ts";
import { changesBetween, isLeftOut } from "../../../state/instalments/trees.ts";

/**
 * Makes in `folder` the changes that led from `base` to `wanted`. What someone else has changed
 * there since `base` stays, with the arriving file beside it. It gives the paths of those, and
 * can be repeated.
 */
export async function mergeInto(
  files: Files,
  folder: string,
  base: ReadonlyMap<string, Version>,
  wanted: Tree,
): Promise<string[]> {
  const changes = changesBetween(base, wanted).filter(({ path }) => !isLeftOut(wanted, path));

  async function standing(path: string): Promise<string> {
    const info = await files.stat(`${folder}/${path}`);
    if (info?.kind !== "file") return info?.kind ?? "absent";
    return digestOf(await files.read(`${folder}/${path}`));
  }

  async function isReachable(path: string): Promise<boolean> {
    for (const above of foldersAbove(path)) {
      if ((await files.stat(`${folder}/${above}`))?.kind === "file") return false;
    }
    return true;
  }

  for (const { path, before, after } of changes.toReversed()) {
    if (!before || before.kind === after?.kind || (await standing(path)) !== keyOf(before))
      continue;
    const isInUse =
      before.kind === "directory" && (await files.list(`${folder}/${path}`)).length > 0;
    if (!isInUse) await files.remove(`${folder}/${path}`);
  }

  const beside: string[] = [];
  await files.makeDirectory(folder);
  for (const { path, before, after } of changes) {
    if (!after) continue;
    const [found, reachable] = [await standing(path), await isReachable(path)];
    const isFree = reachable && ["absent", keyOf(before), keyOf(after)].includes(found);
    if (after.kind === "directory" && isFree) await files.makeDirectory(`${folder}/${path}`);
    if (after.kind !== "file") continue;
    const target = isFree && found !== "directory" ? path : besidePath(path, after.hash, reachable);
    if (target !== path) beside.push(target);
    const bytes = await readContent(files, after.hash);
    await files.write(`${folder}/${target}`, bytes, { mode: after.mode });
  }
  return beside;
}

/** Disks and browsers give files different modes, so only contents are compared. */
function keyOf(version: Version | undefined): string {
  return isStored(version) ? version.hash : (version?.kind ?? "absent");
}

function besidePath(path: string, hash: string, isReachable: boolean): string {
  return conflictPath(isReachable ? path : path.replaceAll("/", "-"), hash.slice(0, 6));
}
