// What the handlers of the runner's methods share.
import { concat } from "../../relay/link/bytes.ts";
import type { Exchange } from "../../relay/link/peer.ts";
import type { Right } from "../../relay/link/terms.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import {
  MAX_TRANSFER_BYTES,
  type RunnerInput,
  type RunnerMethod,
  type RunnerOutput,
} from "../../worker/protocol/runner.ts";
import type { Bounds, SharedFiles } from "../node/confinement/shared-files.ts";

/** Far more than can be on their way at once. */
const REMEMBERED_CHANGES = 4096;

/** A paired device, across all of its connections. */
export interface Caller {
  id: string;
  bounds: Bounds;
  files: SharedFiles;
  /** Does `work` unless it has been done under this id, and gives the first outcome. */
  once<Value>(id: string, work: () => Promise<Value>): Promise<Value>;
}

type Answer<Value> = [Value] extends [undefined] ? Promise<void> : Promise<Value>;

/** The handlers of the methods whose names start with `Group`. */
export type Methods<Group extends string> = {
  [Name in RunnerMethod & `${Group}.${string}`]: (
    input: RunnerInput<Name>,
    exchange: Exchange,
    rights: Right[],
  ) => Answer<RunnerOutput<Name>>;
};

export function rememberOutcomes(): Caller["once"] {
  const outcomes = new Map<string, Promise<unknown>>();
  return <Value>(id: string, work: () => Promise<Value>) => {
    const outcome = outcomes.get(id) ?? work();
    outcomes.set(id, outcome);
    const [oldest] = outcomes.keys();
    if (oldest !== undefined && outcomes.size > REMEMBERED_CHANGES) outcomes.delete(oldest);
    return outcome as Promise<Value>;
  };
}

export function tooLarge(): FloeError {
  const limit = `${MAX_TRANSFER_BYTES >> 20} MiB`;
  return new FloeError("too_large", `At most ${limit} can be sent to or from a runner at once.`);
}

export async function readBody(exchange: Exchange): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  await exchange.read((chunk) => {
    if ((length += chunk.length) > MAX_TRANSFER_BYTES) throw tooLarge();
    chunks.push(chunk);
  });
  return concat(chunks);
}
