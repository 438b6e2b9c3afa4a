import { NATS_SERVER, NO_NATS, startNats } from "../../../relay/testing/nats-server.ts";
import { type Benchmark, type Figure, interleave } from "../benchmark.ts";
import type { Program } from "../program.ts";
import { DOWNLOAD_BYTES, ECHOES, ROUNDS, startPath, withPrograms } from "./index.ts";

const BASELINE = "one relay";

/** The host is at one relay and its guest at another. */
async function compare(start: () => Program, address: string): Promise<Figure[]> {
  const [one, host, two] = [await startPath(start, "floe"), start(), start()];
  await host.ask("floeHost", await start().ask("natsMiddle", address));
  await two.ask("floeGuest", await start().ask("natsMiddle", address));
  async function figure(name: string, unit: string, question: string, size: number) {
    const medians = await interleave(ROUNDS, {
      one: () => one.ask<number>(question, size),
      two: () => two.ask<number>(question, size),
    });
    return { name, unit, value: medians.two, baseline: { name: BASELINE, value: medians.one } };
  }
  return [
    await figure("Round trip through two relays", "ms", "roundTripMs", ECHOES),
    await figure("Throughput through two relays", "MB/s", "megabytesPerSecond", DOWNLOAD_BYTES),
  ];
}

export const twoRelays: Benchmark = {
  name: "two relays on nats",
  async run() {
    if (!NATS_SERVER) {
      console.warn(NO_NATS);
      return [];
    }
    const nats = await startNats();
    const entry = new URL("node.ts", import.meta.url);
    return withPrograms(entry, (start) => compare(start, nats.url)).finally(nats.close);
  },
};
