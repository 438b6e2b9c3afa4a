import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { Hono, type MiddlewareHandler } from "hono";
import { HEALTH_PATH, Relay } from "../../relay/server/relay.ts";
import { Guard } from "./guard.ts";
import { embeddedMailbox } from "./mailbox.ts";
import { listenFailure } from "./port.ts";
import { siteRoutes } from "./site.ts";

const HOST = "127.0.0.1";
/** This file runs from dist-node/, beside the built site. */
const SITE_DIR = fileURLToPath(new URL(/* @vite-ignore */ "../dist", import.meta.url));

export interface ServerOptions {
  siteDir?: string;
  /** 0 takes any free port. */
  port: number;
  /** The origin at which a tunnel or proxy shows this server. */
  publicUrl?: string;
  /** A copy of the app elsewhere, whose pages may use the relay. */
  appUrl?: string;
  /** Without it, the relay's mailbox is in memory. */
  mailboxFolder?: string;
}

export interface RunningServer {
  /** The origin, without a slash at the end. */
  url: string;
  port: number;
  /** Ends open connections too, so that it never waits on a browser. */
  close(): Promise<void>;
}

/** Serves the built app and a relay on loopback. A rejection is worded for whoever started it. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { siteDir = SITE_DIR, publicUrl, mailboxFolder } = options;
  if (!existsSync(join(siteDir, "index.html"))) {
    throw new Error(`There is no built app in ${siteDir}. Run "npm run build" first.`);
  }
  const guard = new Guard(publicUrl, options.appUrl);
  const mailbox = mailboxFolder ? embeddedMailbox(mailboxFolder) : undefined;
  const relay = new Relay({ ...mailbox, allows: guard.allowsSocket });
  const app = new Hono()
    .use(requireKnownHost(guard))
    .get(HEALTH_PATH, (context) => context.json({ ...relay.health, publicUrl }))
    .route("/", siteRoutes(siteDir));
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void answer(request, response));
  server.on("upgrade", relay.upgrade);
  await once(server.listen(options.port, HOST), "listening").catch(async (cause: unknown) => {
    await relay.close();
    throw listenFailure(cause, HOST, options.port);
  });
  // Someone who never syncs gets no folder.
  if (mailboxFolder && existsSync(mailboxFolder)) await mailbox?.open();
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://${HOST}:${port}`,
    port,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await relay.close();
      await closed;
    },
  };
}

function requireKnownHost(guard: Guard): MiddlewareHandler {
  const refusal = `This server answers only to ${HOST}, localhost and its --public-url.`;
  return async (context, next) =>
    guard.allowsHost(context.req.header("Host")) ? next() : context.text(refusal, 403);
}
