// The optimisations that this engine is running, at most one an agent, and those who watch them.
import type { FeatureHost, LiveSession } from "../../../feature.ts";
import type { BenchmarkRef } from "../../../protocol/benchmarks.ts";
import type { OptimisationsTopic } from "../../../protocol/client/optimise.ts";
import { attempt, FloeError } from "../../../protocol/failure.ts";
import { oneAtATime } from "../../../protocol/one-at-a-time.ts";
import {
  allowance,
  evaluationIdOf,
  type Optimisation,
  type OptimiseSettings,
} from "../../../protocol/optimising.ts";
import { agentDirectory } from "../../../state/layout.ts";
import type { Evaluator } from "../running/evaluator.ts";
import { benchmarkDirectory } from "../layout.ts";
import { openRuns, readRuns, saveRun } from "./records.ts";

export interface Running {
  benchmark: BenchmarkRef;
  run: Optimisation;
  stop: AbortController;
  /** It never rejects. */
  ended: Promise<void>;
}

interface Watcher {
  benchmark: BenchmarkRef;
  listener: (event: OptimisationsTopic["event"]) => void;
}

export class Jobs {
  readonly #running = new Map<string, Running>();
  readonly #watchers = new Set<Watcher>();
  readonly #inOrder = oneAtATime();

  constructor(
    private readonly host: FeatureHost,
    private readonly evaluator: Evaluator,
  ) {}

  async start(benchmark: BenchmarkRef, settings: OptimiseSettings): Promise<Running> {
    const { planRun } = await import("./course.ts");
    return this.#launch(benchmark, await planRun(this.host, benchmark, settings));
  }

  async resume(): Promise<void> {
    for (const { benchmark, run } of await openRuns(this.host.files)) {
      await attempt(() => this.#launch(benchmark, run));
    }
  }

  async stop(benchmark: BenchmarkRef): Promise<void> {
    const running = this.#running.get(agentDirectory(benchmark));
    if (running?.benchmark.benchmarkId !== benchmark.benchmarkId) return;
    running.stop.abort();
    await running.ended;
  }

  /** Whether an optimiser's session has spent what the budget left for it. */
  isOverBudget({ journal: { summary } }: LiveSession): boolean {
    const run = this.#running.get(agentDirectory(summary))?.run;
    return run !== undefined && (summary.spending.cost ?? 0) >= allowance(run, "proposing");
  }

  watch(watcher: Watcher, signal: AbortSignal): void {
    this.#watchers.add(watcher);
    signal.addEventListener("abort", () => this.#watchers.delete(watcher));
    this.#tell(watcher.benchmark);
  }

  async #launch(benchmark: BenchmarkRef, run: Optimisation): Promise<Running> {
    const key = agentDirectory(benchmark);
    const lock = await attempt(() => this.host.takeLock?.(`optimise${key}`));
    if (!lock.ok || this.#running.has(key)) {
      if (lock.ok) lock.value?.release();
      throw new FloeError("busy", "This agent is already being optimised. Stop that, or wait.");
    }
    const stop = new AbortController();
    const ended = this.#play(benchmark, run, stop.signal).finally(() => {
      this.#running.delete(key);
      lock.value?.release();
    });
    const running = { benchmark, run, stop, ended };
    this.#running.set(key, running);
    return running;
  }

  async #play(benchmark: BenchmarkRef, run: Optimisation, stopped: AbortSignal): Promise<void> {
    const { host, evaluator } = this;
    const agent = { projectId: benchmark.projectId, agentId: benchmark.agentId };
    const save = (): Promise<void> =>
      saveRun(host.files, benchmark, run).finally(() => this.#tell(benchmark, run));
    const played = await attempt(async () => {
      await this.#closeKilled(benchmark, run);
      const { playRounds } = await import("./course.ts");
      return playRounds({ host, evaluator, agent, benchmark, run, stopped, save });
    });
    run.ending = played.ok ? played.value : "failed";
    if (!played.ok) run.problem = played.error.message;
    await attempt(() => this.#abandonEvaluations(benchmark, run));
    await attempt(save);
  }

  /** The agent's lock is held, so any other of its optimisations that is still open has died. */
  async #closeKilled(agent: BenchmarkRef, own: Optimisation): Promise<void> {
    for (const { benchmark, run } of await openRuns(this.host.files)) {
      if (run.id === own.id || agentDirectory(benchmark) !== agentDirectory(agent)) continue;
      await this.#abandonEvaluations(benchmark, run);
      await saveRun(this.host.files, benchmark, { ...run, ending: "interrupted" });
    }
  }

  async #abandonEvaluations(benchmark: BenchmarkRef, run: Optimisation): Promise<void> {
    for (const stage of ["measuring", "testing"] as const) {
      await this.evaluator.abandon(benchmark, evaluationIdOf(run, stage));
    }
  }

  /** In order. `changed` counts even if a full disk kept it from being stored. */
  #tell(benchmark: BenchmarkRef, changed?: Optimisation): void {
    const live = this.#running.get(agentDirectory(benchmark));
    const own = live?.benchmark.benchmarkId === benchmark.benchmarkId ? live.run : undefined;
    const latest = structuredClone(changed ?? own);
    const send = async (): Promise<void> => {
      const { optimisations: stored, problems } = await readRuns(this.host.files, benchmark);
      const others = stored
        .filter(({ id }) => id !== latest?.id)
        .map((run): Optimisation => ({ ending: "interrupted", ...run }));
      const optimisations = latest ? [latest, ...others] : others;
      for (const watcher of this.#watchers) {
        if (benchmarkDirectory(watcher.benchmark) !== benchmarkDirectory(benchmark)) continue;
        watcher.listener({ type: "optimisations", optimisations, problems });
      }
    };
    void this.#inOrder(() => attempt(send));
  }
}
