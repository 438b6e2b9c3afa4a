import type { Mailbox } from "../../../../relay/link/mailbox.ts";
import type { Files } from "../../../ports.ts";
import { SYNC_STATE } from "../../../state/layout.ts";
import type { Tip } from "../log/entry.ts";
import { cursorSchema, Log } from "../log/log.ts";
import { pathsIn, readJson, writeJson } from "../stored.ts";

const FOLDER = `${SYNC_STATE}/logs`;
const pathOf = (id: string): string => `${FOLDER}/${id}.json`;

/**
 * The mailbox's logs, and how far each has been read. Applying is idempotent, so a cursor may lag
 * or be lost: that only means reading again.
 */
export class Logs {
  readonly #logs = new Map<string, Log>();
  readonly #saved = new WeakMap<Log, Tip>();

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
      if (cursor) this.#saved.set(this.add(new Log(cursor)), cursor.tip);
    }
  }

  add(log: Log): Log {
    this.#logs.set(log.id, log);
    return log;
  }

  at(id: string): Log {
    return this.#logs.get(id) ?? this.add(new Log({ id }));
  }

  async save(): Promise<void> {
    for (const log of this.all.filter((one) => this.#saved.get(one) !== one.tip)) {
      const { cursor } = log;
      await writeJson(this.files, pathOf(log.id), cursor);
      this.#saved.set(log, cursor.tip);
    }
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
