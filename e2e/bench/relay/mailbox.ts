import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NATS_SERVER, NO_NATS, startNats } from "../../../relay/testing/nats-server.ts";
import { type Benchmark, type Figure, interleave } from "../benchmark.ts";
import type { Program } from "../program.ts";
import { withPrograms } from "./index.ts";

const BASELINE = "bare ws server that syncs a file";
const ROUNDS = 3;
const SMALL = 1024;
const LARGE = 256 * 1024;
const LARGE_ENTRIES = 64;
const SPACES = 32;

const megabytesPerSecond = (ms: number): number => (LARGE * LARGE_ENTRIES) / 1000 / ms;

/** In order, since the read takes what the step before it wrote. */
const STEPS: [name: string, unit: string, measure: (devices: Program) => Promise<number>][] = [
  ["one append of 1 KiB", "ms", async (devices) => (await appendMs(devices, 1, 200, SMALL)) / 200],
  [
    `appends of 1 KiB in ${SPACES} spaces`,
    "a second",
    async (devices) => (SPACES * 50 * 1000) / (await appendMs(devices, SPACES, 50, SMALL)),
  ],
  [
    "appends of 256 KiB",
    "MB/s",
    async (devices) => megabytesPerSecond(await appendMs(devices, 1, LARGE_ENTRIES, LARGE)),
  ],
  [
    "reading them",
    "MB/s",
    async (devices) => megabytesPerSecond(await devices.ask("readMs", LARGE_ENTRIES)),
  ],
];

function appendMs(devices: Program, count: number, times: number, bytes: number): Promise<number> {
  return devices.ask("appendMs", count, times, bytes);
}

/** `places` has the folder or the address that each kind of server is given. */
async function compare(start: () => Program, places: Record<string, string>): Promise<Figure[]> {
  const users: [string, Program][] = [];
  for (const [kind, place] of Object.entries(places)) {
    const devices = start();
    await devices.ask("use", await start().ask(`${kind}Server`, place), kind === "bare");
    users.push([kind, devices]);
  }
  const figures: Figure[] = [];
  for (const [name, unit, measure] of STEPS) {
    const turns = users.map(([kind, devices]) => [kind, () => measure(devices)]);
    const { bare, ...stores } = await interleave(ROUNDS, Object.fromEntries(turns));
    for (const [kind, value] of Object.entries(stores)) {
      const baseline = { name: BASELINE, value: bare };
      figures.push({ name: `Mailbox (${kind}): ${name}`, unit, value, baseline });
    }
  }
  return figures;
}

export const mailbox: Benchmark = {
  name: "mailbox",
  async run() {
    const folder = mkdtempSync(join(tmpdir(), "floe-bench-"));
    const nats = NATS_SERVER ? await startNats() : void console.warn(NO_NATS);
    try {
      const places = { bare: folder, embedded: folder, ...(nats && { nats: nats.url }) };
      const entry = new URL("mailbox-node.ts", import.meta.url);
      return await withPrograms(entry, (start) => compare(start, places));
    } finally {
      await nats?.close();
      rmSync(folder, { recursive: true, force: true });
    }
  },
};
