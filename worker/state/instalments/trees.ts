import {
  type Change,
  foldersAbove,
  isSameVersion,
  type Version,
} from "../../protocol/checkpoints.ts";

/** What turns one tree into the other, a folder ahead of what it holds. */
export function changesBetween<Kind extends Version>(
  old: ReadonlyMap<string, Version>,
  next: ReadonlyMap<string, Kind>,
): (Pick<Change, "path" | "before"> & { after?: Kind })[] {
  return [...new Set([...old.keys(), ...next.keys()])]
    .filter((path) => !isSameVersion(old.get(path), next.get(path)))
    .sort()
    .map((path) => ({ path, before: old.get(path), after: next.get(path) }));
}

/** Whether the tree says nothing of the path, since it or a folder above it was left out. */
export function isLeftOut(tree: ReadonlyMap<string, Version>, path: string): boolean {
  return [...foldersAbove(path), path].some((one) => tree.get(one)?.kind === "unkept");
}
