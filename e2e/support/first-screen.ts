import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Page } from "playwright";

export const FIRST_SCREEN_BYTES = 120_000;

interface Transfer {
  path: string;
  requestedAt: number;
  bytes: number;
}

export function sizeOf(transfers: Transfer[]): number {
  return transfers.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Stands between browser and server, where the requests of workers show too. */
async function startMeter(target: string) {
  const transfers: Transfer[] = [];
  const server = createServer(({ url = "", method, headers }, outgoing) => {
    const transfer = { path: url, requestedAt: Date.now(), bytes: 0 };
    transfers.push(transfer);
    const forwarded = request(target + url, { method, headers }, async (response) => {
      const body = await buffer(response).catch(() => Buffer.alloc(0));
      transfer.bytes = response.rawHeaders.join("\r\n").length + body.length;
      outgoing.writeHead(response.statusCode ?? 502, response.headers).end(body);
    });
    forwarded.on("error", () => outgoing.destroy()).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, transfers, server };
}

/** What a first visit to `appUrl` transfers until `settled` resolves, and before its first screen. */
export async function meterVisit(page: Page, appUrl: string, settled: () => Promise<unknown>) {
  const meter = await startMeter(appUrl);
  await page.addInitScript(() => {
    new MutationObserver((_changes, observer) => {
      if (!document.querySelector("main h1")) return;
      observer.disconnect();
      Reflect.set(window, "firstScreenAt", Date.now());
    }).observe(document, { childList: true, subtree: true });
  });
  try {
    await page.goto(meter.url);
    await page.locator("main h1").waitFor();
    await settled();
  } finally {
    meter.server.close().closeAllConnections();
  }
  // A file counts in full once it is requested, even if the screen did not wait for it.
  const shownAt = await page.evaluate(() => Reflect.get(window, "firstScreenAt"));
  const early = meter.transfers.filter(({ requestedAt }) => requestedAt <= shownAt);
  return { all: meter.transfers, early };
}
