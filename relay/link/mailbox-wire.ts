// What a mailbox and its client say to each other. A message is a list of byte strings: JSON,
// then entries. It crosses in as many envelopes as it needs, and replies come in order.
import { z } from "zod";
import { type Envelope, FULL_FRAME_BYTES, Kind, type Message, seal, viewOf } from "../envelope.ts";
import { concat } from "./bytes.ts";
import { Disconnected, LinkError } from "./error.ts";

export const MAILBOX_VERSION = 1;
/** Also the most in one batch. It leaves room within the 1 MiB of a NATS message. */
export const MAX_ENTRY_BYTES = 512 * 1024;
export const MAX_BATCH_ENTRIES = 64;
/** What an entry counts against the quota besides its bytes, so that empty ones are not free. */
export const ENTRY_OVERHEAD_BYTES = 128;
export const MAX_PASS_BYTES = 256;
export const LOG_ID = /^[\w-]{16,64}$/;

const MAX_MESSAGE_BYTES = 1024 * 1024;
const LENGTH_BYTES = 4;

const Count = z.int().nonnegative();
const LogId = z.string().regex(LOG_ID);

export const Request = z.discriminatedUnion("op", [
  z.object({ op: z.literal("heads") }),
  z.object({ op: z.literal("append"), log: LogId, at: Count }),
  z.object({ op: z.literal("read"), log: LogId, from: Count }),
  z.object({ op: z.literal("drop"), log: LogId }),
]);
export type Request = z.infer<typeof Request>;

const Heads = z.object({
  /** A log's `length` is the number of its entries, and so the sequence number of the next. */
  logs: z.array(z.object({ id: LogId, length: Count, bytes: Count })),
  used: Count,
  quota: Count,
});
export type Heads = z.infer<typeof Heads>;

const Refusal = z.enum(["full", "conflict", "refused"]);
export const Reply = z.object({
  heads: Heads.optional(),
  failure: z.object({ code: Refusal, message: z.string().max(300) }).optional(),
});
export type Reply = z.infer<typeof Reply>;

/**
 * - `full`: the space or the relay has no room. Dropping a log makes some.
 * - `conflict`: the log is shorter than was thought, or holds something else there.
 * - `refused`: a new space needs the operator's pass, or the request is past a limit.
 * - `version`: the relay is older or newer.
 * - `away`: there is no connection. An append or a drop may or may not have happened.
 */
export type MailboxFailure = z.infer<typeof Refusal> | "version" | "away";

export class MailboxError extends LinkError {
  constructor(
    override readonly code: MailboxFailure,
    message: string,
  ) {
    super(code, message);
  }
}

export function pack(items: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const packed = new Uint8Array(bytesIn(items) + LENGTH_BYTES * items.length);
  const view = viewOf(packed);
  let offset = 0;
  for (const item of items) {
    view.setUint32(offset, item.length);
    packed.set(item, offset + LENGTH_BYTES);
    offset += LENGTH_BYTES + item.length;
  }
  return packed;
}

/** The items share the memory of `packed`. */
export function unpack<Memory extends ArrayBufferLike>(
  packed: Uint8Array<Memory>,
): Uint8Array<Memory>[] {
  const view = viewOf(packed);
  const items: Uint8Array<Memory>[] = [];
  for (let offset = 0; offset < packed.length;) {
    const start = offset + LENGTH_BYTES;
    offset = start + view.getUint32(offset);
    if (offset > packed.length) throw new RangeError("An item is cut short.");
    items.push(packed.subarray(start, offset));
  }
  return items;
}

export function bytesIn(items: Uint8Array[]): number {
  return items.reduce((sum, item) => sum + item.length, 0);
}

export function envelopesOf(body: Request | Reply, entries: Uint8Array[] = []): Message[] {
  const whole = pack([new TextEncoder().encode(JSON.stringify(body)), ...entries]);
  const envelopes: Message[] = [];
  for (let start = 0; start < whole.length; start += FULL_FRAME_BYTES) {
    const end = start + FULL_FRAME_BYTES;
    envelopes.push(seal(end < whole.length ? Kind.part : Kind.data, 0, whole.subarray(start, end)));
  }
  return envelopes;
}

export interface Letter<Body> {
  body: Body;
  entries: Uint8Array<ArrayBuffer>[];
}

/** Joins envelopes into messages. */
export class Assembly<Body> {
  #parts: Uint8Array[] = [];

  constructor(private readonly schema: z.ZodType<Body>) {}

  /** Gives a message with its last envelope, and the reason to hang up on a bad one. */
  add({ kind, payload }: Envelope): Letter<Body> | Disconnected | undefined {
    const isPart = kind === Kind.part && payload.length === FULL_FRAME_BYTES;
    if (!isPart && kind !== Kind.data) return new Disconnected("malformed");
    const size = this.#parts.push(payload) * FULL_FRAME_BYTES;
    if (size > MAX_MESSAGE_BYTES) return new Disconnected("too_large");
    if (isPart) return undefined;
    try {
      const [json, ...entries] = unpack(concat(this.#parts.splice(0)));
      const body = this.schema.parse(JSON.parse(new TextDecoder().decode(json)));
      return { body, entries };
    } catch {
      return new Disconnected("malformed");
    }
  }
}
