// Finds the documents that may have changed, without reading them.
import type { FileInfo, Files } from "../../../ports.ts";
import { projectConfigPath } from "../../../state/layout.ts";
import type { Ledger } from "./ledger.ts";
import { listCopies, settingsOf } from "./places/index.ts";

/** A file can change again without its time doing so, until that time is this long past. */
const COARSEST_TIME_MS = 2500;

/** Each path, with the stamp under which it need not be looked at again. */
export type Suspects = Map<string, string | undefined>;

/** For a start, and for files that cannot be watched. */
export async function suspectsInListing(files: Files, ledger: Ledger): Promise<Suspects> {
  const listedAt = Date.now();
  const stampOf = (info: FileInfo | undefined): string | undefined =>
    info && listedAt - info.modifiedAt > COARSEST_TIME_MS
      ? `${info.size} ${info.mode} ${info.modifiedAt}`
      : undefined;

  const listed = await listCopies(files);
  const suspects: Suspects = new Map();
  for (const { path, base } of ledger.all) {
    if (base?.content && !listed.has(path)) suspects.set(path, undefined);
  }
  for (const [path, info] of listed) {
    const stamp = stampOf(info);
    if (!stamp || stamp !== ledger.get(path).stamp) suspects.set(path, stamp);
  }
  return suspects;
}

/** For the paths that a watcher has told of. */
export async function suspectsAmong(
  files: Files,
  ledger: Ledger,
  paths: string[],
): Promise<Suspects> {
  const lists = paths.map(async (path) => {
    const [, projectId = ""] = path.split("/");
    if (path !== projectConfigPath(projectId)) return [path];
    const known = ledger.all.map((entry) => entry.path).filter((one) => one.startsWith(`${path}/`));
    return [...known, ...(await settingsOf(files, projectId))];
  });
  return new Map((await Promise.all(lists)).flat().map((path) => [path, undefined]));
}
