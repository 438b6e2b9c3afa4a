import { z } from "zod";
import type { Mailbox } from "../../../../relay/link/mailbox.ts";
import type { Files } from "../../../ports.ts";
import { SYNC_STATE } from "../../../state/layout.ts";
import type { Tip } from "../log/entry.ts";
import { cursorSchema, Log } from "../log/log.ts";
import { pathsIn, readJson, writeJson } from "../stored.ts";

const FOLDER = `${SYNC_STATE}/logs`;
const pathOf = (id: string): string => `${FOLDER}/${id}.json`;
const SYNCED_AT = `${SYNC_STATE}/synced-at.json`;
/** A cursor is written whole, so a large one is written less often. */
const PAUSE_MS_PER_KEY = 5;
const MINUTE_MS = 60_000;

/**
 * The mailbox's logs, and how far each has been read. Applying is idempotent, so a cursor may lag
 * or be lost: that only means reading again.
 */
export class Logs {
  /** When a round last came to its end. */
  syncedAt?: number;

  readonly #logs = new Map<string, Log>();
  readonly #saved = new WeakMap<Log, { tip: Tip; at: number }>();

  constructor(
    private readonly files: Files,
    private readonly mailbox: Mailbox,
  ) {}

  get all(): Log[] {
    return [...this.#logs.values()];
  }

  async load(): Promise<void> {
    for (const path of await pathsIn(this.files, FOLDER)) {
      const cursor = await readJson(this.files, path, cursorSchema);
      if (cursor) this.#saved.set(this.add(new Log(cursor)), { tip: cursor.tip, at: 0 });
    }
    this.syncedAt = await readJson(this.files, SYNCED_AT, z.number());
  }

  add(log: Log): Log {
    this.#logs.set(log.id, log);
    return log;
  }

  at(id: string): Log {
    return this.#logs.get(id) ?? this.add(new Log({ id }));
  }

  async save(): Promise<void> {
    for (const log of this.all) {
      const { tip, at = 0 } = this.#saved.get(log) ?? {};
      if (tip === log.tip || Date.now() - at < PAUSE_MS_PER_KEY * log.holdings.size) continue;
      const { cursor } = log;
      await writeJson(this.files, pathOf(log.id), cursor);
      this.#saved.set(log, { tip: cursor.tip, at: Date.now() });
    }
  }

  /** It is shown to the minute, and so stored no more often. */
  async markSynced(): Promise<void> {
    const [before = 0, now] = [this.syncedAt, Date.now()];
    this.syncedAt = now;
    if (Math.floor(before / MINUTE_MS) === Math.floor(now / MINUTE_MS)) return;
    await writeJson(this.files, SYNCED_AT, now);
  }

  async forget({ id }: Log): Promise<void> {
    this.#logs.delete(id);
    await this.files.remove(pathOf(id));
  }

  async drop(log: Log): Promise<void> {
    await this.mailbox.drop(log.id);
    await this.forget(log);
  }
}
