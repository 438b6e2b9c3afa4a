import type { Files } from "../../ports.ts";
import { FloeError } from "../../protocol/failure.ts";
import { inGroups } from "../../protocol/in-groups.ts";
import { childPath, isWithin } from "../../protocol/paths.ts";

/** Refuses whatever a link leads to outside `root`, and leaves such links out of listings. */
export async function keptWithin(
  files: Files,
  root: string,
  realPath: (path: string) => Promise<string>,
): Promise<Files> {
  const realRoot = await realPath(root);

  async function staysIn(path: string): Promise<boolean> {
    const real = await realPath(path);
    // After a very long chain, what is left may still be a link.
    return isWithin(real, realRoot) && real === (await realPath(real));
  }

  async function checked(path: string): Promise<string> {
    if (await staysIn(path)) return path;
    throw new FloeError("EACCES", `${path} is a link that leads out of its folder.`);
  }

  return {
    stat: async (path) => files.stat(await checked(path)),
    read: async (path) => files.read(await checked(path)),
    write: async (path, bytes, options) => files.write(await checked(path), bytes, options),
    makeDirectory: async (path) => files.makeDirectory(await checked(path)),
    remove: async (path) => files.remove(await checked(path)),
    move: async (from, to) => files.move(await checked(from), await checked(to)),
    setAttributes: async (path, changes) => files.setAttributes(await checked(path), changes),
    async list(path) {
      const children = await files.list(await checked(path));
      const shown = await inGroups(children, ({ name }) => staysIn(childPath(path, name)));
      return children.filter((_child, index) => shown[index]);
    },
  };
}
