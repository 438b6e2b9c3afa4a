// What the bench commands share: an engine, and the way they write scores and problems.
import type { Measures } from "../../../worker/protocol/benchmarks.ts";
import type { BenchmarkView } from "../../../worker/protocol/client/benchmarks.ts";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { unwrap } from "../../../worker/protocol/failure.ts";
import type { ModelRef } from "../../../worker/protocol/model.ts";
import { placeOf, withLocalEngine } from "../../node/engine.ts";
import { fullName, onlyFitting } from "../../node/find-model.ts";
import type { PlaceFlags } from "../options.ts";
import { formatCost, formatSeconds, remark } from "../print.ts";
import { oneLine } from "../printable.ts";
import { abortOnSignals } from "../signals.ts";
import { type Words, wordsFor } from "../words/index.ts";

export type Wording = Words["bench"];

export const MEASURES = ["score", "cost", "duration_ms"] as const;

export async function withBench(
  flags: PlaceFlags & { confine?: boolean },
  work: (client: Client, words: Wording) => Promise<void>,
): Promise<void> {
  const place = placeOf(flags);
  const { bench: words } = await wordsFor(place.root);
  const options = { confine: flags.confine, agentsAreFrozen: true };
  await withLocalEngine(place, (client) => work(client, words), options);
}

/** Waits for the work that `start` begins, and stops it on a signal. */
export async function untilEnded<End>(
  start: () => Promise<{ ended: Promise<End>; stop: () => void }>,
): Promise<End> {
  const stopped = abortOnSignals();
  // Commands do not hold the process open, and nothing else may while a check runs.
  const awake = setInterval(() => {}, 60_000);
  try {
    const { ended, stop } = await start();
    if (stopped.aborted) stop();
    stopped.addEventListener("abort", stop);
    return await ended;
  } finally {
    clearInterval(awake);
  }
}

/** `name` is ID or PROVIDER/ID. An ID may itself hold a slash. */
export async function modelNamed(client: Client, name?: string): Promise<ModelRef | undefined> {
  if (name === undefined) return undefined;
  const models = unwrap(await client.query("model.list", {}));
  const exact = models.find((one) => fullName(one) === name);
  return onlyFitting(models, { provider: exact?.provider, modelId: exact?.model_id ?? name });
}

export function warn({ benchmark, scoreboard }: BenchmarkView): void {
  for (const { message } of [...benchmark.problems, ...scoreboard.problems]) {
    remark(oneLine(`${benchmark.benchmarkId}/${message}`), "yellow");
  }
}

export function formatScore(score: number): string {
  return String(Number(score.toFixed(1)));
}

export function formatMeasure(measure: keyof Measures, value: number | null): string {
  if (measure === "cost" || value === null) return formatCost(value);
  return measure === "score" ? formatScore(value) : formatSeconds(value);
}
