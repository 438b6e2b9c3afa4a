import type { Runtime } from "../../../ports.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { isWithin, resolvePath } from "../../../protocol/paths.ts";

/** The keys under which the file operations name paths. */
export interface NamesPaths {
  place?: { within?: string };
  path?: string;
  to?: string;
  paths?: string[];
  entries?: { path: string }[];
}

/** A runtime's files may reach a whole disk. Another device gets the session's own, links resolved. */
export async function confine(runtime: Runtime, input: NamesPaths): Promise<void> {
  // Such a place confines itself.
  if (input.place?.within) return;
  const { workspace, scratchpad } = runtime.ground;
  const real = async (path: string): Promise<string> => (await runtime.realPath?.(path)) ?? path;
  const folders = await Promise.all([workspace, scratchpad].map(real));
  const { path, to, paths = [], entries = [] } = input;
  for (const named of [path, to, ...paths, ...entries.map((entry) => entry.path)]) {
    if (named === undefined) continue;
    const target = await real(resolvePath(workspace, named));
    if (folders.some((folder) => isWithin(target, folder))) continue;
    throw new FloeError(
      "EACCES",
      `${named} is outside the conversation's workspace, and opens only on the device that it runs on.`,
    );
  }
}
