// One request over `node:http`, answered as `fetch` would answer it. It follows no redirect.
import { type IncomingMessage, request as overHttp, type RequestOptions } from "node:http";
import { request as overHttps } from "node:https";
import { addAbortSignal, pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";

export type HttpRequest = Omit<RequestOptions, "headers"> & {
  headers?: Record<string, string>;
  body?: string | Uint8Array;
};

/** Node would send these as given, and a false length makes the body a request of its own. */
const FRAMING_HEADER = /^(?:connection|content-length|expect|host|transfer-encoding|upgrade)$/i;
const DEFAULT_HEADERS = { "user-agent": "Floe", accept: "*/*", "accept-encoding": "gzip, br" };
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
  const given = Object.entries(headers ?? {}).filter(([name]) => !FRAMING_HEADER.test(name));
  const all = { ...DEFAULT_HEADERS, ...Object.fromEntries(given) };
  const incoming = await new Promise<IncomingMessage>((answered, failed) => {
    (url.protocol === "https:" ? overHttps : overHttp)(url, { ...options, headers: all }, answered)
      .on("error", failed)
      .on("socket", (socket) => socket.off("error", ignore).on("error", ignore))
      .end(body);
  });
  // Otherwise an abort drops what is unread, and the body seems to end well.
  if (options.signal) addAbortSignal(options.signal, incoming);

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

/**
 * A socket on its way back to the pool has no listener, so a late error would end the process.
 * That happens when a server refuses a large body early, and then resets the connection.
 */
function ignore(): void {}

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
