// Reads what a request brings.
import type { IncomingMessage } from "node:http";
import { z } from "zod";
import { badRequest, Refusal } from "./errors.ts";

export const MB = 1024 * 1024;
/** The higher limit holds the largest upload as base64. */
export const BODY_BYTES = { usual: MB, large: 20 * MB };
const MAX_UPLOAD_BYTES = 14 * MB;

export function parse<Value>(schema: z.ZodType<Value>, given: unknown, whole: string): Value {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const { path = [], message = "" } = parsed.error.issues[0] ?? {};
  throw badRequest(`${z.core.toDotPath(path) || whole}: ${message}`);
}

/** An empty body counts as `{}`. A form on another site cannot send the type that is required. */
export async function readJson(request: IncomingMessage, limit: number): Promise<unknown> {
  const problem = `The body of this request holds at most ${limit / MB} MB.`;
  const tooLarge = new Refusal(413, "payload_too_large", problem);
  if (Number(request.headers["content-length"]) > limit) throw tooLarge;

  const chunks: Buffer[] = [];
  let size = 0;
  // Destroying the request would take the connection, and so the refusal, with it.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > limit) throw tooLarge;
    chunks.push(chunk);
  }
  if (size === 0) return {};
  if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? "")) {
    const advice = "Send the body as JSON, with Content-Type: application/json.";
    throw new Refusal(415, "unsupported_media_type", advice);
  }
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)));
  } catch {
    throw badRequest("The body is not valid JSON in UTF-8.");
  }
}

/** Node would pass over what is not base64, and so store something else than was meant. */
export function fromBase64(text: string, label: string): Uint8Array {
  const digits = text.replace(/\s+/g, "").replace(/==?$/, "");
  if (/[^\w+/-]/.test(digits) || digits.length % 4 === 1) {
    throw badRequest(`${label} is not valid base64.`);
  }
  return new Uint8Array(Buffer.from(digits, "base64"));
}

export function uploadedBytes({ dataBase64 }: { dataBase64: string }): Uint8Array {
  const bytes = fromBase64(dataBase64, "dataBase64");
  if (bytes.length <= MAX_UPLOAD_BYTES) return bytes;
  throw new Refusal(413, "file_too_large", `An upload holds at most ${MAX_UPLOAD_BYTES / MB} MB.`);
}
