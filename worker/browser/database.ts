import { type IDBPDatabase, type IDBPTransaction, openDB, type StoreNames } from "idb";
import { FloeError } from "../protocol/failure.ts";
import { DATABASE_NAME, MIGRATIONS, type Schema } from "./schema.ts";

type Store = StoreNames<Schema>;
export type Reading = IDBPTransaction<Schema, Store[]>;
export type Writing = IDBPTransaction<Schema, Store[], "readwrite">;

/** A file or folder of the data root that was written or removed. */
export interface EntryChange {
  path: string;
  removed: boolean;
}

const entryChanges = new WeakMap<Writing, EntryChange[]>();

/** Passed on to `watchEntries` once the transaction is stored. */
export function noteEntryChange(writing: Writing, change: EntryChange): void {
  entryChanges.get(writing)?.push(change);
}

/** For a write that need not be awaited: later requests see it, and its failure fails them all. */
export function send(request: Promise<unknown>): void {
  request.catch(ignore);
}

/**
 * The engine's IndexedDB database. `work` may run twice, as a lost connection is reopened once,
 * and must await nothing but its transaction.
 */
export class Database {
  #connection?: Promise<IDBPDatabase<Schema>>;
  #epoch = 0;
  /**
   * Ends this engine when a write finds that a later one has claimed the database. That write then
   * never settles: a closed worker still runs what is queued, and a failure would stop its task and
   * kill the commands that the later engine is following.
   */
  onReplaced?: () => void;
  readonly #watchers: ((changes: EntryChange[]) => void)[] = [];

  private constructor(private readonly name: string) {}

  /** Takes ownership: from here on, writes by any earlier owner fail with `not_owner`. */
  static async claim(name: string = DATABASE_NAME): Promise<Database> {
    const database = new Database(name);
    database.#epoch = await database.#connected((connection) =>
      commit(
        connection.transaction<Store[], "readwrite">(["meta"], "readwrite"),
        async (writing) => {
          const meta = writing.objectStore("meta");
          const epoch = ((await meta.get("epoch")) ?? 0) + 1;
          await meta.put(epoch, "epoch");
          return epoch;
        },
      ),
    );
    return database;
  }

  get epoch(): number {
    return this.#epoch;
  }

  read<Value>(stores: Store[], work: (reading: Reading) => Promise<Value>): Promise<Value> {
    return this.#connected((connection) => commit(connection.transaction(stores), work));
  }

  /** `watcher` hears of a write before the writer does. */
  watchEntries(watcher: (changes: EntryChange[]) => void): void {
    this.#watchers.push(watcher);
  }

  /** All of `work` is stored or none of it. `strict` also waits for the disk. */
  async write<Value>(
    stores: Store[],
    work: (writing: Writing) => Promise<Value>,
    durability: IDBTransactionDurability = "relaxed",
  ): Promise<Value> {
    const scope: Store[] = ["meta", ...stores];
    const changes: EntryChange[] = [];
    const value = await this.#connected((connection) =>
      commit(connection.transaction(scope, "readwrite", { durability }), async (writing) => {
        const epoch = (await writing.objectStore("meta").get("epoch")) ?? 0;
        if (epoch > this.#epoch && this.onReplaced) {
          this.onReplaced();
          return new Promise<never>(ignore);
        }
        if (epoch !== this.#epoch) {
          throw new FloeError("not_owner", "Another tab has taken over Floe's storage.");
        }
        entryChanges.set(writing, changes);
        return work(writing);
      }),
    );
    for (const watcher of changes.length > 0 ? this.#watchers : []) watcher(changes);
    return value;
  }

  async #connected<Value>(
    work: (connection: IDBPDatabase<Schema>) => Promise<Value>,
  ): Promise<Value> {
    for (let reopened = false; ; reopened = true) {
      const connection = (this.#connection ??= this.#open());
      try {
        return await work(await connection);
      } catch (thrown) {
        const error = explain(thrown);
        if (error.code !== "storage_lost") throw error;
        this.#drop(connection);
        if (reopened) throw error;
      }
    }
  }

  async #open(): Promise<IDBPDatabase<Schema>> {
    const database = await openDB<Schema>(this.name, MIGRATIONS.length, {
      upgrade: (old, from) => MIGRATIONS.slice(from).forEach((migrate) => migrate(old)),
      // A newer Floe in another tab cannot upgrade while this connection is open.
      blocking: (): void => database.close(),
    });
    return database;
  }

  #drop(connection: Promise<IDBPDatabase<Schema>>): void {
    if (this.#connection === connection) this.#connection = undefined;
    connection.then((database) => database.close(), ignore);
  }
}

async function commit<Transaction extends Reading | Writing, Value>(
  transaction: Transaction,
  work: (transaction: Transaction) => Promise<Value>,
): Promise<Value> {
  transaction.done.catch(ignore);
  try {
    const value = await work(transaction);
    await transaction.done;
    return value;
  } catch (thrown) {
    // When the browser aborts a transaction, only the transaction knows why.
    const cause = transaction.error ?? thrown;
    try {
      transaction.abort();
    } catch {
      // It has ended already.
    }
    throw cause;
  }
}

function explain(cause: unknown): FloeError {
  if (cause instanceof FloeError) return cause;
  const { name, message } = cause instanceof Error ? cause : new Error(String(cause));
  switch (name) {
    case "QuotaExceededError":
      return new FloeError("storage_full", "The browser's storage for Floe is full.", { cause });
    case "VersionError":
      return new FloeError("storage_newer", "A newer Floe has stored this data.", { cause });
    default:
      return new FloeError("storage_lost", `The browser's database failed: ${message}`, { cause });
  }
}

function ignore(): void {}
