import type { Feature, FeatureHost } from "../../feature.ts";
import type { Benchmark, BenchmarkRef } from "../../protocol/benchmarks.ts";
import type { BenchmarkView, RunPlan } from "../../protocol/client/benchmarks.ts";
import { digestOf } from "../../protocol/digest.ts";
import { oneEach } from "../../protocol/one-each.ts";
import { agentIds, chosenAgent } from "../../state/agent.ts";
import type { AgentRef } from "../../state/layout.ts";
import { readSnapshot, unpackAgent } from "../../state/snapshots.ts";
import { encodeText } from "../../state/text.ts";
import { benchmarkIds, expectBenchmark, readBenchmark } from "./catalogue.ts";
import { compareEvaluations } from "./comparing.ts";
import { deleteCase, freeBenchmarkId, readCase, saveBenchmark, saveCase } from "./editing.ts";
import type { EvaluationRequest } from "./evaluation.ts";
import { draftCase } from "./from-session.ts";
import { benchmarkDirectory } from "./layout.ts";
import { Evaluator } from "./running/evaluator.ts";
import { expectRoom } from "./running/job.ts";
import { estimate } from "./running/plan.ts";
import { trialHooks, trialsOf } from "./running/trial.ts";
import { readScoreboard } from "./scoreboard.ts";
import { stockExample, stockOf } from "./stock.ts";

/** Where a conversation's case goes, unless another benchmark is named. */
const COLLECTED = { id: "conversations", title: "From conversations", description: "", runs: 3 };

export const evaluatorOf = oneEach((host: FeatureHost) => new Evaluator(host));

/** Cases that an agent is measured by, and the measuring. */
export function benchmarks(host: FeatureHost): Feature {
  const { files, sessions } = host;
  const evaluator = evaluatorOf(host);

  async function agentOf(asked: Partial<AgentRef>): Promise<AgentRef> {
    const agent = await chosenAgent(host, asked);
    await stockExample(files, agent);
    return agent;
  }

  async function find(asked: Partial<AgentRef> & { benchmarkId: string }): Promise<BenchmarkRef> {
    const benchmark = { ...(await agentOf(asked)), benchmarkId: asked.benchmarkId };
    await expectBenchmark(files, benchmark);
    return benchmark;
  }

  async function viewOf(ref: BenchmarkRef): Promise<BenchmarkView> {
    const read = await readBenchmark(files, ref);
    const { unfinished, problems } = await evaluator.unfinished(ref);
    const benchmark: Benchmark = { ...read, problems: [...read.problems, ...problems] };
    return { benchmark, unfinished, scoreboard: await readScoreboard(files, ref) };
  }

  async function wishOf(plan: RunPlan): Promise<Omit<EvaluationRequest, "id">> {
    const benchmark = await find(plan);
    const { snapshot } = plan;
    const state = snapshot && (await unpackAgent(await readSnapshot(files, benchmark, snapshot)));
    return { ...plan, benchmark, state: state || undefined };
  }

  function changing<Input, Value>(
    work: (input: Input) => Promise<Value>,
  ): (input: Input) => Promise<Value> {
    return (input) => work(input).finally(() => evaluator.announce({ type: "changed" }));
  }

  return {
    ...trialHooks(host),
    stock: (agent) => stockOf(files, agent),
    onSynced: async () => evaluator.announce({ type: "changed" }),
    // Whatever cannot be taken up is still listed as unfinished.
    onStart: () => void evaluator.resumeAll().catch(() => {}),
    beforeRequest: (session) =>
      Promise.resolve(evaluator.allows(session) ? undefined : { outcome: "aborted" }),

    topics: {
      benchmarks(_topic, listener, signal) {
        evaluator.listeners.add(listener);
        signal.addEventListener("abort", () => evaluator.listeners.delete(listener));
        listener({ type: "changed" });
      },
    },

    queries: {
      async "benchmark.list"({ projectId = host.agent.projectId }) {
        const views: BenchmarkView[] = [];
        for (const agentId of await agentIds(files, projectId)) {
          const agent = await agentOf({ projectId, agentId });
          for (const benchmarkId of await benchmarkIds(files, agent)) {
            views.push(await viewOf({ ...agent, benchmarkId }));
          }
        }
        return views;
      },
      "benchmark.get": async (asked) => viewOf(await find(asked)),
      "benchmark.estimate": async (plan) => estimate(host, await wishOf(plan)),
      "benchmark.compare": async (asked) =>
        compareEvaluations((await readScoreboard(files, await find(asked))).evaluations, asked),
      "case.get": async (asked) => readCase(files, await find(asked), asked.name),
    },

    commands: {
      "benchmark.save": changing(async (asked) => {
        const agent = await agentOf(asked);
        const benchmarkId = asked.benchmarkId ?? (await freeBenchmarkId(files, agent, asked.title));
        await saveBenchmark(files, { ...agent, benchmarkId }, asked);
        return benchmarkId;
      }),
      "benchmark.delete": changing(async (asked) => {
        const benchmark = await find(asked);
        const { unfinished } = await evaluator.unfinished(benchmark);
        for (const { id } of unfinished) await evaluator.stop(benchmark, id);
        for (const { journal } of trialsOf(host, benchmark))
          await sessions.remove(journal.summary.id);
        await files.remove(benchmarkDirectory(benchmark));
      }),
      "case.save": changing(async (asked) => saveCase(files, await find(asked), asked)),
      "case.delete": changing(async (asked) => deleteCase(files, await find(asked), asked.name)),
      "case.fromSession": changing(async ({ sessionId, benchmarkId = COLLECTED.id }) => {
        const session = sessions.get(sessionId);
        const benchmark = { ...(await agentOf(session.journal.summary)), benchmarkId };
        const { draft, notes } = await draftCase(host, session);
        const isNew =
          benchmarkId === COLLECTED.id && !(await files.stat(benchmarkDirectory(benchmark)));
        await (isNew
          ? saveBenchmark(files, benchmark, COLLECTED)
          : expectBenchmark(files, benchmark));
        return { ...benchmark, name: await saveCase(files, benchmark, draft), notes };
      }),

      async "evaluation.start"({ evaluationId, runtime, parallel, maxCost, ...plan }, commandId) {
        const wish = await wishOf(plan);
        if (evaluationId) expectRoom(await evaluator.jobOf(wish.benchmark, evaluationId), maxCost);
        // A command that is sent again to a new engine then joins its own evaluation.
        const id = evaluationId ?? `e${(await digestOf(encodeText(commandId))).slice(0, 7)}`;
        await evaluator.start({ ...wish, id, runtime, parallel, maxCost });
        return id;
      },
      "evaluation.stop": async (asked) => evaluator.stop(await find(asked), asked.evaluationId),
      "evaluation.accept": changing(async (asked) =>
        evaluator.accept(await find(asked), asked.evaluationId),
      ),
      "evaluation.discard": changing(async (asked) =>
        evaluator.discard(await find(asked), asked.evaluationId),
      ),
    },
  };
}
