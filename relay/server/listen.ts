import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { HEALTH_PATH, Relay, type RelayOptions } from "./relay.ts";

export interface RunningRelay {
  url: string;
  port: number;
  close(): Promise<void>;
}

/** A relay on an HTTP server of its own. Port 0 takes any free one. */
export async function startRelay(
  options: RelayOptions & { host?: string; port: number },
): Promise<RunningRelay> {
  const { host = "127.0.0.1" } = options;
  const relay = new Relay(options);
  const server = createServer(({ url }, response) => {
    if (url === HEALTH_PATH || url === "/health") {
      const { health } = relay;
      const headers = { "Content-Type": "application/json", "Cache-Control": "no-store" };
      response.writeHead(health.ready ? 200 : 503, headers).end(JSON.stringify(health));
    } else if (url === "/metrics") {
      // Outside `/relay`, so that a proxy which passes only that keeps it private.
      response.writeHead(200, { "Content-Type": "text/plain; version=0.0.4" }).end(relay.metrics);
    } else {
      response.writeHead(404, { "Content-Type": "text/plain" });
      response.end("This is a Floe relay. It serves no pages: open the app where it is hosted.\n");
    }
  });
  server.on("upgrade", relay.upgrade);
  await once(server.listen(options.port, host), "listening").catch(async (cause: unknown) => {
    await relay.close();
    throw cause;
  });
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    port,
    async close() {
      const closed = once(server.close(), "close");
      await relay.close();
      server.closeAllConnections();
      await closed;
    },
  };
}
