import type { Files } from "../../ports.ts";
import { FloeError } from "../../protocol/failure.ts";
import { MAX_TRANSFER_BYTES } from "../../protocol/runner.ts";
import type { CheckedOutGround } from "./checked-out-ground.ts";
import type { Connection } from "./connection.ts";

/** The runner's files. Those of the checkout are brought up to date around each use. */
export function remoteFiles(
  connection: Connection,
  checkout: CheckedOutGround,
  patienceNow: () => AbortSignal | undefined,
): Files {
  const isCheckedOut = (path: string): boolean => checkout.holds(path);

  async function look<Value>(
    path: string,
    work: (patience?: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const patience = patienceNow();
    if (isCheckedOut(path)) await checkout.sync(patience);
    return work(patience);
  }

  async function change(
    paths: string[],
    work: (once: string, patience?: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const patience = patienceNow();
    const syncs = paths.some(isCheckedOut);
    if (syncs) await checkout.sync(patience);
    await work(crypto.randomUUID(), patience);
    if (syncs) await checkout.sync(patience);
  }

  return {
    stat: (path) => look(path, (patience) => connection.call("file.stat", { path }, { patience })),
    list: (path) => look(path, (patience) => connection.call("file.list", { path }, { patience })),
    read: (path) => look(path, (patience) => connection.download("file.read", { path }, patience)),

    write: (path, body, { mode } = {}) =>
      change([path], (once, patience) => {
        if (body.length > MAX_TRANSFER_BYTES) {
          throw new FloeError("too_large", `${path}: over ${MAX_TRANSFER_BYTES >> 20} MiB`);
        }
        return connection.call("file.write", { once, path, mode }, { patience, body });
      }),
    makeDirectory: (path) =>
      change([path], (once, patience) =>
        connection.call("file.makeDirectory", { once, path }, { patience }),
      ),
    remove: (path) =>
      change([path], (once, patience) =>
        connection.call("file.remove", { once, path }, { patience }),
      ),
    move: (path, to) =>
      change([path, to], (once, patience) =>
        connection.call("file.move", { once, path, to }, { patience }),
      ),
    setAttributes: (path, attributes) =>
      change([path], (once, patience) =>
        connection.call("file.setAttributes", { once, path, ...attributes }, { patience }),
      ),
  };
}
