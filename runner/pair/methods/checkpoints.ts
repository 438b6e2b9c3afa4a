import type { Checkpoints } from "../../../worker/protocol/checkpoints.ts";
import { createDiskCheckpoints } from "../../node/checkpoints/store.ts";
import type { Caller, Methods } from "../caller.ts";

const DESERTION_CHECK_MS = 5000;

interface Place {
  session: string;
  workspace: string;
}

/** Each session's checkpoints of its workspace. They lie in the data root, and never touch git. */
export class Histories {
  readonly #open = new Map<string, Checkpoints>();
  readonly #watches = new Map<Checkpoints, NodeJS.Timeout>();

  constructor(
    private readonly caller: Caller,
    /** Whether the device is away and the session has no command in the foreground. */
    private readonly isDeserted: (session: string) => boolean,
  ) {}

  async of({ session, workspace: given }: Place): Promise<Checkpoints> {
    const { files, bounds, id } = this.caller;
    const workspace = await files.resolve(given);
    const key = `${session} ${workspace}`;
    // The store names a session after its scratchpad.
    const ground = { workspace, scratchpad: `${id}-${session}` };
    const checkpoints = this.#open.get(key) ?? createDiskCheckpoints(bounds.dataRoot, ground);
    this.#open.set(key, checkpoints);
    return checkpoints;
  }

  /** A tab that dies at work leaves its mark, and the person's later edits would count as its own. */
  async setWorking(place: Place, working: boolean): Promise<void> {
    const checkpoints = await this.of(place);
    const watch = (): void => {
      if (this.isDeserted(place.session)) this.setWorking(place, false).catch(() => {});
    };
    clearInterval(this.#watches.get(checkpoints));
    this.#watches.delete(checkpoints);
    if (working) this.#watches.set(checkpoints, setInterval(watch, DESERTION_CHECK_MS).unref());
    await checkpoints.setWorking(working);
  }

  async release(place: Place): Promise<void> {
    await this.setWorking(place, false).catch(() => {});
    const released = await this.of(place);
    // It holds a listing of the whole folder.
    for (const [key, one] of this.#open) if (one === released) this.#open.delete(key);
    await released.release();
  }
}

export function checkpointMethods(caller: Caller, histories: Histories): Methods<"checkpoint"> {
  return {
    "checkpoint.take": async (place) => (await histories.of(place)).take(),
    "checkpoint.setWorking": (input) => histories.setWorking(input, input.working),
    "checkpoint.revisions": async (input) =>
      (await histories.of(input)).revisions(input.from, input.to),
    "checkpoint.list": async (input) => (await histories.of(input)).list(input.checkpoint),
    "checkpoint.read": async (input, exchange) =>
      exchange.send(await (await histories.of(input)).read(input.hash)),
    "checkpoint.restore": (input) =>
      caller.once(input.once, async () => (await histories.of(input)).restore(input.changes)),
  };
}
