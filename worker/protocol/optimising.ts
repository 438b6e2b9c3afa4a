// An optimisation and its rounds, as they are stored and as clients see them.
import { z } from "zod";
import { FULL_SCORE, MAX_PARALLEL, MAX_RUNS } from "./benchmarks.ts";
import { count } from "./client/benchmarks.ts";
import { model } from "./client/fields.ts";
import type { Decision } from "./comparison.ts";
import type { FileChange } from "./messages.ts";

export const MAX_ROUNDS = 20;
export const DEFAULT_ROUNDS = 3;
/** With fewer, a case shows nothing of its own noise. */
export const USUAL_RUNS = 3;

const TARGET = `The target must be a score above 0, up to ${FULL_SCORE}.`;
const BUDGET = "The budget must be an amount of US dollars above 0.";

export const optimiseSettings = z.object({
  rounds: count("Rounds", MAX_ROUNDS).default(DEFAULT_ROUNDS),
  /** The mean score at which to stop. */
  target: z.number(TARGET).positive(TARGET).max(FULL_SCORE, TARGET).default(FULL_SCORE),
  /** For all runs, their judging and the optimiser. */
  maxCost: z.number(BUDGET).positive(BUDGET).optional(),
  /** By default the benchmark's, or `USUAL_RUNS` if that is more. */
  runs: count("Runs", MAX_RUNS).optional(),
  parallel: count("Parallel runs", MAX_PARALLEL).optional(),
  runtime: z.string().optional(),
  /** The model that is tested. */
  model: model.optional(),
  /** The model that proposes changes. By default, the project's. */
  optimiser: model.optional(),
});
export type OptimiseSettings = z.output<typeof optimiseSettings>;

/** A file that differs between two states of an agent. */
export interface AgentChange extends Omit<FileChange, "kind"> {
  kind: FileChange["kind"] | "deleted";
  isBinary?: true;
}

const roundSchema = z.object({
  stage: z.enum(["measuring", "proposing", "testing"]),
  /** The version that it began from. */
  from: z.int(),
  /** Digests of how the agent behaved then, and of how it would with the change. */
  base: z.string(),
  candidate: z.string().optional(),
  /** The optimiser's. */
  sessionId: z.string().optional(),
  /** The change, in the optimiser's words. */
  summary: z.string().optional(),
  changes: z.array(z.custom<AgentChange>()).default([]),
  decision: z.custom<Decision>().optional(),
  /** The version that the change becomes. It is noted before the agent is touched. */
  to: z.int().optional(),
  /** Absent until it has ended. `overtaken`: someone else changed the agent or a case meanwhile. */
  outcome: z
    .enum([
      "kept",
      "worse",
      "within_noise",
      "held_out_worse",
      "incomplete",
      "unchanged",
      "refused",
      "overtaken",
    ])
    .optional(),
  /** Why the change was refused. */
  problem: z.string().optional(),
  /** US dollars, by stage. */
  spent: z.object({ measuring: z.number(), proposing: z.number(), testing: z.number() }),
});
export type Round = z.output<typeof roundSchema>;

export const optimisationSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  startedAt: z.number(),
  settings: optimiseSettings,
  rounds: z.array(roundSchema),
  /** Absent while it runs. `nothing_lost`: the visible cases have full marks. */
  ending: z
    .enum(["target", "rounds", "budget", "nothing_lost", "stopped", "failed", "interrupted"])
    .optional(),
  problem: z.string().optional(),
});
export type Optimisation = z.output<typeof optimisationSchema>;

export function spentOn({ rounds }: Optimisation): number {
  return rounds.flatMap(({ spent }) => Object.values(spent)).reduce((sum, one) => sum + one, 0);
}

/** US dollars that a stage of the last round may spend in all. */
export function allowance(run: Optimisation, stage: Round["stage"]): number {
  return (run.settings.maxCost ?? Infinity) - spentOn(run) + (run.rounds.at(-1)?.spent[stage] ?? 0);
}

/** The name under which a round measures the agent as it was, or as it would be. */
export function evaluationIdOf(run: Optimisation, stage: "measuring" | "testing"): string {
  return `${run.id}-${run.rounds.length}-${stage === "measuring" ? "before" : "after"}`;
}
