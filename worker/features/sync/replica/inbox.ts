import { ZodError } from "zod";
import type { Files } from "../../../ports.ts";
import type { Member } from "../../../protocol/client/sync.ts";
import { attempt, type Failure, FloeError, toFailure } from "../../../protocol/failure.ts";
import { nameOf } from "../../../protocol/paths.ts";
import { SYNC_STATE } from "../../../state/layout.ts";
import type { Collection, Outcome } from "../collection.ts";
import { type Parcel, unpack } from "../log/batch.ts";
import type { Roster } from "../roster/roster.ts";
import { pathsIn } from "../stored.ts";

const FOLDER = `${SYNC_STATE}/waiting`;
const MAX_WAITING = 50_000;
const NUMBER_DIGITS = 10;

const UNKNOWN: Failure = {
  code: "newer",
  message: "Another device sent data that this version of Floe does not know. Update this one.",
};

/**
 * Hands items to their collections. One that cannot be applied yet waits in a file, named by its
 * turn and its signer, so that it holds up neither its log nor what it is waiting for.
 */
export class Inbox {
  /** Why an item could not be applied, by the name of its collection. */
  readonly #unapplied = new Map<string, Failure>();
  /** Those that have yet to catch up with what was applied, and why, if they have tried. */
  readonly #behind = new Map<Collection, Failure | undefined>();
  #waiting: string[] = [];
  #next = 0;
  #mayFit = true;

  constructor(
    private readonly files: Files,
    private readonly collections: Map<string, Collection>,
    private readonly signal: AbortSignal,
  ) {}

  get problems(): Failure[] {
    return [...this.#unapplied.values(), ...this.#behind.values()].filter(
      (one) => one !== undefined,
    );
  }

  async load(): Promise<void> {
    this.#waiting = await pathsIn(this.files, FOLDER);
    this.#next = 1 + (Number.parseInt(nameOf(this.#waiting.at(-1) ?? "/0")) || 0);
  }

  /** Says whether the item counts as held. */
  async deliver(parcel: Parcel, signer: Member): Promise<boolean> {
    const outcome = await this.#apply(parcel, signer);
    if (outcome !== "later") return outcome === "applied";
    if (this.#waiting.length >= MAX_WAITING) {
      throw new FloeError("backlog", "Too much is waiting for data that no device has sent yet.");
    }
    const turn = String(this.#next++).padStart(NUMBER_DIGITS, "0");
    const path = `${FOLDER}/${turn}.${signer.signingKey}`;
    await this.files.write(path, parcel.packed.slice());
    this.#waiting.push(path);
    return true;
  }

  /** Something has changed that a waiting item may have needed. */
  nudge(): void {
    this.#mayFit = true;
  }

  /** Tries the waiting items until none fits, and tells the collections that all has been read. */
  async settle(roster: Roster, onRefused: (parcel: Parcel, signer: Member) => void): Promise<void> {
    while (this.#mayFit) {
      this.#mayFit = false;
      this.#unapplied.clear();
      const done = new Set<string>();
      try {
        for (const path of this.#waiting) {
          const [parcel] = await this.#read(path);
          const signer = roster.known.get(path.slice(path.lastIndexOf(".") + 1));
          if (parcel && signer) {
            const outcome = await this.#apply(parcel, signer);
            if (outcome === "later") continue;
            if (outcome === "refused") onRefused(parcel, signer);
          }
          await this.files.remove(path);
          done.add(path);
        }
      } finally {
        this.#waiting = this.#waiting.filter((path) => !done.has(path));
      }
    }
    for (const collection of this.#behind.keys()) {
      const done = await attempt(() => collection.caughtUp?.());
      if (done.ok) this.#behind.delete(collection);
      else this.#behind.set(collection, done.error);
    }
  }

  async #read(path: string): Promise<Parcel[]> {
    const bytes = new Uint8Array(await this.files.read(path));
    try {
      return unpack(bytes);
    } catch {
      return [];
    }
  }

  async #apply({ collection: name, item }: Parcel, signer: Member): Promise<Outcome> {
    this.signal.throwIfAborted();
    const collection = this.collections.get(name);
    try {
      if (!collection) throw new FloeError(UNKNOWN.code, UNKNOWN.message);
      const outcome = await collection.apply(item, signer);
      if (outcome === "applied") {
        this.#behind.set(collection, undefined);
        this.#mayFit = true;
      }
      return outcome;
    } catch (thrown) {
      if (thrown instanceof ZodError) return "refused";
      this.#unapplied.set(name, toFailure(thrown));
      return "later";
    }
  }
}
