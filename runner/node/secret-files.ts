import type { Files } from "../../worker/index.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import { realPath } from "./real-path.ts";

/** In any case of letters, since a disk may ignore it. */
const SECRET_FILE = /\/\.(vault|project_config)\.toml$/i;

/** Closes vaults and the files that hold model keys to an agent's file tools. Paths are real. */
export function withoutSecretFiles(files: Files): Files {
  async function unlessSecret<Value>(paths: string[], work: () => Promise<Value>): Promise<Value> {
    for (const path of paths) {
      const real = await realPath(path);
      if (SECRET_FILE.test(path) || SECRET_FILE.test(real)) {
        throw new FloeError("EACCES", `${path}: Permission denied (secrets are closed to tools)`);
      }
    }
    return work();
  }

  return {
    ...files,
    read: (path) => unlessSecret([path], () => files.read(path)),
    write: (path, bytes, options) => unlessSecret([path], () => files.write(path, bytes, options)),
    remove: (path) => unlessSecret([path], () => files.remove(path)),
    move: (from, to) => unlessSecret([from, to], () => files.move(from, to)),
    setAttributes: (path, changes) =>
      unlessSecret([path], () => files.setAttributes(path, changes)),
  };
}
