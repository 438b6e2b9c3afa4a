import type { CallOptions } from "../../../relay/link/peer.ts";
import type { Fetch } from "../../ports.ts";
import { FloeError, toFailure } from "../../protocol/failure.ts";
import { responseHeadSchema } from "../../protocol/runner.ts";
import type { SendWeb } from "../../protocol/web.ts";
import { ask, asFloeError, type Callee, type Connection } from "./connection.ts";

const BODILESS_STATUSES = [204, 205, 304];

/** Makes a model's requests from the runner. One that is cut fails, and the engine tries again. */
export function remoteFetch(connection: Connection): Fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const method = request.method === "GET" ? "GET" : "POST";
    const asked = {
      url: request.url,
      method,
      headers: Object.fromEntries(request.headers),
    } as const;
    const body = method === "POST" ? new Uint8Array(await request.arrayBuffer()) : undefined;
    // The request's own signal follows `init`'s only for as long as the request is referred to.
    const signal = init?.signal ?? request.signal;
    return responseOf(connection, signal, (peer, onData) =>
      ask(peer, "model.fetch", asked, { signal, body, onData }),
    );
  };
}

export function remoteWeb(connection: Connection): SendWeb {
  return (request, signal) =>
    responseOf(connection, signal, (peer, onData) =>
      ask(peer, "web.fetch", request, { signal, onData }),
    );
}

function responseOf(
  connection: Connection,
  signal: AbortSignal,
  call: (peer: Callee, onData: CallOptions["onData"]) => Promise<unknown>,
): Promise<Response> {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writer = writable.getWriter();
  return new Promise((resolve, reject) => {
    let hasHead = false;
    function onData(chunk: Uint8Array): Promise<void> | undefined {
      if (hasHead) return writer.write(chunk);
      hasHead = true;
      const head = responseHeadSchema.parse(JSON.parse(new TextDecoder().decode(chunk)));
      resolve(new Response(BODILESS_STATUSES.includes(head.status) ? null : readable, head));
      return undefined;
    }
    function fail(thrown: unknown): void {
      const { code, message } = toFailure(asFloeError(thrown));
      const kind = code === "private_address" || code === "wrong_endpoint" ? code : "network";
      const error = signal.aborted ? (signal.reason as Error) : new FloeError(kind, message);
      reject(error);
      writer.abort(error).catch(() => {});
    }
    connection
      .persist((peer) =>
        call(peer, onData)
          .then(() => writer.close())
          .catch(fail),
      )
      .catch(fail);
  });
}
