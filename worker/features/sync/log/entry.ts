// An entry of a log: version (1 byte), flags (1), position (4), key id (9), the hash of the entry
// before (32), the writer's signing key (32), ciphertext, signature (64). The log's id and the
// header are the associated data, and the signature is of the hash of all that comes before it.
import { concat, fromText, toText } from "../../../../relay/link/bytes.ts";
import { encodeText } from "../../../state/text.ts";
import { type Cipher, hashOf, isSigned, SIGNATURE_BYTES, type Signer } from "../crypto.ts";

/** Of entries, of the batches and statements in them, and of a welcome. */
export const SYNC_VERSION = 1;
export const KEY_ID_BYTES = 9;

const At = { flags: 1, position: 2, keyId: 6, previous: 15, writer: 47, end: 79 };
const Flag = { first: 1, last: 2 };
/** The header, the nonce, the tag and the signature. */
export const ENTRY_OVERHEAD = At.end + 12 + 16 + SIGNATURE_BYTES;

type Bytes = Uint8Array<ArrayBuffer>;

export interface SyncKey {
  id: string;
  cipher: Cipher;
}

/** The end of a log, as far as it is known. */
export interface Tip {
  length: number;
  hash: string;
}

export const START: Tip = { length: 0, hash: toText(new Uint8Array(32)) };

/** A part of a batch. */
export interface Piece {
  bytes: Bytes;
  isFirst: boolean;
  isLast: boolean;
}

export async function sealEntry(
  { log, tip, key, signer }: { log: string; tip: Tip; key: SyncKey; signer: Signer },
  { bytes, isFirst, isLast }: Piece,
): Promise<{ entry: Bytes; tip: Tip }> {
  const flags = (isFirst ? Flag.first : 0) | (isLast ? Flag.last : 0);
  const header = concat([
    Uint8Array.of(SYNC_VERSION, flags, 0, 0, 0, 0),
    ...[key.id, tip.hash, signer.publicKey].map(fromText),
  ]);
  new DataView(header.buffer).setUint32(At.position, tip.length);
  const context = concat([encodeText(log), header]);
  const sealed = await key.cipher.encrypt(bytes, context);
  const hash = await hashOf(context, sealed);
  const entry = concat([header, sealed, await signer.sign(hash)]);
  return { entry, tip: { length: tip.length + 1, hash: toText(hash) } };
}

export type Opened =
  | { kind: "piece"; piece: Piece; writer: string; keyId: string; tip: Tip }
  | { kind: "locked" | "newer" }
  | { kind: "damaged"; how: "altered" | "replayed" | "forked" };

/** Checks that `received` is the very entry that its writer put after `tip`. */
export async function openEntry(
  { log, tip, keyOf }: { log: string; tip: Tip; keyOf: (id: string) => SyncKey | undefined },
  received: Uint8Array,
): Promise<Opened> {
  const altered = { kind: "damaged", how: "altered" } as const;
  if (received.length < ENTRY_OVERHEAD) return altered;
  const entry = concat([received]);
  const view = new DataView(entry.buffer);
  const field = (from: number, to: number): string => toText(entry.subarray(from, to));
  const writer = field(At.writer, At.end);
  const context = concat([encodeText(log), entry.subarray(0, At.end)]);
  const sealed = entry.subarray(At.end, -SIGNATURE_BYTES);
  const hash = await hashOf(context, sealed);
  // Every version keeps the writer and the signature in place, so damage is not taken for news.
  if (!(await isSigned(writer, hash, entry.subarray(-SIGNATURE_BYTES)))) return altered;
  if (view.getUint8(0) > SYNC_VERSION) return { kind: "newer" };
  if (view.getUint32(At.position) !== tip.length) return { kind: "damaged", how: "replayed" };
  if (field(At.previous, At.writer) !== tip.hash) return { kind: "damaged", how: "forked" };

  const key = keyOf(field(At.keyId, At.previous));
  if (!key) return { kind: "locked" };
  const bytes = await key.cipher.decrypt(sealed, context);
  if (!bytes) return altered;
  const flags = view.getUint8(At.flags);
  const piece = { bytes, isFirst: (flags & Flag.first) > 0, isLast: (flags & Flag.last) > 0 };
  const next = { length: tip.length + 1, hash: toText(hash) };
  return { kind: "piece", piece, writer, keyId: key.id, tip: next };
}
