import {
  jetstream,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamClient,
  jetstreamManager,
  type JetStreamManager,
  StorageType,
} from "@nats-io/jetstream";
import { describe } from "../../link/error.ts";
import { STORE_VERSION } from "../mailbox/space-index.ts";
import type { Store, Versioned } from "../mailbox/store.ts";
import { ANSWER_MS, type Bus } from "./bus.ts";

const INDEXES = { name: `FLOE_INDEXES_${STORE_VERSION}`, prefix: `floe.index.${STORE_VERSION}.` };
const BATCHES = { name: `FLOE_BATCHES_${STORE_VERSION}`, prefix: `floe.batch.${STORE_VERSION}.` };
const STALE: number[] = [
  JetStreamApiCodes.StreamWrongLastSequence,
  JetStreamApiCodes.StreamWrongLastSequenceUnknown,
];

interface Streams {
  client: JetStreamClient;
  manager: JetStreamManager;
}

/** The mailbox in JetStream: a subject for each key, written only at the sequence that was expected. */
export class JetStreamStore implements Store {
  readonly kind = "nats";
  #streams?: Promise<Streams>;
  #failure?: string;

  constructor(
    private readonly bus: Bus,
    private readonly replicas: number,
  ) {}

  get problem(): string | undefined {
    return this.bus.problem ?? this.#failure;
  }

  /** Forgets the connection, and that the streams were there: NATS may come back empty. */
  reset(): void {
    this.#streams = this.#failure = undefined;
  }

  index(space: string): Promise<Versioned | undefined> {
    return this.#use(async ({ manager }) => {
      const query = { last_by_subj: INDEXES.prefix + space };
      const message = await manager.streams.getMessage(INDEXES.name, query);
      return message ? { value: message.data, revision: message.seq } : undefined;
    });
  }

  swap(space: string, revision: number, value: Uint8Array): Promise<boolean> {
    return this.#publish(INDEXES.prefix + space, revision, value);
  }

  batch(key: string): Promise<Uint8Array | undefined> {
    const query = { last_by_subj: BATCHES.prefix + key };
    return this.#use(async ({ manager }) => {
      // Any replica answers directly, without base64. Only the leader knows that there is none.
      const direct = await manager.direct.getMessage(BATCHES.name, query).catch(() => null);
      return (direct ?? (await manager.streams.getMessage(BATCHES.name, query)))?.data;
    });
  }

  async put(key: string, batch: Uint8Array): Promise<Uint8Array> {
    if (await this.#publish(BATCHES.prefix + key, 0, batch)) return batch;
    const held = await this.batch(key);
    if (!held) throw new Error("A batch was neither stored nor found.");
    return held;
  }

  async erase(prefix: string): Promise<void> {
    const filter = `${BATCHES.prefix}${prefix}.>`;
    await this.#use(({ manager }) => manager.streams.purge(BATCHES.name, { filter }));
  }

  async forget(space: string): Promise<void> {
    const filter = INDEXES.prefix + space;
    await this.#use(({ manager }) => manager.streams.purge(INDEXES.name, { filter }));
  }

  spaces(): Promise<string[]> {
    return this.#use(async ({ manager }) => {
      const { state } = await manager.streams.info(INDEXES.name, { subjects_filter: ">" });
      return Object.keys(state.subjects ?? {}).map((name) => name.slice(INDEXES.prefix.length));
    });
  }

  size(): Promise<number> {
    return this.#use(async ({ manager }) => (await manager.streams.info(BATCHES.name)).state.bytes);
  }

  /** The connection is the cluster's to close. */
  close(): Promise<void> {
    return Promise.resolve();
  }

  #publish(subject: string, lastSubjectSequence: number, data: Uint8Array): Promise<boolean> {
    return this.#use(async ({ client }) => {
      try {
        await client.publish(subject, data, { expect: { lastSubjectSequence } });
        return true;
      } catch (error) {
        if (error instanceof JetStreamApiError && STALE.includes(error.code)) return false;
        throw error;
      }
    });
  }

  async #use<Result>(work: (streams: Streams) => Promise<Result>): Promise<Result> {
    try {
      const result = await work(await (this.#streams ??= this.#prepare()));
      this.#failure = undefined;
      return result;
    } catch (cause) {
      this.#streams = undefined;
      this.#failure = `JetStream cannot be used (${describe(cause).message}).`;
      throw new Error(this.problem, { cause });
    }
  }

  /** A stream that exists is left as its operator set it. */
  async #prepare(): Promise<Streams> {
    const { connection } = this.bus;
    if (!connection) throw new Error("no connection");
    const manager = await jetstreamManager(connection, { timeout: ANSWER_MS });
    const existing = await manager.streams.names().next();
    const common = { storage: StorageType.File, num_replicas: this.replicas };
    for (const { name, prefix } of [INDEXES, BATCHES]) {
      if (existing.includes(name)) continue;
      const own = name === INDEXES.name ? { max_msgs_per_subject: 1 } : { allow_direct: true };
      await manager.streams.add({ ...common, ...own, name, subjects: [`${prefix}>`] });
    }
    return { manager, client: jetstream(connection, { timeout: ANSWER_MS }) };
  }
}
