import {
  bytesIn,
  type Heads,
  MailboxError,
  MAX_BATCH_ENTRIES,
  pack,
  unpack,
} from "../../link/mailbox-wire.ts";
import { DAY_MS, type Limits } from "../limits.ts";
import {
  costOf,
  loadIndex,
  type Log,
  logOf,
  prefixOf,
  saveIndex,
  type SpaceIndex,
  usedBy,
  withEntries,
  without,
} from "./space-index.ts";
import type { Store } from "./store.ts";

/** A page ends with the batch that reaches either. */
const PAGE_BYTES = 384 * 1024;
const PAGE_ENTRIES = 256;
/** How many times a change is tried while other relays keep changing the same space. */
const MAX_TRIES = 100;

export interface Append {
  log: string;
  at: number;
  entries: Uint8Array[];
  /** Called before a space is first stored. It throws to refuse. */
  onNewSpace(): void;
}

/** The rules of the mailbox, on any store. */
export class Spaces {
  /** As last measured, and what this relay has added since. */
  totalBytes = 0;
  onChange = (_space: string): void => {};
  readonly #turns = new Map<string, Promise<unknown>>();
  #isClosing = false;

  constructor(
    readonly store: Store,
    private readonly limits: Limits,
  ) {}

  async heads(space: string): Promise<Heads> {
    const index = await loadIndex(this.store, space);
    const logs = index.logs.map(({ id, length, bytes }) => ({ id, length, bytes }));
    return { logs, used: usedBy(index), quota: this.limits.spaceBytes };
  }

  append(space: string, append: Append): Promise<void> {
    const { at, entries } = append;
    return this.#change(space, async (index) => {
      const log = logOf(index, append.log);
      if (at > log.length && (await this.#catchUp(index, log))) return false;
      const fresh = entries.slice(log.length - at);
      if (at > log.length || !(await this.#holds(space, log, at, entries))) {
        throw new MailboxError("conflict", `The log has ${log.length} entries, and not these.`);
      }
      if (fresh.length === 0) return true;
      await this.#makeSureOfRoom(index, log, costOf(fresh));
      if (index.revision === 0) append.onNewSpace();
      const batch = pack(fresh);
      // Another batch may hold the place, from a relay that is about to index it or died first.
      const held = await this.store.put(`${prefixOf(space, log)}.${log.length}`, batch);
      if (!(await saveIndex(this.store, withEntries(index, log, unpack(held))))) return false;
      this.totalBytes += held.length;
      this.onChange(space);
      return Buffer.compare(held, batch) === 0;
    });
  }

  async read(space: string, id: string, from: number): Promise<Uint8Array[]> {
    const log = logOf(await loadIndex(this.store, space), id);
    const page = await this.#page(space, log, from);
    // The store has lost part of this log. Without it, its writer sees that it must start again.
    if (page.length === 0 && from < log.length) await this.drop(space, id, log.generation);
    return page;
  }

  drop(space: string, id: string, generation?: number): Promise<void> {
    return this.#change(space, async (index) => {
      const log = logOf(index, id);
      if (log.length === 0 || log.generation !== (generation ?? log.generation)) return true;
      if (!(await saveIndex(this.store, without(index, log)))) return false;
      this.onChange(space);
      await this.store.erase(prefixOf(space, log));
      await this.measure();
      return true;
    });
  }

  /** Notes that a space is in use, though nobody may write to it. */
  touch(space: string): Promise<void> {
    const staleMs = Math.min(DAY_MS, this.limits.retentionMs / 4);
    return this.#change(space, async (index) => {
      return Date.now() - index.usedAt < staleMs || saveIndex(this.store, index);
    });
  }

  /** Erases the spaces that nobody has used for too long. */
  async expire(): Promise<void> {
    for (const space of await this.store.spaces()) {
      if (this.#isClosing) return;
      await this.#change(space, async ({ usedAt }) => {
        if (Date.now() - usedAt < this.limits.retentionMs) return true;
        await this.store.erase(space);
        await this.store.forget(space);
        this.onChange(space);
        return true;
      });
    }
  }

  async measure(): Promise<void> {
    this.totalBytes = await this.store.size();
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    await Promise.all(this.#turns.values());
    await this.store.close();
  }

  /** Runs `attempt` on the current index until it says that it is done, one change to a space at a time. */
  #change(space: string, attempt: (index: SpaceIndex) => Promise<boolean>): Promise<void> {
    const change = (this.#turns.get(space) ?? Promise.resolve()).then(async () => {
      for (let tries = 0; tries < MAX_TRIES; tries++) {
        if (await attempt(await loadIndex(this.store, space))) return;
      }
      throw new Error("A space is changing too fast to be written to.");
    });
    const release = (): unknown => this.#turns.get(space) === turn && this.#turns.delete(space);
    const turn: Promise<unknown> = change.then(release, release);
    this.#turns.set(space, turn);
    return change;
  }

  /**
   * Indexes the batch after a log's end, if there is one. A replicated nats-server 2.9 can accept
   * two swaps of one revision, and the second then leaves out what the first added.
   */
  async #catchUp(index: SpaceIndex, log: Log): Promise<boolean> {
    const batch = await this.store.batch(`${prefixOf(index.space, log)}.${log.length}`);
    if (!batch) return false;
    if (await saveIndex(this.store, withEntries(index, log, unpack(batch))))
      this.onChange(index.space);
    return true;
  }

  async #makeSureOfRoom(index: SpaceIndex, log: Log, cost: number): Promise<void> {
    const { spaceBytes, logsPerSpace, totalBytes } = this.limits;
    if (log.length === 0 && index.logs.length >= logsPerSpace) {
      throw new MailboxError("full", `A space holds at most ${logsPerSpace} logs.`);
    }
    if (usedBy(index) + cost > spaceBytes) throw new MailboxError("full", "The space is full.");
    if (this.totalBytes + cost <= totalBytes) return;
    await this.measure();
    if (this.totalBytes + cost > totalBytes) throw new MailboxError("full", "The relay is full.");
  }

  /** Whether as many of these entries as the log reaches are in it. */
  async #holds(space: string, log: Log, at: number, entries: Uint8Array[]): Promise<boolean> {
    let page: Uint8Array[] = [];
    for (const [offset, entry] of entries.slice(0, log.length - at).entries()) {
      if (page.length === 0) page = await this.#page(space, log, at + offset);
      const held = page.shift();
      if (!held || Buffer.compare(held, entry) !== 0) return false;
    }
    return true;
  }

  async #page(space: string, log: Log, from: number): Promise<Uint8Array[]> {
    const page: Uint8Array[] = [];
    const most = Math.min(PAGE_ENTRIES, log.length - from);
    while (page.length < most && bytesIn(page) < PAGE_BYTES) {
      const entries = await this.#restOfBatch(prefixOf(space, log), from + page.length);
      if (entries.length === 0) break;
      page.push(...entries);
    }
    return page;
  }

  /** Heads and pages end where batches do, so the first key tried is nearly always the one. */
  async #restOfBatch(prefix: string, from: number): Promise<Uint8Array[]> {
    for (let back = 0; back <= from && back < MAX_BATCH_ENTRIES; back++) {
      const batch = await this.store.batch(`${prefix}.${from - back}`);
      if (batch) return unpack(batch).slice(back);
    }
    return [];
  }
}
