// The client protocol over a link. Each operation is a call of its own, so that Stop is never
// behind an attachment, and a topic is a call that streams lines until it is cancelled.
import { z } from "zod";
import { concat } from "../../../../relay/link/bytes.ts";
import { LinkError } from "../../../../relay/link/error.ts";
import type { Exchange, Peer } from "../../../../relay/link/peer.ts";
import { Pulse } from "../../../../relay/link/pulse.ts";
import {
  decode,
  encode,
  MAX_WIRE_LENGTH,
  tooLong,
} from "../../../protocol/client/wire/messages.ts";

const DRIVE_VERSION = 1;
export const METHOD = "drive";

/** Text up to this length travels in the call itself, and so waits for no credit. */
const SHORT_LENGTH = 8000;
/** A subscriber this far behind is dropped. It comes back with its cursor. */
const MAX_BACKLOG_LENGTH = 16 * 1024 * 1024;

const named = z.object({ name: z.string().max(100), input: z.unknown() });
const requestSchema = z.discriminatedUnion("kind", [
  named.extend({ kind: z.literal("command"), id: z.string().max(200) }),
  named.extend({ kind: z.literal("query") }),
  named.extend({ kind: z.literal("topic") }),
  z.object({ kind: z.literal("rights") }),
]);
export type Request = z.infer<typeof requestSchema>;

const openingSchema = z.object({ version: z.number(), text: z.string().optional() });
const replySchema = z.object({ value: z.unknown().optional() });
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

function send(
  peer: Peer,
  request: Request,
  options: { signal?: AbortSignal; onData: (chunk: Uint8Array) => void },
): Promise<unknown> {
  const text = encode(request);
  if (text.length <= SHORT_LENGTH)
    return peer.call(METHOD, { version: DRIVE_VERSION, text }, options);
  return peer.call(METHOD, { version: DRIVE_VERSION }, { ...options, body: encoder.encode(text) });
}

export async function ask(peer: Peer, request: Request, signal?: AbortSignal): Promise<unknown> {
  const body = gathering();
  const short = await send(peer, request, { signal, onData: body.take });
  return replySchema.parse(decode(typeof short === "string" ? short : body.text())).value;
}

/** Resolves if the other end drops the subscriber. */
export async function listen(
  peer: Peer,
  request: Request,
  listener: (event: unknown) => void,
  signal?: AbortSignal,
): Promise<void> {
  const lines = new TextDecoder();
  let unfinished = "";
  function onData(chunk: Uint8Array): void {
    const pieces = lines.decode(chunk, { stream: true }).split("\n");
    const last = pieces.pop() ?? "";
    for (const piece of pieces) {
      if (!signal?.aborted) listener(decode(unfinished + piece));
      unfinished = "";
    }
    unfinished += last;
    if (unfinished.length > MAX_WIRE_LENGTH) throw tooLong();
  }
  await send(peer, request, { signal, onData });
}

export async function readRequest(input: unknown, exchange: Exchange): Promise<Request> {
  const { version, text } = openingSchema.parse(input);
  if (version !== DRIVE_VERSION) {
    const advice = "The two devices run different versions of Floe. Update the older one.";
    throw new LinkError("drive_version", advice);
  }
  const body = gathering();
  if (text === undefined) await exchange.read(body.take);
  return requestSchema.parse(decode(text ?? body.text()));
}

/** What the handler returns in order to answer `ask` with `value`. */
export async function reply(exchange: Exchange, value: unknown): Promise<string | undefined> {
  const text = encode({ value });
  if (text.length <= SHORT_LENGTH) return text;
  await exchange.send(encoder.encode(text));
  return undefined;
}

/** Answers `listen` with the events of a subscription, until the call ends. */
export async function stream(
  exchange: Exchange,
  subscribe: (listener: (event: object) => void) => () => void,
): Promise<undefined> {
  const arrived = new Pulse();
  const backlog = { text: "", hasOverflowed: false };
  const unsubscribe = subscribe((event) => {
    backlog.hasOverflowed ||= backlog.text.length > MAX_BACKLOG_LENGTH;
    if (!backlog.hasOverflowed) backlog.text += `${encode(event)}\n`;
    arrived.fire();
  });
  try {
    while (!exchange.signal.aborted) {
      const { text } = backlog;
      backlog.text = "";
      if (text) await exchange.send(encoder.encode(text));
      else if (backlog.hasOverflowed) break;
      else await arrived.next(exchange.signal);
    }
    return undefined;
  } finally {
    unsubscribe();
  }
}

function gathering(): { take: (chunk: Uint8Array) => void; text(): string } {
  const chunks: Uint8Array[] = [];
  let size = 0;
  return {
    take(chunk) {
      size += chunk.length;
      if (size > MAX_WIRE_LENGTH) throw tooLong();
      chunks.push(chunk);
    },
    text: () => decoder.decode(concat(chunks)),
  };
}
