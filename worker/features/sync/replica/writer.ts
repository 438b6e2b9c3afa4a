import { type Heads, MailboxError } from "../../../../relay/link/mailbox.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { type Collection, MAX_ITEM_BYTES } from "../collection.ts";
import { BATCH_BYTES, deflate, pack, type Parcel } from "../log/batch.ts";
import type { SyncKey } from "../log/entry.ts";
import { heldIn, Holdings, isCovered } from "../log/holdings.ts";
import { Log, roomFor } from "../log/log.ts";
import { signedOf } from "../roster/statement.ts";
import { type Means, ROSTER } from "./reader.ts";

/** Data leaves this share of the quota free, so that a full mailbox can still carry a revocation. */
const RESERVE = 1 / 64;
/** Enough of a signature to name its statement. */
const STATEMENT_KEY_LENGTH = 16;
/** Room for an item's key and span. */
const LABEL_BYTES = 4096;

/** This device's writing in one round, after the mailbox has been read. */
export class Writer {
  /** Follows what is written and dropped. */
  readonly room: { used: number; quota: number };
  readonly #sizes: Map<string, number>;
  #log?: Log;

  constructor(
    private readonly means: Means,
    heads: Heads,
  ) {
    this.#sizes = new Map(heads.logs.map(({ id, bytes }) => [id, bytes]));
    this.room = { used: heads.used, quota: heads.quota };
    this.#log = this.#own.find(({ halt }) => !halt);
  }

  get #own(): Log[] {
    const { logs, group } = this.means;
    return logs.all.filter(({ writer }) => writer === group.self.signingKey);
  }

  /** The bytes in this device's logs, and how many of them a fresh log would do without. */
  waste(collections: Map<string, Collection>): { total: number; wasted: number } {
    let [total, needed] = [0, 0];
    for (const log of this.#own) {
      // Of two logs that hold the same, the one with the greater id gives way.
      const others = this.means.logs.all.filter(({ id }) => id < log.id).map((one) => one.holdings);
      total += this.#bytesOf(log);
      for (const holding of log.holdings.all) {
        const isObsolete = collections.get(holding.collection)?.isObsolete?.(holding.key);
        const isSpare = holding.collection !== ROSTER && isCovered(holding, others);
        if (!isObsolete && !isSpare) needed += holding.bytes;
      }
    }
    return { total, wasted: Math.max(0, total - needed) };
  }

  /** What is still wanted is then missing, and so is sent again. */
  async startAfresh(): Promise<void> {
    for (const log of this.#own) await this.drop(log);
  }

  async drop(log: Log): Promise<void> {
    await this.means.logs.drop(log);
    this.room.used -= this.#bytesOf(log);
    if (log === this.#log) this.#log = undefined;
  }

  async sendRoster(): Promise<void> {
    const { roster, standing } = this.means.group;
    const held = heldIn(ROSTER, () => (this.#log ? [this.#log.holdings] : []));
    const parcels = roster.statements
      .map((one) => ({ key: one.signature.slice(0, STATEMENT_KEY_LENGTH), data: signedOf(one) }))
      .filter(({ key }) => !held.has(key))
      .map((item) => pack(ROSTER, item));
    if (parcels.length > 0) await this.#append(parcels, standing.rosterKey, this.room.quota);
  }

  async send(name: string, collection: Collection): Promise<void> {
    let [batch, offered, size] = [[] as Parcel[], new Holdings(), 0];
    const logs = (): Holdings[] => [offered, ...this.means.logs.all.map((log) => log.holdings)];
    let tooLarge: string | undefined;
    for await (const item of collection.missing(heldIn(name, logs))) {
      const parcel = pack(name, item);
      if (parcel.packed.length > MAX_ITEM_BYTES + LABEL_BYTES) {
        tooLarge = item.key;
        continue;
      }
      batch.push(parcel);
      offered.add(parcel);
      size += parcel.packed.length;
      if (size < BATCH_BYTES) continue;
      await this.#sendData(batch);
      [batch, offered, size] = [[], new Holdings(), 0];
    }
    if (batch.length > 0) await this.#sendData(batch);
    if (tooLarge === undefined) return;
    const limit = `${MAX_ITEM_BYTES >> 20} MiB`;
    throw new FloeError("too_large", `${tooLarge} is over ${limit}, and stays on this device.`);
  }

  /** The key is chosen anew each time, since a member can be revoked in the midst of a round. */
  async #sendData(parcels: Parcel[]): Promise<void> {
    const { group } = this.means;
    const key = group.standing.keyring.current(group.roster);
    if (!key) throw new MailboxError("conflict", "The key is being changed.");
    await this.sendRoster();
    await this.#append(parcels, key, this.room.quota * (1 - RESERVE));
  }

  async #append(parcels: Parcel[], key: SyncKey, limit: number): Promise<void> {
    const { mailbox, logs, group } = this.means;
    const { signer } = group.standing.seat;
    const batch = await deflate(parcels);
    const bytes = roomFor(batch.length);
    if (this.room.used + bytes > limit) throw new MailboxError("full", "The mailbox is full.");
    const log = this.#log ?? new Log({ writer: signer.publicKey });
    await log.append({ mailbox, key, signer }, batch);
    this.#log = logs.add(log);
    log.holdings.addBatch(parcels, bytes);
    this.room.used += bytes;
    this.#sizes.set(log.id, this.#bytesOf(log) + bytes);
  }

  #bytesOf(log: Log): number {
    return this.#sizes.get(log.id) ?? 0;
  }
}
