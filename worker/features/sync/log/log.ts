import { z } from "zod";
import { concat, randomBytes, toText } from "../../../../relay/link/bytes.ts";
import { type Mailbox, MAX_ENTRY_BYTES } from "../../../../relay/link/mailbox.ts";
import { ENTRY_OVERHEAD_BYTES } from "../../../../relay/link/mailbox-wire.ts";
import { attempt } from "../../../protocol/failure.ts";
import type { Signer } from "../crypto.ts";
import { inflate, MAX_BATCH_BYTES, type Parcel, unpack } from "./batch.ts";
import { ENTRY_OVERHEAD, openEntry, sealEntry, START, type SyncKey, type Tip } from "./entry.ts";
import { Holdings, holdingsSchema } from "./holdings.ts";

const PIECE_BYTES = MAX_ENTRY_BYTES - ENTRY_OVERHEAD;
const LOG_ID_BYTES = 15;

export const cursorSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  writer: z.string().optional(),
  tip: z.object({ length: z.number(), hash: z.string() }),
  holdings: holdingsSchema,
});
export type Cursor = z.infer<typeof cursorSchema>;

export type Damage = "altered" | "replayed" | "forked" | "withheld";

/** Why reading stopped short of the end. */
export type Halt = { kind: "damaged"; how: Damage } | { kind: "locked" | "newer" | "stranger" };

export interface Batch {
  parcels: Parcel[];
  writer: string;
  keyId: string;
  /** The room that it takes. */
  bytes: number;
}

export interface Reading {
  mailbox: Mailbox;
  keyOf: (id: string) => SyncKey | undefined;
  /** The log moves past the batch once this has resolved with nothing. */
  take(batch: Batch): Promise<Halt | undefined>;
}

/** The room that a deflated batch takes at the relay. */
export function roomFor(size: number): number {
  return size + Math.ceil(size / PIECE_BYTES) * (ENTRY_OVERHEAD + ENTRY_OVERHEAD_BYTES);
}

/** What this device knows of one log in the mailbox. It keeps no ciphertext. */
export class Log {
  readonly id: string;
  readonly holdings: Holdings;
  writer?: string;
  /** Where the last whole batch ends. */
  tip: Tip;
  halt?: Halt;
  /** How many readings in a row have found damage. */
  strikes = 0;
  /** The start of a batch whose writer is still sending, or was cut off. */
  #partial?: { tip: Tip; keyId: string; pieces: Uint8Array<ArrayBuffer>[] };

  constructor(cursor: Partial<Cursor> = {}) {
    this.id = cursor.id ?? toText(randomBytes(LOG_ID_BYTES));
    this.writer = cursor.writer;
    this.tip = cursor.tip ?? START;
    this.holdings = new Holdings(cursor.holdings);
  }

  get cursor(): Cursor {
    const { id, writer, tip, holdings } = this;
    return { version: 1, id, writer, tip, holdings: holdings.all };
  }

  get end(): Tip {
    return this.#partial?.tip ?? this.tip;
  }

  /** Reads up to the `length` that the relay claims. */
  async read(length: number, reading: Reading): Promise<void> {
    const withheld = { kind: "damaged", how: "withheld" } as const;
    let halt: Halt | undefined = length < this.end.length ? withheld : undefined;
    while (!halt && this.end.length < length) {
      const page = await reading.mailbox.read(this.id, this.end.length);
      if (page.length === 0) halt = withheld;
      for (const entry of page) halt ??= await this.#take(entry, reading);
    }
    this.halt = halt;
  }

  /** If it fails, the next reading finds whatever was stored. */
  async append(
    { mailbox, key, signer }: { mailbox: Mailbox; key: SyncKey; signer: Signer },
    batch: Uint8Array<ArrayBuffer>,
  ): Promise<void> {
    let tip = this.end;
    for (let start = 0; start < batch.length; start += PIECE_BYTES) {
      const bytes = batch.subarray(start, start + PIECE_BYTES);
      const piece = { bytes, isFirst: start === 0, isLast: start + PIECE_BYTES >= batch.length };
      const sealed = await sealEntry({ log: this.id, tip, key, signer }, piece);
      await mailbox.append(this.id, tip.length, [sealed.entry]);
      tip = sealed.tip;
    }
    this.tip = tip;
    this.#partial = undefined;
  }

  async #take(entry: Uint8Array, reading: Reading): Promise<Halt | undefined> {
    const opened = await openEntry({ log: this.id, tip: this.end, keyOf: reading.keyOf }, entry);
    if (opened.kind !== "piece") return opened;
    const { piece, writer, keyId, tip } = opened;
    const before = piece.isFirst ? { keyId, pieces: [] } : this.#partial;
    const pieces = [...(before?.pieces ?? []), piece.bytes];
    const size = pieces.reduce((sum, { length }) => sum + length, 0);
    this.writer ??= writer;
    if (writer !== this.writer || before?.keyId !== keyId || size > MAX_BATCH_BYTES) {
      return { kind: "damaged", how: "forked" };
    }
    if (!piece.isLast) return void (this.#partial = { tip, keyId, pieces });

    const parcels = await attempt(async () => unpack(await inflate(concat(pieces))));
    if (!parcels.ok) return { kind: "damaged", how: "altered" };
    const halt = await reading.take({
      parcels: parcels.value,
      writer,
      keyId,
      bytes: roomFor(size),
    });
    if (halt) return halt;
    this.tip = tip;
    this.#partial = undefined;
    return undefined;
  }
}
