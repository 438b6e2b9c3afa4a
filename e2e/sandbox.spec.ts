import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Page, Worker } from "@playwright/test";
import { build, createServer as createDevServer, type InlineConfig } from "vite";
import { startServer, type RunningServer } from "../runner/serve/server.ts";
import { staticPage } from "../web/build/static-page.ts";
import { RUNTIME_CONTRACT } from "../worker/testing/runtime-contract.ts";
import { expect, test } from "./fixtures.ts";
import { builtSandbox } from "./support/built-sandbox.ts";

let siteDir: string;
let server: RunningServer;

function harnessConfig(): InlineConfig {
  const root = fileURLToPath(new URL("sandbox", import.meta.url));
  const cacheDir = join(siteDir, "cache");
  const plugins = [builtSandbox(), staticPage()];
  return { configFile: false, logLevel: "error", root, cacheDir, base: "./", plugins };
}

// In one worker, so that it is built once.
test.describe.configure({ mode: "default" });

// The harness runs as the app does: built, under a sub-path, with the app's policy and headers.
test.beforeAll(async () => {
  siteDir = await mkdtemp(join(tmpdir(), "floe-sandbox-"));
  await build({ ...harnessConfig(), build: { outDir: join(siteDir, "sub/path") } });
  await writeFile(join(siteDir, "index.html"), "");
  server = await startServer({ siteDir, port: 0 });
});

test.afterAll(async () => {
  await server.close();
  await rm(siteDir, { recursive: true });
});

test.beforeEach(({ page }) => page.goto(new URL("/sub/path/index.html", server.url).href));

function run(page: Page, line: string) {
  return page.evaluate((line) => harness.run(line), line);
}

async function shellWorker(page: Page): Promise<Worker> {
  const [worker] = await Promise.all([page.waitForEvent("worker"), run(page, "true")]);
  return worker;
}

test("the sandbox keeps the runtime contract", async ({ page }) => {
  test.slow();
  for (const [index, { name }] of RUNTIME_CONTRACT.entries()) {
    await test.step(name, () => page.evaluate((index) => harness.runCase(index), index));
  }
  // Three used sandboxes, and a spare.
  await expect.poll(() => page.locator("iframe").count()).toBeLessThanOrEqual(4);
});

test("what a command wrote is there after a reload", async ({ page }) => {
  await run(page, "mkdir notes; echo 東京 > notes/a.txt; chmod +x notes/a.txt");
  await page.reload();
  expect((await run(page, "cat notes/*; stat -c %a notes/a.txt")).output).toBe("東京\n755\n");
});

test("code in the sandbox cannot open the app's storage", async ({ page, problems }) => {
  const worker = await shellWorker(page);
  const seen = await worker.evaluate(async () => {
    const attempts = [
      () => indexedDB.open("floe"),
      () => indexedDB.databases(),
      () => caches.keys(),
      () => navigator.storage.getDirectory(),
      () => navigator.locks.query(),
    ];
    const outcomes = await Promise.allSettled(attempts.map(async (attempt) => attempt()));
    return { origin, outcomes: outcomes.map(({ status }) => status) };
  });
  expect(seen).toEqual({ origin: "null", outcomes: Array(5).fill("rejected") });
  expect(await page.evaluate(() => indexedDB.databases())).toMatchObject([{ name: "floe" }]);
  // Chromium also reports one of the refusals as an unhandled rejection.
  expect(problems.splice(0).length).toBeLessThanOrEqual(1);
});

test("code in the sandbox cannot reach a server that the page can", async ({ page }) => {
  const requests: (string | undefined)[] = [];
  const target = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end();
  });
  await new Promise<void>((resolve) => target.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${(target.address() as AddressInfo).port}`;

  try {
    const worker = await shellWorker(page);
    const outcomes = await worker.evaluate(async (url) => {
      const opened = (source: WebSocket | EventSource) =>
        new Promise((onopen, onerror) => Object.assign(source, { onopen, onerror }));
      const attempts = [
        () => fetch(`${url}/fetch`, { mode: "no-cors" }),
        () => Reflect.get(self, "importScripts")(`${url}/script`),
        () => new Function("url", "return import(url)")(`${url}/module`),
        () => opened(new WebSocket(url.replace("http", "ws"))),
        () => opened(new EventSource(`${url}/events`)),
      ];
      const settled = await Promise.allSettled(attempts.map(async (attempt) => attempt()));
      return settled.map(({ status }) => status);
    }, url);
    await page.evaluate((url) => fetch(`${url}/page`).then(() => {}), url);

    expect(outcomes).toEqual(Array(5).fill("rejected"));
    expect(requests).toEqual(["/page"]);
  } finally {
    target.close().closeAllConnections();
  }
});

test("a failed download of the shell is reported, and the next command tries again", async ({
  page,
}) => {
  await page.route("**/sandbox-worker*", (route) => route.abort(), { times: 1 });
  const failed = await run(page, "echo a");
  expect(failed).toEqual({ code: 1, output: expect.stringContaining("could not be loaded") });
  expect(await run(page, "echo a")).toEqual({ code: 0, output: "a\n" });
});

test("a sandbox that the browser has ended is replaced", async ({ page }) => {
  await run(page, "echo a > f");
  await page
    .locator("iframe")
    .first()
    .evaluate((frame) => frame.remove());
  expect((await run(page, "cat f")).output).toBe("a\n");
});

test("the sandbox works under the development server", async ({ page }) => {
  const dev = await createDevServer({
    ...harnessConfig(),
    server: { host: "127.0.0.1", port: 0, watch: null },
    optimizeDeps: { noDiscovery: true },
  });
  try {
    await page.goto((await dev.listen()).resolvedUrls.local[0]);
    expect((await run(page, "echo a | gzip | zcat")).output).toBe("a\n");
    await page.close();
  } finally {
    await dev.close();
  }
});
