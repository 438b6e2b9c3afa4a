// The data root as the engine reads it beside confined agents. Such an agent cannot follow a link
// to a rubric or a key, but it can make one, and the engine must not follow that for it.
import { join } from "node:path";
import type { Files } from "../../../worker/index.ts";
import { fileError } from "../../../worker/protocol/file-error.ts";
import { childPath, isWithin, resolvePath } from "../../../worker/protocol/paths.ts";
import { createDiskFiles } from "../files.ts";
import { resolveLinks } from "../real-path.ts";

/** A folder that a confined agent can write to. */
const WRITABLE =
  /^\/[^/]+\/(workspaces|agents\/[^/]+\/(workspaces|scratchpad|frozen\/[^/]+))\/[^/]+/;
/** So is this one, unless the agents work on frozen copies. */
const AGENT_STATE = /^\/[^/]+\/agents\/[^/]+\/agent_state(?=\/)/;
/** Readable within the confinement too. A Python environment links to its interpreter there. */
const PROGRAMS = ["/usr"];

/** A link that leads out of its writable folder is as if it were not there. */
export function createConfinedRoot(root: string, { agentsAreFrozen = false } = {}): Files {
  const disk = createDiskFiles(root);

  async function isInBounds(given: string, alsoOpen: string[]): Promise<boolean> {
    const path = resolvePath("/", given);
    const folder = (WRITABLE.exec(path) ?? (agentsAreFrozen ? null : AGENT_STATE.exec(path)))?.[0];
    if (!folder) return true;
    const real = await resolveLinks(join(root, path)).catch(() => "/");
    const open = [await resolveLinks(join(root, folder)), ...alsoOpen];
    return open.some((one) => isWithin(real, one));
  }

  async function allowed(path: string, alsoOpen: string[] = []): Promise<string> {
    if (await isInBounds(path, alsoOpen)) return path;
    throw fileError("EACCES", path);
  }

  return {
    ...disk,
    stat: async (path) => ((await isInBounds(path, PROGRAMS)) ? disk.stat(path) : undefined),
    read: async (path) => disk.read(await allowed(path, PROGRAMS)),
    write: async (path, bytes, options) => disk.write(await allowed(path), bytes, options),
    makeDirectory: async (path) => disk.makeDirectory(await allowed(path)),
    async list(path) {
      const children = await disk.list(await allowed(path, PROGRAMS));
      const shown = await Promise.all(
        children.map(({ name }) => isInBounds(childPath(path, name), PROGRAMS)),
      );
      return children.filter((_, at) => shown[at]);
    },
  };
}
