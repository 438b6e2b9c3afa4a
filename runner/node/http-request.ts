// One request over `node:http`, answered as `fetch` would answer it. It follows no redirect.
import { type IncomingMessage, request as overHttp, type RequestOptions } from "node:http";
import { request as overHttps } from "node:https";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";

export type HttpRequest = Omit<RequestOptions, "headers"> & {
  headers?: Record<string, string>;
  body?: string | Uint8Array;
};

const BODILESS_STATUSES = [204, 205, 304];
const DECODERS = new Map<string | undefined, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

export async function sendHttp(
  url: URL,
  { headers, body, ...options }: HttpRequest,
  keepsHeader: (name: string) => boolean = () => true,
): Promise<Response> {
  const incoming = await new Promise<IncomingMessage>((answered, failed) => {
    const all = { "user-agent": "Floe", "accept-encoding": "gzip, br", ...headers };
    (url.protocol === "https:" ? overHttps : overHttp)(url, { ...options, headers: all }, answered)
      .on("error", failed)
      .end(body);
  });

  const { statusCode = 0 } = incoming;
  const status = statusCode >= 200 && statusCode < 600 ? statusCode : 502;
  const kept = Object.entries(incoming.headers).filter(
    (header): header is [string, string] => typeof header[1] === "string" && keepsHeader(header[0]),
  );
  if (BODILESS_STATUSES.includes(status)) {
    incoming.destroy();
    return new Response(null, { status, headers: kept });
  }
  const decoder = DECODERS.get(incoming.headers["content-encoding"]?.toLowerCase())?.();
  // A failure reaches whoever reads the body.
  const decoded = decoder ? pipeline(incoming, decoder, () => {}) : incoming;
  return new Response(streamOf(decoded), { status, headers: kept });
}

/** Reads no further ahead than its reader, who may give up at any point. */
function streamOf(source: Readable): ReadableStream<Uint8Array> {
  const chunks = source[Symbol.asyncIterator]() as AsyncIterator<Uint8Array, undefined>;
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void source.destroy(),
  });
}
