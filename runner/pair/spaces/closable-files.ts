import type { Files } from "../../../worker/index.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";

/**
 * Once `close` has resolved, nothing more is written. An engine winds down at its own pace, and a
 * late write of its would undo what the next engine has stored.
 */
export function closable(files: Files): Files & { close(): Promise<void> } {
  const underWay = new Set<Promise<void>>();
  let isClosed = false;

  function guarded<Args extends unknown[]>(change: (...args: Args) => Promise<void>) {
    return async (...args: Args): Promise<void> => {
      if (isClosed) throw new FloeError("runner_unreachable", "The runner is stopping.");
      const done = change(...args);
      underWay.add(done);
      await done.finally(() => underWay.delete(done));
    };
  }

  return {
    stat: (path) => files.stat(path),
    read: (path) => files.read(path),
    list: (path) => files.list(path),
    write: guarded(files.write.bind(files)),
    makeDirectory: guarded(files.makeDirectory.bind(files)),
    remove: guarded(files.remove.bind(files)),
    move: guarded(files.move.bind(files)),
    setAttributes: guarded(files.setAttributes.bind(files)),
    async close() {
      isClosed = true;
      await Promise.allSettled(underWay);
    },
  };
}
