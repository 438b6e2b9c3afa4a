import { HEADLESS_FEATURES, startEngine } from "../../worker/index.ts";
import type { Client } from "../../worker/protocol/client/index.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import { DEFAULT_AGENT, DEFAULT_PROJECT } from "../../worker/protocol/summary.ts";
import { dataRoot } from "./data-root.ts";
import { type MachineOptions, namingRealFiles, openMachine, type Place } from "./machine.ts";
import { type ClosableStore, DiskTraceStore } from "./traces/store.ts";

export { type Parts, type Place, realWorkspace } from "./machine.ts";

export interface LocalEngine {
  client: Client;
  /** Gives up the sessions' locks and ends their commands. */
  close(): Promise<void>;
  /** Set where the engine is another process's. It aborts, with the reason, if that goes away. */
  lost?: AbortSignal;
}

export function placeOf(asked: Partial<Place>): Place {
  const { projectId = DEFAULT_PROJECT, agentId = DEFAULT_AGENT } = asked;
  for (const id of [projectId, agentId]) {
    if (/^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u.test(id)) continue;
    const rule = "An id holds up to 64 letters, digits, _, - and dots";
    throw new FloeError("bad_input", `${rule}, so "${id}" cannot be one.`);
  }
  return { root: dataRoot(asked.root), projectId, agentId };
}

/** The engine on this machine. It knows only the sessions in `store`, and starts none by itself. */
export async function startLocalEngine(
  place: Place,
  options: MachineOptions = {},
  store: ClosableStore = new DiskTraceStore(place.root),
): Promise<LocalEngine> {
  const machine = await openMachine(place, options);
  const client = await startEngine({
    ...machine.ports,
    store,
    featureList: [...HEADLESS_FEATURES, machine.feature],
    leavesOpenTasks: true,
  });
  return {
    client: namingRealFiles(client, place.root),
    async close() {
      store.close();
      await machine.endCommands();
    },
  };
}

/** An engine for one piece of work. */
export async function withLocalEngine<Value>(
  place: Place,
  work: (client: Client) => Promise<Value>,
  options?: MachineOptions,
  store?: ClosableStore,
): Promise<Value> {
  const engine = await startLocalEngine(place, options, store);
  try {
    return await work(engine.client);
  } finally {
    await engine.close();
  }
}
