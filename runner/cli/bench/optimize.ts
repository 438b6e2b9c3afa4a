import type { BenchmarkRef } from "../../../worker/protocol/benchmarks.ts";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { describeComparison } from "../../../worker/protocol/comparison.ts";
import { unwrap } from "../../../worker/protocol/failure.ts";
import {
  type Optimisation,
  type OptimiseSettings,
  type Round,
  spentOn,
} from "../../../worker/protocol/optimising.ts";
import { findModel } from "../../node/find-model.ts";
import { EXIT } from "../exit.ts";
import type { PlaceFlags } from "../options.ts";
import { formatCost, print, printJson, remark } from "../print.ts";
import { oneLine, printable } from "../printable.ts";
import { modelNamed, untilEnded, warn, withBench, type Wording } from "./open.ts";

interface Flags extends PlaceFlags, Partial<Omit<OptimiseSettings, "model" | "optimiser">> {
  provider?: string;
  modelId?: string;
  optimizer?: string;
  confine?: boolean;
  json?: boolean;
}

type Words = Wording["optimize"];

export function optimize(benchmarkId: string, flags: Flags): Promise<void> {
  return withBench(flags, async (client, shared) => {
    const words = shared.optimize;
    const view = unwrap(await client.query("benchmark.get", { benchmarkId }));
    warn(view);
    const { projectId, agentId, cases } = view.benchmark;
    if (!cases.some(({ heldOut }) => heldOut)) remark(words.noneHeldOut, "yellow");
    const benchmark = { projectId, agentId, benchmarkId };
    const model = await findModel(client, flags);
    const optimiser = await modelNamed(client, flags.optimizer);

    const run = await untilEnded(async () => {
      const order = { ...flags, benchmark, model, optimiser };
      const id = unwrap(await client.submit("optimise.start", order));
      return {
        ended: follow(client, benchmark, id, teller(words, flags.json)),
        stop: () => void client.submit("optimise.stop", { benchmark }),
      };
    });

    if (flags.json) printJson(run);
    const { scoreboard } = unwrap(await client.query("benchmark.get", { benchmarkId }));
    if (scoreboard.evaluations.at(-1)?.isolated === false) remark(shared.notIsolated, "yellow");
    if (spentOn(run) > 0) remark(shared.spent(formatCost(spentOn(run))), "dim");
    if (run.ending) remark(oneLine(`${words.endings[run.ending]} ${run.problem ?? ""}`));
    if (run.ending === "budget") process.exitCode ??= EXIT.capped;
    if (run.ending === "failed") process.exitCode ??= EXIT.failed;
  });
}

function follow(
  client: Client,
  benchmark: BenchmarkRef,
  id: string,
  onChange: (run: Optimisation) => void,
): Promise<Optimisation> {
  return new Promise((resolve) => {
    client.subscribe({ name: "optimisations", benchmark }, ({ optimisations }) => {
      const run = optimisations.find((one) => one.id === id);
      if (run) onChange(run);
      if (run?.ending) resolve(run);
    });
  });
}

/** Tells of each stage as it begins, and of each round as it ends. */
function teller(words: Words, isQuiet = false): (run: Optimisation) => void {
  const told = new Set<string>();
  return ({ rounds }) => {
    rounds.forEach((round, index) => {
      const title = words.round(index + 1);
      const step = `${title} ${round.outcome ?? round.stage}`;
      if (told.has(step)) return;
      told.add(step);
      if (!round.outcome) remark(`${title} ${words.stages[round.stage]}`, "dim");
      else if (!isQuiet) print(`${title} ${report(round, round.outcome, words)}`);
    });
  };
}

function report(round: Round, outcome: NonNullable<Round["outcome"]>, words: Words): string {
  const { visible, heldOut } = round.decision ?? {};
  const details = [
    round.problem,
    round.summary?.split("\n")[0],
    visible && `${words.visible} ${describeComparison(visible)}`,
    heldOut && `${words.heldOut} ${describeComparison(heldOut)}`,
  ].flatMap((line) => (line ? oneLine(line) : []));
  const diffs = round.changes.flatMap(({ path, diff }) => [path, ...diff.split("\n")]);
  const verdict = outcome === "kept" ? words.kept(round.to ?? 0) : words.outcomes[outcome];
  return [verdict, ...details, ...(outcome === "kept" ? diffs.map(printable) : [])].join("\n  ");
}
