import type { FeatureHost } from "../../../feature.ts";
import type { Sync } from "../part.ts";
import type { Keeper } from "./keeper.ts";

export const COLLECTION = "sessions";

interface State {
  keeper?: Promise<Keeper>;
  /** The sessions that sync itself is removing, which is no deletion by the person. */
  dropping: Set<string>;
}

const states = new WeakMap<FeatureHost, State>();

export function stateOf(host: FeatureHost): State {
  const state = states.get(host) ?? { dropping: new Set<string>() };
  states.set(host, state);
  return state;
}

/** Loads the code and the shelf, on first use. */
export function keeperOf(sync: Sync, host: FeatureHost): Promise<Keeper> {
  const state = stateOf(host);
  async function open(): Promise<Keeper> {
    const [{ Keeper }, { Shelf }] = await Promise.all([
      import("./keeper.ts"),
      import("./shelf.ts"),
    ]);
    const device = await sync.deviceId();
    if (sync.space) await host.sessions.homes.identify(device);
    return new Keeper(await Shelf.open(host, device, state.dropping), sync);
  }
  return (state.keeper ??= open().catch((thrown: unknown) => {
    state.keeper = undefined;
    throw thrown;
  }));
}
