// The client protocol as JSON text, one message at a time, for a socket or a link.
import { z } from "zod";
import { fromBase64, toBase64 } from "../../base64.ts";
import { type Failure, FloeError, type Result } from "../../failure.ts";
import { agentRef } from "../agents.ts";
import type { EventOf, Topic } from "../index.ts";
import { id as placeId } from "../place.ts";

export const WIRE_VERSION = 1;

/** In characters. It has room for a message's attachments in base64. */
export const MAX_WIRE_LENGTH = 128 * 1024 * 1024;

/** Sends one message, which holds no newline. It settles once that no longer waits in memory. */
export type Send = (text: string) => Promise<unknown>;

/** One end of a connection. Its owner passes on what arrives, and says when it is over. */
export interface WireEnd {
  receive(text: string): void;
  end(): void;
}

const id = z.string().min(1).max(200);
const operation = { id, name: z.string().max(200), input: z.unknown().default({}) };

const topic = z
  .object({
    name: z.string().regex(/^[a-z]+$/),
    sessionId: z.string().optional(),
    from: z.int().min(0).default(0),
    projectId: placeId.optional(),
    agent: agentRef.optional(),
    benchmark: agentRef.extend({ benchmarkId: placeId }).optional(),
  })
  .refine(({ name, sessionId }) => name !== "session" || sessionId, "It needs a sessionId.");

export const requestSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("hello"), version: z.number() }),
  /** Its id is the command's: sent again, on any connection, it takes effect once. */
  z.object({ type: z.literal("submit"), ...operation }),
  z.object({ type: z.literal("query"), ...operation }),
  z.object({ type: z.literal("subscribe"), id, topic: topic.transform((one) => one as Topic) }),
  z.object({ type: z.literal("unsubscribe"), id }),
]);
export type WireRequest = z.output<typeof requestSchema>;

export type WireReply =
  | { type: "hello"; version: number }
  /** Also for a subscription that is refused. */
  | ({ type: "result"; id: string } & Result<unknown>)
  | { type: "event"; id: string; event: EventOf<Topic> }
  /** About a message whose id could not be read, or about the connection. */
  | { type: "error"; error: Failure };

export function versionMismatch(theirs: number): Failure {
  const message = `The other end speaks version ${theirs} of the client protocol, and this one ${WIRE_VERSION}. Update the older Floe.`;
  return { code: "version", message };
}

/** Bytes travel as `{"$bytes": BASE64}`. A key of the data's own that looks so gets another `$`. */
export function encode(message: object, limit = MAX_WIRE_LENGTH): string {
  const text = JSON.stringify(message, function (this: Record<string, unknown>, key, value) {
    // A Buffer has turned itself into JSON by now.
    const original = this[key];
    if (original instanceof Uint8Array) return { $bytes: toBase64(original) };
    return renamed(value, /^\$+bytes$/, (name) => `$${name}`);
  });
  if (text.length > limit) throw tooLong(limit);
  return text;
}

export function decode(text: string, limit = MAX_WIRE_LENGTH): unknown {
  if (text.length > limit) throw tooLong(limit);
  try {
    return JSON.parse(text, text.includes('$bytes"') ? revive : undefined);
  } catch {
    throw new FloeError("bad_input", "A message is one JSON object, with any bytes in base64.");
  }
}

export function tooLong(limit = MAX_WIRE_LENGTH): FloeError {
  return new FloeError("too_large", `A message holds at most ${limit} characters.`);
}

function revive(_key: string, value: unknown): unknown {
  if (typeof value === "object" && value && "$bytes" in value) {
    return fromBase64(String(value.$bytes));
  }
  return renamed(value, /^\$\$+bytes$/, (name) => name.slice(1));
}

function renamed(value: unknown, pattern: RegExp, rename: (key: string) => string): unknown {
  if (typeof value !== "object" || !value || Array.isArray(value)) return value;
  if (!Object.keys(value).some((key) => pattern.test(key))) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, one]) => [pattern.test(key) ? rename(key) : key, one]),
  );
}
