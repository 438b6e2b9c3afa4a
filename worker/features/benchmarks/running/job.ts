// An evaluation under way, as it is stored: its settings, its runs, and the files that it froze.
import { z } from "zod";
import type { Files } from "../../../ports.ts";
import {
  type BenchmarkRef,
  type Evaluation,
  evaluationSchema,
  meansOf,
  runScoreSchema,
} from "../../../protocol/benchmarks.ts";
import { attempt, FloeError } from "../../../protocol/failure.ts";
import { oneAtATime } from "../../../protocol/one-at-a-time.ts";
import { THINKING_LEVELS } from "../../../protocol/settings.ts";
import { listOptionalFolder } from "../../../state/optional-folder.ts";
import { readOptionalText } from "../../../state/optional-text.ts";
import { encodeText } from "../../../state/text.ts";
import { evaluationsDirectory } from "../layout.ts";

export const JOB_FORMAT_VERSION = 1;

const model = z.object({ provider: z.string(), model_id: z.string() });

/** What the tested agent left. With it, a run can be scored again without being run again. */
const workSchema = z.object({
  workspace: z.string(),
  answer: z.string(),
  cost: z.number().nullable(),
  duration_ms: z.number(),
});
export type Work = z.output<typeof workSchema>;

const runSchema = z.object({
  case: z.string(),
  sessionId: z.string().optional(),
  /** Its session has begun, and what that cost is not in `spent` yet. */
  isOpen: z.boolean().default(false),
  work: workSchema.optional(),
  score: runScoreSchema.optional(),
  problem: z.string().optional(),
});
export type Run = z.output<typeof runSchema>;

const jobSchema = z.object({
  format: z.literal(JOB_FORMAT_VERSION),
  id: z.string(),
  standalone: z.boolean(),
  status: z.enum(["running", "done", "stopped", "capped", "failed"]),
  problem: z.string().optional(),
  version: z.int(),
  model,
  judge: model.optional(),
  thinkingLevel: z.enum(THINKING_LEVELS),
  runtime: z.string().optional(),
  parallel: z.int().min(1),
  maxCost: z.number().optional(),
  spent: z.number(),
  isolated: z.boolean(),
  cases: z.array(z.object({ name: z.string(), heldOut: z.boolean(), digest: z.string() })),
  runs: z.array(runSchema),
  result: evaluationSchema.extend({ id: z.string() }).optional(),
});
export type Job = z.output<typeof jobSchema>;

/** One evaluation's folder. */
export class JobFolder {
  readonly path: string;
  readonly #inOrder = oneAtATime();

  constructor(
    private readonly files: Files,
    readonly benchmark: BenchmarkRef,
    readonly id: string,
  ) {
    this.path = `${evaluationsDirectory(benchmark)}/${id}`;
  }

  /** Those that have not finished. */
  static async unfinished(files: Files, benchmark: BenchmarkRef): Promise<JobFolder[]> {
    const parent = evaluationsDirectory(benchmark);
    const found: JobFolder[] = [];
    for (const { name, kind } of await listOptionalFolder(files, parent)) {
      const folder = new JobFolder(files, benchmark, name);
      if (kind === "directory" && (await files.stat(folder.frozen))) found.push(folder);
    }
    return found;
  }

  get frozen(): string {
    return `${this.path}/frozen`;
  }

  get state(): string {
    return `${this.frozen}/agent_state`;
  }

  caseNamed(name: string): string {
    return `${this.frozen}/cases/${name}`;
  }

  async read(): Promise<Job | undefined> {
    const json = await readOptionalText(this.files, `${this.path}/job.json`);
    if (!json) return undefined;
    const read = await attempt(() => jobSchema.parse(JSON.parse(json)));
    if (read.ok) return read.value;
    throw new FloeError("bad_config", `.evaluations/${this.id}/job.json cannot be read.`);
  }

  /** Writes go one at a time, each with the job as it is by then. */
  save(job: Job): Promise<void> {
    return this.#inOrder(() =>
      this.files.write(`${this.path}/job.json`, encodeText(JSON.stringify(job))),
    );
  }
}

/** Under a cap that is spent, resuming would only halt again. */
export function expectRoom({ spent, runs }: Job, maxCost = Infinity): void {
  if (spent < maxCost || runs.every(({ score }) => score)) return;
  throw new FloeError("bad_input", "That cap is already spent. Raise it to go on.");
}

/** Runs without a score are listed, and count in no mean. */
export function evaluationOf(job: Job, now: number): Evaluation {
  const cases = job.cases.flatMap(({ name, heldOut, digest }) => {
    const runs = job.runs.flatMap((run) => (run.case === name && run.score ? run.score : []));
    if (runs.length === 0) return [];
    return { case: name, ...meansOf(runs), ...(heldOut && { held_out: true }), digest, runs };
  });
  if (cases.length === 0) throw new FloeError("bad_input", "No run has a score yet.");
  const unscored = job.runs
    .filter(({ score }) => !score)
    .map((run) => ({
      case: run.case,
      session_id: run.sessionId,
      problem: run.problem ?? "It was not run to its end.",
    }));
  return {
    id: job.id,
    time: new Date(now).toISOString(),
    version: job.version,
    ...job.model,
    thinking_level: job.thinkingLevel,
    ...meansOf(cases),
    ...(!job.isolated && { isolated: false }),
    ...(job.judge && { judge: job.judge }),
    ...(unscored.length > 0 && { unscored }),
    cases,
  };
}
