import { z } from "zod";
import {
  type Benchmark,
  type BenchmarkRef,
  type Evaluation,
  MAX_PARALLEL,
  MAX_RUNS,
  type RunScore,
  type Scoreboard,
} from "../benchmarks.ts";
import type { PairedComparison } from "../comparison.ts";
import type { ModelRef } from "../model.ts";
import { MAX_MESSAGE_LENGTH, MAX_TITLE_LENGTH } from "../settings.ts";
import { bytes, model, session } from "./fields.ts";
import { takes } from "./operation.ts";
import { forAgent, id, inProject } from "./place.ts";

export function count(what: string, most: number): z.ZodInt {
  const rule = `${what} must be a whole number from 1 to ${most}.`;
  return z.int(rule).min(1, rule).max(most, rule);
}

const benchmark = forAgent.extend({ benchmarkId: id });
const evaluation = benchmark.extend({ evaluationId: id });
const folderName = z.string().regex(/^[^./\\][^/\\]*$/, "A name has no slash and no leading dot.");
const oneCase = benchmark.extend({ name: folderName });
const text = z.string().max(MAX_MESSAGE_LENGTH, "A text holds up to 1,000,000 characters.");
const runs = count("The number of runs", MAX_RUNS);

const about = z.object({
  title: z.string().trim().min(1, "Give the benchmark a title.").max(MAX_TITLE_LENGTH),
  description: text.default(""),
  runs,
});
export type BenchmarkAbout = z.output<typeof about>;

const caseTexts = z.object({ statement: text, rubric: text, check: text, heldOut: z.boolean() });
export type CaseTexts = z.output<typeof caseTexts>;

const plan = benchmark.extend({
  /** The name of a snapshot to test in place of the agent as it is. */
  snapshot: folderName.optional(),
  cases: z.array(z.string()).optional(),
  runs: runs.optional(),
  model: model.optional(),
  judge: model.optional(),
});
export type RunPlan = z.output<typeof plan>;

export interface CaseContents extends CaseTexts {
  /** The tested agent's input files. */
  files: { path: string; size: number }[];
}

export interface Estimate {
  runs: number;
  model: ModelRef;
  /** Set if some case needs one. */
  judge?: ModelRef;
  /** US dollars. Null where the model has no price, and then no cap can act. */
  cost: number | null;
  /** `measured`: every case has run on this model before. `assumed`: a guess at the tokens. */
  basis: "measured" | "assumed";
}

export interface RunProgress {
  case: string;
  sessionId?: string;
  isUnderWay: boolean;
  score?: RunScore;
  /** Why it has no score. */
  problem?: string;
}

export interface EvaluationProgress {
  id: string;
  /** False if it is part of something larger, which stops and resumes it. */
  standalone: boolean;
  status: "running" | "done" | "stopped" | "capped" | "failed";
  problem?: string;
  version: number;
  model: ModelRef;
  spent: number;
  maxCost?: number;
  runs: RunProgress[];
}

export interface BenchmarkView {
  benchmark: Benchmark;
  scoreboard: Scoreboard;
  unfinished: EvaluationProgress[];
}

export interface EvaluationComparison {
  before: Evaluation;
  after: Evaluation;
  /** Cases that were edited between the two, and so are left out. */
  edited: string[];
  /** Each is absent if no case has it on both sides. */
  score?: PairedComparison;
  cost?: PairedComparison;
  duration_ms?: PairedComparison;
}

/** `changed` is sent first, and whenever a benchmark's files change. */
export interface BenchmarksTopic {
  key: unknown;
  event:
    | { type: "changed" }
    | { type: "progress"; benchmark: BenchmarkRef; progress: EvaluationProgress };
}

export const benchmarkCommands = {
  /** Without an id, it makes a new one. Gives the id. */
  "benchmark.save": takes(
    forAgent.extend({ benchmarkId: id.optional(), ...about.shape }),
  ).returns<string>(),
  /** Its scores and the sessions of its runs go too. */
  "benchmark.delete": takes(benchmark).returns(),
  /** Without a name, it makes a new one. Gives the name. */
  "case.save": takes(
    benchmark.extend({
      name: folderName.optional(),
      ...caseTexts.shape,
      files: z.array(z.object({ path: z.string(), bytes })).default([]),
      removedFiles: z.array(z.string()).default([]),
    }),
  ).returns<string>(),
  "case.delete": takes(oneCase).returns(),
  /** `notes` tell of what could not be carried over. */
  "case.fromSession": takes(session.extend({ benchmarkId: id.optional() })).returns<
    BenchmarkRef & { name: string; notes: string[] }
  >(),
  /** Starts an evaluation, or resumes the one named. Gives its id; the topic tells the rest. */
  "evaluation.start": takes(
    plan.extend({
      evaluationId: id.optional(),
      runtime: z.string().optional(),
      parallel: count("The number of runs at once", MAX_PARALLEL).optional(),
      maxCost: z.number().positive("A cap must be more than 0.").optional(),
    }),
  ).returns<string>(),
  "evaluation.stop": takes(evaluation).returns(),
  /** Records an unfinished evaluation with the scores that it has, and lists the other runs. */
  "evaluation.accept": takes(evaluation).returns(),
  "evaluation.discard": takes(evaluation).returns(),
};

export const benchmarkQueries = {
  /** Those of every agent of the project. */
  "benchmark.list": takes(inProject).returns<BenchmarkView[]>(),
  "benchmark.get": takes(benchmark).returns<BenchmarkView>(),
  "benchmark.estimate": takes(plan).returns<Estimate>(),
  /**
   * Each side is an evaluation's id, or `v3` or a model's id for the latest such. Left out, `after`
   * is the latest, and `before` the one ahead of it.
   */
  "benchmark.compare": takes(
    benchmark.extend({ before: z.string().optional(), after: z.string().optional() }),
  ).returns<EvaluationComparison>(),
  /** Also of a malformed one, so that it can be mended. */
  "case.get": takes(oneCase).returns<CaseContents>(),
};
