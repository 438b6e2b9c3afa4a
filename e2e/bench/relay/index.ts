import { type Benchmark, interleave } from "../benchmark.ts";
import { compileProgram, type Program } from "../program.ts";

const BASELINE = "bare ws forwarder";
export const ROUNDS = 5;
export const ECHOES = 2000;
export const DOWNLOAD_BYTES = 64 * 1024 * 1024;
const IDLE_CONNECTIONS = 2000;

type Kind = "bare" | "floe";

export async function withPrograms<Value>(
  entry: URL,
  work: (start: () => Program) => Promise<Value>,
): Promise<Value> {
  const start = await compileProgram(entry);
  const started: Program[] = [];
  try {
    return await work(() => started[started.push(start()) - 1]);
  } finally {
    await Promise.all(started.map((program) => program.stop()));
  }
}

/** Three processes in a row. The result is the one that asks. */
export async function startPath(start: () => Program, kind: Kind): Promise<Program> {
  const [middle, host, guest] = [start(), start(), start()];
  const url = await middle.ask(`${kind}Middle`);
  await host.ask(`${kind}Host`, url);
  await guest.ask(`${kind}Guest`, url);
  return guest;
}

async function kibibytesPerConnection(start: () => Program, kind: Kind): Promise<number> {
  const [middle, clients] = [start(), start()];
  const url = await middle.ask(`${kind}Middle`);
  const before = await middle.ask<number>("residentBytes");
  await clients.ask("connectIdle", url, IDLE_CONNECTIONS, kind === "floe");
  return ((await middle.ask<number>("residentBytes")) - before) / IDLE_CONNECTIONS / 1024;
}

export const relay: Benchmark = {
  name: "relay",
  run: () =>
    withPrograms(new URL("node.ts", import.meta.url), async (start) => {
      const [bare, floe] = [await startPath(start, "bare"), await startPath(start, "floe")];
      const compare = (question: string, size: number) =>
        interleave(ROUNDS, {
          bare: () => bare.ask<number>(question, size),
          floe: () => floe.ask<number>(question, size),
        });
      const trip = await compare("roundTripMs", ECHOES);
      const speed = await compare("megabytesPerSecond", DOWNLOAD_BYTES);
      return [
        {
          name: "Encrypted round trip",
          unit: "ms",
          value: trip.floe,
          baseline: { name: BASELINE, value: trip.bare },
          target: { atMost: 2 * trip.bare },
        },
        {
          name: "Encrypted throughput",
          unit: "MB/s",
          value: speed.floe,
          baseline: { name: BASELINE, value: speed.bare },
          target: { atLeast: speed.bare / 2 },
        },
        {
          name: `Relay memory for each of ${IDLE_CONNECTIONS} idle connections`,
          unit: "KiB",
          value: await kibibytesPerConnection(start, "floe"),
          baseline: { name: BASELINE, value: await kibibytesPerConnection(start, "bare") },
          target: { atMost: 25 },
        },
      ];
    }),
};
