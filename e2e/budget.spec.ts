import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { en } from "../web/strings/en/index.ts";
import { zh } from "../web/strings/zh/index.ts";
import { expect, test } from "./fixtures.ts";
import { savedForOffline } from "./support/offline-copy.ts";

test.use({ serviceWorkers: "allow" });

const BUDGET_BYTES = 120_000;
const VISITORS = [
  { locale: "de-DE", tag: "en", words: en },
  { locale: "zh-Hans-SG", tag: "zh-CN", words: zh },
];

function sizeOf(transfers: { bytes: number }[]): number {
  return transfers.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Stands between browser and server, where the requests of workers show too. */
async function startMeter(target: string) {
  const transfers: { path: string; requestedAt: number; bytes: number }[] = [];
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

for (const { locale, tag, words } of VISITORS) {
  test.describe(locale, () => {
    test.use({ locale });

    test("the first screen takes at most 120 KB, and the offline copy starts after it", async ({
      page,
      app,
    }) => {
      const meter = await startMeter(app.url);
      await page.addInitScript(() => {
        new MutationObserver((_changes, observer) => {
          if (!document.querySelector("main h1")) return;
          observer.disconnect();
          Reflect.set(window, "firstScreenAt", Date.now());
        }).observe(document, { childList: true, subtree: true });
      });
      try {
        await page.goto(meter.url);
        await expect(page.getByRole("main").getByRole("heading", { level: 1 })).toHaveText(
          words.welcome.title,
        );
        await expect(page.locator("html")).toHaveAttribute("lang", tag);
        await savedForOffline(page);
      } finally {
        meter.server.close().closeAllConnections();
      }

      // A file counts in full once it is requested, even if the screen did not wait for it.
      const shownAt = await page.evaluate(() => Reflect.get(window, "firstScreenAt"));
      const early = meter.transfers.filter(({ requestedAt }) => requestedAt <= shownAt);
      const offlineCopyStart = meter.transfers.findIndex(({ path }) => path === "/sw.js");
      const breakdown = early.map(({ path, bytes }) => `${bytes}\t${path}`).join("\n");
      const withEngine = sizeOf(meter.transfers.slice(0, offlineCopyStart));
      console.log(
        `First screen (${tag}): ${sizeOf(early) / 1000} KB. With the engine: ${withEngine / 1000} KB.`,
      );
      expect(breakdown).toContain(".js");
      expect(breakdown).not.toContain("/sw.js");
      expect(sizeOf(early), breakdown).toBeLessThanOrEqual(BUDGET_BYTES);
      expect(breakdown.match(/strings-[a-z]+/g)).toEqual([`strings-${tag.slice(0, 2)}`]);
    });
  });
}
