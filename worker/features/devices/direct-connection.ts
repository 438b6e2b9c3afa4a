import type { CallOptions, Handler } from "../../../relay/link/peer.ts";
import { RIGHTS } from "../../../relay/link/terms.ts";
import type { RunnerDescription } from "../../protocol/runner.ts";
import { type Callee, Connection } from "./connection.ts";

/** From an engine to the runner that it lives in. The runner checks each call as it does a tab's. */
export class DirectConnection extends Connection {
  readonly #callee: Callee;

  constructor(handle: Handler, description: RunnerDescription) {
    const rights = [...RIGHTS];
    const nowhere = { id: "", key: "", relay: "", room: "" };
    super({ ...nowhere, name: "The runner", rights, description, deleted: [] }, () => {});
    this.status = { state: "online", rights };
    this.#callee = {
      close() {},
      call: async (method: string, input?: unknown, options?: CallOptions) =>
        await handle(method, input, {
          signal: options?.signal ?? this.closed,
          async read(take) {
            if (options?.body) await take(options.body);
          },
          async send(bytes) {
            // The runner may use its buffer again.
            await options?.onData?.(new Uint8Array(bytes));
          },
        }),
    };
  }

  override persist<Value>(work: (peer: Callee) => Promise<Value>): Promise<Value> {
    return work(this.#callee);
  }
}
