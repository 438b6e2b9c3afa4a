import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { attempt, type Failure, FloeError } from "../../../worker/protocol/failure.ts";
import type { Machine } from "../methods/index.ts";
import type { WorkNews } from "./news.ts";
import type { Resident } from "./resident.ts";

/** Each costs an engine, and a copy of its data. */
const MAX_SPACES = 8;

/** The spaces that a runner has joined. Their engines start and end with it. */
export class Spaces {
  readonly #residents = new Map<string, Promise<Resident>>();
  readonly #machine: Machine;
  #isClosed = false;

  constructor(
    machine: Omit<Machine, "isConnected" | "spaces">,
    private readonly secretKey: Uint8Array,
    private readonly report: WorkNews,
  ) {
    // An engine here is never away, as a tab can be.
    this.#machine = { ...machine, spaces: this, isConnected: () => true };
    machine.devices.onChange(() => {
      for (const resident of this.#residents.values()) {
        resident.then((one) => one.evictRevoked()).catch(() => {});
      }
    });
  }

  /** A space that cannot start keeps neither the others nor the runner from working. */
  async startAll(): Promise<Failure[]> {
    const entries = await readdir(this.#machine.home.spaces, { withFileTypes: true });
    const ids = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
    const results = await Promise.all(ids.map((id) => attempt(() => this.join(id))));
    return results.flatMap((result) => (result.ok ? [] : [result.error]));
  }

  join(id: string): Promise<Resident> {
    const known = this.#residents.get(id);
    if (known) return known;
    if (this.#isClosed) throw new FloeError("runner_unreachable", "The runner is stopping.");
    if (this.#residents.size >= MAX_SPACES) {
      const advice = `Stop it, and remove a folder from ${this.#machine.home.spaces}.`;
      throw new FloeError("busy", `The runner is in ${MAX_SPACES} spaces already. ${advice}`);
    }
    const lodging = { machine: this.#machine, secretKey: this.secretKey, report: this.report };
    const folder = join(this.#machine.home.spaces, id);
    const started = import("./resident.ts").then(({ Resident }) => Resident.start(folder, lodging));
    this.#residents.set(id, started);
    started.catch(() => this.#residents.delete(id));
    return started;
  }

  get(id: string): Promise<Resident> {
    const known = this.#residents.get(id);
    if (known) return known;
    throw new FloeError("no_space", "The runner has not joined these devices. Try again.");
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const all = [...this.#residents.values()];
    this.#residents.clear();
    await Promise.allSettled(all.map(async (resident) => (await resident).close()));
  }
}
