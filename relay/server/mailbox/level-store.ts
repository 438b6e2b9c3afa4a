import { mkdir } from "node:fs/promises";
import type { ClassicLevel } from "classic-level";
import { describe } from "../../link/error.ts";
import { STORE_VERSION } from "./space-index.ts";
import { type Store, StoreClosed, type Versioned } from "./store.ts";

type Database = ClassicLevel<string, Buffer>;
type Write = { type: "put"; key: string; value: Buffer } | { type: "del"; key: string };

/** Writes that are stored together, and by how many bytes they change the size. */
interface Change {
  writes: Write[];
  growth: number;
}

const INDEXES = "index.";
const BATCHES = "batch.";
const REVISION_BYTES = 6;
const ERASED_AT_ONCE = 256;

/**
 * The mailbox in a LevelDB folder, which is opened at first use and tried again at each use after
 * a failure. Only one process can hold it, and that changes a space in one way at a time.
 */
export class LevelStore implements Store {
  readonly kind = "embedded";
  problem?: string;
  #opening?: Promise<Database>;
  #size = 0;
  /** By space: a batch waits for its index, so that both cost one sync. */
  readonly #staged = new Map<string, Change>();
  /** Changes that come during a sync share the next. */
  #next?: { changes: Change[]; synced: Promise<void> };
  #lastSync: Promise<unknown> = Promise.resolve();

  constructor(private readonly folder: string) {}

  open(): Promise<Database> {
    return (this.#opening ??= this.#open().catch((cause: unknown) => {
      this.#opening = undefined;
      this.problem = problemOf(cause, this.folder);
      throw new StoreClosed(this.problem, { cause });
    }));
  }

  async index(space: string): Promise<Versioned | undefined> {
    const stored = await (await this.open()).get(INDEXES + space);
    if (!stored) return undefined;
    const revision = stored.readUIntBE(0, REVISION_BYTES);
    return { revision, value: stored.subarray(REVISION_BYTES) };
  }

  async swap(space: string, revision: number, index: Uint8Array): Promise<boolean> {
    const { writes, growth } = this.#staged.get(space) ?? { writes: [], growth: 0 };
    this.#staged.delete(space);
    if (((await this.index(space))?.revision ?? 0) !== revision) return false;
    const value = Buffer.concat([Buffer.alloc(REVISION_BYTES), index]);
    value.writeUIntBE(revision + 1, 0, REVISION_BYTES);
    await this.#write({
      writes: [...writes, { type: "put", key: INDEXES + space, value }],
      growth,
    });
    return true;
  }

  async batch(key: string): Promise<Uint8Array | undefined> {
    return (await this.open()).get(BATCHES + key, { fillCache: false });
  }

  /** A batch is never stored without its index here, so no other can hold its place. */
  put(key: string, batch: Uint8Array): Promise<Uint8Array> {
    const value = Buffer.from(batch.buffer, batch.byteOffset, batch.length);
    const writes: Write[] = [{ type: "put", key: BATCHES + key, value }];
    this.#staged.set(key.slice(0, key.indexOf(".")), { writes, growth: batch.length });
    return Promise.resolve(batch);
  }

  async erase(prefix: string): Promise<void> {
    let change: Change = { writes: [], growth: 0 };
    for await (const [key, value] of (await this.open()).iterator(under(`${BATCHES}${prefix}.`))) {
      change.growth -= value.length;
      if (change.writes.push({ type: "del", key }) < ERASED_AT_ONCE) continue;
      await this.#write(change);
      change = { writes: [], growth: 0 };
    }
    await this.#write(change);
  }

  forget(space: string): Promise<void> {
    return this.#write({ writes: [{ type: "del", key: INDEXES + space }], growth: 0 });
  }

  /** Does not open the folder, which a relay that nobody syncs through should not hold. */
  async spaces(): Promise<string[]> {
    const keys = await (await this.#opening)?.keys(under(INDEXES)).all();
    return keys?.map((key) => key.slice(INDEXES.length)) ?? [];
  }

  size(): Promise<number> {
    return Promise.resolve(this.#size);
  }

  async close(): Promise<void> {
    const database = await this.#opening?.catch(() => undefined);
    await database?.close();
  }

  async #open(): Promise<Database> {
    const { ClassicLevel } = await import("classic-level").catch((cause: unknown) => {
      const platform = `${process.platform}-${process.arch}`;
      const advice = `Run "npm rebuild classic-level" where Floe is installed, or use --nats.`;
      throw new StoreClosed(`classic-level did not load on ${platform}. ${advice}`, { cause });
    });
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    // Ciphertext does not compress.
    const options = { valueEncoding: "buffer", compression: false };
    const database: Database = new ClassicLevel(this.folder, options);
    await database.open();
    const [version, size] = await database.getMany(["version", "size"]);
    if (version && Number(version) !== STORE_VERSION) {
      await database.close();
      throw new StoreClosed(`${this.folder} was written by a newer Floe. Update this one.`);
    }
    if (!version) await database.put("version", Buffer.from(`${STORE_VERSION}`), { sync: true });
    this.#size = Number(size ?? 0);
    this.problem = undefined;
    return database;
  }

  #write(change: Change): Promise<void> {
    if (!this.#next) {
      const changes: Change[] = [];
      const synced = this.#lastSync.then(() => this.#sync(changes));
      this.#lastSync = synced.catch(() => {});
      this.#next = { changes, synced };
    }
    this.#next.changes.push(change);
    return this.#next.synced;
  }

  async #sync(changes: Change[]): Promise<void> {
    this.#next = undefined;
    const database = await this.open();
    const size = changes.reduce((sum, { growth }) => sum + growth, this.#size);
    const writes = changes.flatMap((change) => change.writes);
    writes.push({ type: "put", key: "size", value: Buffer.from(`${size}`) });
    try {
      await database.batch(writes, { sync: true });
      this.#size = size;
    } catch (cause) {
      // After a failed write, as on a full disk, LevelDB refuses all others until it is reopened.
      await database.close();
      this.#opening = undefined;
      this.problem = problemOf(cause, this.folder);
      throw cause;
    }
  }
}

/** Keys are ASCII. */
function under(prefix: string): { gte: string; lt: string } {
  return { gte: prefix, lt: `${prefix}\x7f` };
}

function problemOf(thrown: unknown, folder: string): string {
  if (thrown instanceof StoreClosed) return thrown.message;
  const { code, message } = describe((thrown instanceof Error && thrown.cause) || thrown);
  return code === "LEVEL_LOCKED"
    ? `Another Floe holds ${folder}. Stop it, or give this one a folder of its own.`
    : `${folder} cannot be used: ${message}`;
}
