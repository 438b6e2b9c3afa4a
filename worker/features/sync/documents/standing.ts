// What the heads of all documents come to, taken together.
import { foldersAbove } from "../../../protocol/checkpoints.ts";
import type { Entry } from "./ledger.ts";
import { addressOf } from "./paths.ts";
import { NOTHING, type Revision, rivalsAmong, type Standpoint, standpointOf } from "./revision.ts";

export interface Standing {
  entry: Entry;
  rivals: Revision[];
  /** Another device has a folder at this path. The file waits in the list of conflicts. */
  isDisplaced: boolean;
  /** What this device's copy should be. */
  wanted: Standpoint;
}

export function rivalsOf({ path, heads }: Entry): Revision[] {
  const address = addressOf(path);
  // A knowledge document is named after its passages, so two differ only in when they were added.
  const areAlike = address?.kind === "file" && address.area === "knowledge";
  return rivalsAmong(heads).slice(0, areAlike ? 1 : undefined);
}

export function standingsOf(entries: Entry[]): Standing[] {
  const all = entries.map((entry) => ({ entry, rivals: rivalsOf(entry) }));
  const live = all.filter(({ rivals }) => rivals.length > 0);
  const folders = new Set(live.flatMap(({ entry }) => foldersAbove(entry.path)));
  return all.map(({ entry, rivals }) => {
    const isDisplaced = rivals.length > 0 && folders.has(entry.path);
    const wanted = isDisplaced ? NOTHING : standpointOf(entry.heads, rivals);
    return { entry, rivals, isDisplaced, wanted };
  });
}

export function isConflict({ rivals, isDisplaced }: Standing): boolean {
  return isDisplaced || rivals.length > 1;
}

/** The paths that a disk which ignores case and accents' spelling would take for an earlier one. */
export function lookAlikes(standings: Standing[]): Set<string> {
  const paths = standings.filter(({ wanted }) => wanted.content).map(({ entry }) => entry.path);
  const first = new Map<string, string>();
  const folded = (path: string): string => path.normalize().toLowerCase();
  for (const path of paths.sort().reverse()) first.set(folded(path), path);
  return new Set(paths.filter((path) => first.get(folded(path)) !== path));
}
