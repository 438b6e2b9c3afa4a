import type { Evaluation, Measures } from "../../../../worker/protocol/benchmarks.ts";
import { AGENT, route } from "../route.ts";
import { type BenchmarkEvaluation, benchmarksResponse } from "../schemas/agent-state.ts";

function measuresOf(of: Measures): Pick<BenchmarkEvaluation, "score" | "cost" | "durationMs"> {
  return { score: of.score, cost: of.cost, durationMs: of.duration_ms };
}

function describe(evaluation: Evaluation): BenchmarkEvaluation {
  const { time, version, provider, summary } = evaluation;
  return {
    ...{ time, version, provider, summary, ...measuresOf(evaluation) },
    modelId: evaluation.model_id,
    thinkingLevel: evaluation.thinking_level,
    summaryTitle: evaluation.summary_title,
    cases: evaluation.cases.map((one) => ({
      case: one.case,
      ...measuresOf(one),
      runs: one.runs.map((run) => ({ sessionId: run.session_id, ...measuresOf(run) })),
    })),
  };
}

export const benchmarkRoutes = [
  route("listBenchmarks", `GET ${AGENT}/benchmarks`, {
    summary: "List the agent's benchmarks, with their scores",
    reply: benchmarksResponse,
    handle: async ({ engine, params }) => ({
      benchmarks: (await engine.query("benchmark.list", params))
        .filter(({ benchmark }) => benchmark.agentId === params.agentId)
        .map(({ benchmark: { benchmarkId, title, description, runs, cases }, scoreboard }) => ({
          ...{ id: benchmarkId, title, description, runs, caseCount: cases.length },
          evaluations: scoreboard.evaluations.map(describe),
        })),
    }),
  }),
];
