import type { ScryptOptions } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { type Clock, systemClock } from "../../../worker/index.ts";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { listenFailure } from "../port.ts";
import { createApp } from "./app.ts";
import { Account } from "./auth/account.ts";
import { PreviewTokens } from "./auth/preview-tokens.ts";
import { Engine } from "./engine.ts";
import type { Address } from "./gate.ts";
import { Streams } from "./stream/streams.ts";

const MAX_CONNECTIONS = 1000;
/** Heartbeats keep a stream busy, so this ends only one whose reader has stopped reading. */
const SILENCE_MS = 5 * 60_000;
/** For the requests that are under way at a shutdown. */
const GRACE_MS = 2000;

export interface ApiOptions extends Address {
  /** An engine on the data root `root`. */
  client: Client;
  root: string;
  /** 0 takes any free port. */
  port: number;
  /** Without one, the stored password holds, and the first start makes one. */
  password?: string;
  clock?: Clock;
  /** For tests, since the usual one is slow on purpose. A stored password needs the one it had. */
  hashCost?: ScryptOptions;
}

export interface RunningApi {
  url: string;
  /** The password, if this start made it. Only its hash is kept. */
  madePassword?: string;
  close(): Promise<void>;
}

export async function startApi(options: ApiOptions): Promise<RunningApi> {
  const { client, root, host, publicUrl, clock = systemClock } = options;
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const account = await Account.load(root, clock, options.hashCost);
  const engine = await Engine.connect(client, closing.signal);
  const streams = new Streams(engine, clock, closing.signal);
  const previews = new PreviewTokens(clock);
  const app = createApp({ root, publicUrl, clock, engine, account, previews, streams }, options);
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer().setTimeout(SILENCE_MS);
  server.maxConnections = MAX_CONNECTIONS;

  async function close(): Promise<void> {
    closing.abort();
    const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
    await new Promise((resolve) => server.close(resolve));
    clearTimeout(deadline);
  }

  // The port comes first, or a start that fails would make a password and never show it.
  const ready = once(server.listen(options.port, host), "listening").then(
    () => account.prepare(options.password),
    (cause: unknown) => Promise.reject(listenFailure(cause, host, options.port)),
  );
  server.on("request", (request, response) => {
    response.once("close", () => closing.signal.aborted && server.closeIdleConnections());
    ready.then(() => answer(request, response)).catch(() => response.destroy());
  });
  const madePassword = await ready.catch(async (thrown: unknown) => {
    await close();
    throw thrown;
  });
  const { port } = server.address() as AddressInfo;
  return { url: `http://${isIPv6(host) ? `[${host}]` : host}:${port}`, madePassword, close };
}
