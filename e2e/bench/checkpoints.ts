import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright";
import { createDiskCheckpoints } from "../../runner/node/checkpoints/store.ts";
import { createDiskFiles } from "../../runner/node/files.ts";
import { findChromium } from "../../runner/scripts/chromium.js";
import { CHROMIUM_ARGS } from "../support/chromium-args.ts";
import { type Benchmark, type Figure, interleave } from "./benchmark.ts";
import { prepare, type Workload } from "./checkpoints-workload.ts";
import { bundleForPage } from "./program.ts";

const [SMALL, LARGE] = [1000, 10_000];
const ROUNDS = 5;
/** The disk store reads a file again until its times have settled. */
const SETTLING_MS = 2500;

type Measure = (size: number, name: keyof Workload, changed: number) => Promise<number>;

async function compare(measure: Measure, isFlat: boolean): Promise<Figure[]> {
  const ms = await interleave(ROUNDS, {
    small: () => measure(SMALL, "turn", 10),
    large: () => measure(LARGE, "turn", 10),
    smallRewind: () => measure(SMALL, "rewind", 10),
    largeRewind: () => measure(LARGE, "rewind", 10),
    smallHundred: () => measure(SMALL, "turn", 100),
    largeHundred: () => measure(LARGE, "turn", 100),
  });
  const { readAll } = await interleave(1, { readAll: () => measure(LARGE, "readAll", 0) });
  const bySize = (name: string, value: number, small: number): Figure => ({
    name,
    unit: "ms",
    value,
    baseline: { name: "of 1,000", value: small },
    target: isFlat ? { atMost: 2 * small } : undefined,
  });
  return [
    bySize("change 10 files of 10,000", ms.large, ms.small),
    bySize("change 100 files of 10,000", ms.largeHundred, ms.smallHundred),
    bySize("rewind 10 files of 10,000", ms.largeRewind, ms.smallRewind),
    {
      name: "change 10 files of 10,000",
      unit: "ms",
      value: ms.large,
      baseline: { name: "reading every file once", value: readAll },
      target: { atMost: readAll },
    },
  ];
}

export const browserCheckpoints: Benchmark = {
  name: "checkpoints in the browser",
  async run() {
    const content = await bundleForPage(new URL("./checkpoints-page.ts", import.meta.url));
    const server = createServer((_request, response) => response.end()).listen(0, "127.0.0.1");
    await once(server, "listening");
    // Without a profile, IndexedDB would live in memory.
    const profile = mkdtempSync(join(tmpdir(), "floe-bench-"));
    const browser = await chromium.launchPersistentContext(profile, {
      executablePath: await findChromium(),
      args: CHROMIUM_ARGS,
    });
    try {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      await page.addScriptTag({ content });
      for (const size of [SMALL, LARGE]) await page.evaluate(`bench.fill(${size})`);
      return await compare(
        (...args) => page.evaluate(`bench.measure(...${JSON.stringify(args)})`),
        true,
      );
    } finally {
      await browser.close();
      server.close();
      rmSync(profile, { recursive: true, force: true });
    }
  },
};

export const diskCheckpoints: Benchmark = {
  name: "checkpoints on disk",
  async run() {
    const folder = mkdtempSync(join(tmpdir(), "floe-bench-"));
    const files = createDiskFiles();
    const workloads = new Map<number, Workload>();
    try {
      for (const size of [SMALL, LARGE]) {
        const workspace = join(folder, String(size));
        mkdirSync(workspace);
        const store = createDiskCheckpoints(join(folder, "data"), { workspace, scratchpad: "one" });
        workloads.set(size, await prepare(files, files, store, workspace, size));
      }
      await sleep(SETTLING_MS);
      return await compare((size, name, changed) => workloads.get(size)[name](changed), false);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  },
};
