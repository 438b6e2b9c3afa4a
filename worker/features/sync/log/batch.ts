// Items travel in batches, which are deflated whole. In one, an item is the length of its label
// (4 bytes), the label as JSON, and its bytes.
import { z } from "zod";
import { concat } from "../../../../relay/link/bytes.ts";
import { decodeText, encodeText } from "../../../state/text.ts";
import { type Item, MAX_ITEM_BYTES } from "../collection.ts";

/** A batch is sent once it holds this much, so a cut loses little and memory stays small. */
export const BATCH_BYTES = 1024 * 1024;
export const MAX_BATCH_BYTES = MAX_ITEM_BYTES + 2 * BATCH_BYTES;
const LENGTH_BYTES = 4;

type Bytes = Uint8Array<ArrayBuffer>;

const labelSchema = z.object({
  collection: z.string(),
  key: z.string(),
  span: z.tuple([z.int().nonnegative(), z.int().nonnegative()]).optional(),
  data: z.unknown().optional(),
  size: z.int().nonnegative().optional(),
});

/** An item with its collection's name, and as a batch holds it. */
export interface Parcel {
  collection: string;
  item: Item;
  packed: Bytes;
}

export function pack(collection: string, item: Item): Parcel {
  const { key, span, data, bytes } = item;
  const label = encodeText(JSON.stringify({ collection, key, span, data, size: bytes?.length }));
  const packed = concat([new Uint8Array(LENGTH_BYTES), label, bytes ?? new Uint8Array()]);
  new DataView(packed.buffer).setUint32(0, label.length);
  return { collection, item: { key, span }, packed };
}

/** It throws for what `pack` did not make. */
export function unpack(batch: Bytes): Parcel[] {
  const view = new DataView(batch.buffer, batch.byteOffset, batch.length);
  const parcels: Parcel[] = [];
  for (let start = 0; start < batch.length;) {
    const body = start + LENGTH_BYTES + view.getUint32(start);
    const label: unknown = JSON.parse(decodeText(batch.subarray(start + LENGTH_BYTES, body)));
    const { collection, size, ...item } = labelSchema.parse(label);
    const end = body + (size ?? 0);
    if (end > batch.length) throw new Error("The batch is cut short.");
    // A copy, since storing a view would store the whole batch.
    const bytes = size === undefined ? undefined : batch.slice(body, end);
    parcels.push({ collection, item: { ...item, bytes }, packed: batch.subarray(start, end) });
    start = end;
  }
  return parcels;
}

export const deflate = (parcels: Parcel[]): Promise<Bytes> =>
  pipe(concat(parcels.map(({ packed }) => packed)), new CompressionStream("deflate"));

export const inflate = (bytes: Bytes): Promise<Bytes> =>
  pipe(bytes, new DecompressionStream("deflate"));

async function pipe(bytes: Bytes, codec: CompressionStream): Promise<Bytes> {
  const input = codec.writable.getWriter();
  // A failure shows in the reading.
  Promise.all([input.write(bytes), input.close()]).catch(() => {});
  const output = (codec.readable as ReadableStream<Bytes>).getReader();
  const chunks: Bytes[] = [];
  for (let size = 0; size <= MAX_BATCH_BYTES;) {
    const { value } = await output.read();
    if (!value) return concat(chunks);
    chunks.push(value);
    size += value.length;
  }
  await output.cancel();
  throw new Error("The batch is too large.");
}
