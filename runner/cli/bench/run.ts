import type { Evaluation, RunScore } from "../../../worker/protocol/benchmarks.ts";
import type {
  BenchmarkView,
  EvaluationProgress,
  RunPlan,
} from "../../../worker/protocol/client/benchmarks.ts";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import { shellQuote } from "../../../worker/protocol/shell-quote.ts";
import { findModel } from "../../node/find-model.ts";
import { EXIT } from "../exit.ts";
import type { PlaceFlags } from "../options.ts";
import { formatCost, print, printJson, printTable, remark } from "../print.ts";
import { oneLine } from "../printable.ts";
import {
  formatMeasure,
  formatScore,
  MEASURES,
  modelNamed,
  untilEnded,
  warn,
  withBench,
  type Wording,
} from "./open.ts";

interface Flags extends PlaceFlags {
  case?: string[];
  runs?: number;
  snapshot?: string;
  provider?: string;
  modelId?: string;
  judge?: string;
  parallel?: number;
  maxCost?: number;
  confine?: boolean;
  estimate?: boolean;
  resume?: string | true;
  json?: boolean;
}

export function run(benchmarkId: string, flags: Flags): Promise<void> {
  return withBench(flags, async (client, words) => {
    const view = unwrap(await client.query("benchmark.get", { benchmarkId }));
    warn(view);
    const resumed = flags.resume === undefined ? undefined : unfinishedIn(view, flags.resume);
    const plan = resumed ? { benchmarkId } : await planOf(client, benchmarkId, flags);
    if (!resumed || flags.estimate) await tellEstimate(client, plan, flags, words);
    if (flags.estimate) return;

    const { parallel, maxCost = resumed?.maxCost } = flags;
    const end = await carryOut(
      client,
      { ...plan, evaluationId: resumed?.id, parallel, maxCost },
      words,
    );
    const { scoreboard } = unwrap(await client.query("benchmark.get", { benchmarkId }));
    const evaluation = scoreboard.evaluations.find(({ id }) => id === end.id);
    if (evaluation) (flags.json ? printJson : (one: Evaluation) => report(one, words))(evaluation);
    if (evaluation?.isolated === false) remark(words.notIsolated, "yellow");
    if (end.spent > 0) remark(words.spent(formatCost(end.spent)), "dim");
    if (end.status === "done") return;
    const hint = words.resume(benchmarkId, [end.id, ...flagsToResume(end, flags)].join(" "));
    remark(oneLine(`${end.problem ?? ""} ${hint}`), "yellow");
    process.exitCode ??= end.status === "capped" ? EXIT.capped : EXIT.failed;
  });
}

/** Those without which it would go on elsewhere, unconfined, or not at all. */
function flagsToResume({ status }: EvaluationProgress, flags: Flags): string[] {
  const place = { root: flags.root, "project-id": flags.projectId, "agent-id": flags.agentId };
  return [
    ...Object.entries(place).flatMap(([name, value]) =>
      value ? `--${name} ${shellQuote(value)}` : [],
    ),
    ...(flags.confine ? ["--confine"] : []),
    ...(status === "capped" ? ["--max-cost DOLLARS"] : []),
  ];
}

function unfinishedIn({ unfinished }: BenchmarkView, wanted: string | true): EvaluationProgress {
  const [found, other] = unfinished.filter(({ id }) => wanted === true || id === wanted);
  if (found && !other) return found;
  const ids = unfinished.map(({ id }) => id).join(", ");
  throw new FloeError(
    "bad_input",
    ids ? `Name one to resume: ${ids}.` : "No evaluation is unfinished.",
  );
}

async function planOf(client: Client, benchmarkId: string, flags: Flags): Promise<RunPlan> {
  const { runs, snapshot } = flags;
  const [model, judge] = [await findModel(client, flags), await modelNamed(client, flags.judge)];
  return { benchmarkId, cases: flags.case, runs, snapshot, model, judge };
}

async function tellEstimate(
  client: Client,
  plan: RunPlan,
  flags: Flags,
  words: Wording,
): Promise<void> {
  const estimate = unwrap(await client.query("benchmark.estimate", plan));
  const { runs, model, cost, basis } = estimate;
  const price = cost === null ? words.unpriced : words.estimate[basis](formatCost(cost));
  const line = oneLine(`${words.plan(runs, model.model_id)} ${price}`);
  if (!flags.estimate) remark(line, "dim");
  else if (flags.json) printJson(estimate);
  else print(line);
}

/** Tells of each run as it ends, and resolves once the evaluation has. */
function carryOut(
  client: Client,
  order: RunPlan & { evaluationId?: string; parallel?: number; maxCost?: number },
  words: Wording,
): Promise<EvaluationProgress> {
  const told = new Set<number>();
  const ended = new Promise<EvaluationProgress>((resolve) => {
    client.subscribe({ name: "benchmarks" }, (event) => {
      if (event.type !== "progress") return;
      const { runs, status } = event.progress;
      runs.forEach(({ case: name, score, problem }, at) => {
        const outcome = score ? markOf(score) : problem && words.unscored(problem);
        if (!outcome || told.has(at)) return;
        remark(
          oneLine(`[${told.add(at).size}/${runs.length}] ${name}: ${outcome}`),
          score ? "dim" : "yellow",
        );
      });
      if (status !== "running") resolve(event.progress);
    });
  });
  return untilEnded(async () => {
    const evaluationId = unwrap(await client.submit("evaluation.start", order));
    const stop = (): void =>
      void client.submit("evaluation.stop", { benchmarkId: order.benchmarkId, evaluationId });
    return { ended, stop };
  });
}

function markOf({ score, model_judged }: RunScore): string {
  return `${model_judged ? "≈" : ""}${formatScore(score)}`;
}

function report(evaluation: Evaluation, words: Wording): void {
  const { id, version, model_id, cases, judge } = evaluation;
  printTable(
    [words.case, words.runs, ...MEASURES.map((measure) => words.measures[measure])],
    [
      ...cases.map((one) => [
        one.held_out ? words.heldOut(one.case) : one.case,
        one.runs.map(markOf).join(" "),
        ...MEASURES.map((measure) => formatMeasure(measure, one[measure])),
      ]),
      [words.mean, "", ...MEASURES.map((measure) => formatMeasure(measure, evaluation[measure]))],
    ],
  );
  if (judge) print(oneLine(words.judgedBy(judge.model_id)));
  print(oneLine(words.recorded(id, version, model_id)));
}
