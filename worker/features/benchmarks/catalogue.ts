// Reads benchmarks. What is malformed is named, and the rest still counts.
import { z } from "zod";
import type { Files } from "../../ports.ts";
import { ID } from "../../protocol/agent-ref.ts";
import {
  type Benchmark,
  type BenchmarkCase,
  type BenchmarkProblem,
  type BenchmarkRef,
  MAX_RUNS,
} from "../../protocol/benchmarks.ts";
import { asList } from "../../protocol/config-path.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { configError } from "../../state/config-error.ts";
import type { AgentRef } from "../../state/layout.ts";
import { listOptionalFolder } from "../../state/optional-folder.ts";
import { readOptionalText } from "../../state/optional-text.ts";
import { parseToml } from "../../state/toml-file.ts";
import {
  benchmarkDirectory,
  benchmarksDirectory,
  caseDirectory,
  CHECK,
  CONFIG_FILE,
  RUBRIC,
  STATEMENT,
} from "./layout.ts";

const TITLE_LENGTH = 100;
const RUNS = `expected a whole number from 1 to ${MAX_RUNS}`;

const configSchema = z.object({
  title: z.coerce.string().default(""),
  description: z.coerce.string().default(""),
  runs: z.coerce.number(RUNS).int(RUNS).min(1, RUNS).max(MAX_RUNS, RUNS).default(1),
  held_out: z.preprocess(asList, z.array(z.string(), "expected a list of case names")).default([]),
});
export type BenchmarkConfig = z.output<typeof configSchema>;

async function foldersIn(files: Files, parent: string): Promise<string[]> {
  const found = await listOptionalFolder(files, parent);
  return found
    .filter(({ kind, name }) => kind === "directory" && !/^(\.|__MACOSX$)/.test(name))
    .map(({ name }) => name)
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

export async function benchmarkIds(files: Files, agent: AgentRef): Promise<string[]> {
  return (await foldersIn(files, benchmarksDirectory(agent))).filter((name) => ID.test(name));
}

/** Malformed ones too. */
export function caseNames(files: Files, benchmark: BenchmarkRef): Promise<string[]> {
  return foldersIn(files, benchmarkDirectory(benchmark));
}

/** Fails with `bad_config`. Nothing may run then, since it is unknown which cases are held out. */
export async function readConfig(files: Files, benchmark: BenchmarkRef): Promise<BenchmarkConfig> {
  const text = await readOptionalText(files, `${benchmarkDirectory(benchmark)}/${CONFIG_FILE}`);
  const parsed = configSchema.safeParse(parseToml(text, CONFIG_FILE));
  if (parsed.success) return parsed.data;
  const { path = [], message = "" } = parsed.error.issues[0] ?? {};
  throw configError({ file: CONFIG_FILE, key: String(path[0]) }, `${message}.`);
}

/** Fails with `no_benchmark`. */
export async function expectBenchmark(files: Files, benchmark: BenchmarkRef): Promise<void> {
  if (await files.stat(benchmarkDirectory(benchmark))) return;
  const { agentId, benchmarkId } = benchmark;
  const others = await benchmarkIds(files, benchmark);
  const hint = others.length > 0 ? ` It has: ${others.join(", ")}.` : "";
  throw new FloeError("no_benchmark", `${agentId} has no benchmark "${benchmarkId}".${hint}`);
}

/** Fails with `no_benchmark`. */
export async function readBenchmark(files: Files, benchmark: BenchmarkRef): Promise<Benchmark> {
  await expectBenchmark(files, benchmark);
  const read = await attempt(() => readConfig(files, benchmark));
  const { title, description, runs, held_out } = read.ok ? read.value : configSchema.parse({});
  const problems: BenchmarkProblem[] = read.ok ? [] : [{ message: read.error.message }];
  const names = await caseNames(files, benchmark);
  const cases: BenchmarkCase[] = [];
  for (const name of names) {
    const found = await attempt(() => describeCase(files, caseDirectory(benchmark, name)));
    if (found.ok) cases.push({ name, heldOut: held_out.includes(name), ...found.value });
    else problems.push({ case: name, message: `${name}: ${found.error.message}` });
  }
  for (const name of held_out.filter((one) => !names.includes(one))) {
    problems.push({ message: `${CONFIG_FILE}: held_out names "${name}", which is no case.` });
  }
  const { projectId, agentId, benchmarkId } = benchmark;
  const about = { title: title || benchmarkId, description, runs };
  return { projectId, agentId, benchmarkId, ...about, cases, problems };
}

async function describeCase(
  files: Files,
  folder: string,
): Promise<Pick<BenchmarkCase, "title" | "scoredBy">> {
  const textOf = async (path: string): Promise<string> =>
    (await readOptionalText(files, `${folder}/${path}`)).trim();
  const statement = await textOf(STATEMENT);
  if (!statement) throw new FloeError("bad_case", `${STATEMENT} is missing or empty.`);
  const title = statement.slice(0, TITLE_LENGTH).replace(/^#+\s*|\s*\n[^]*/g, "");
  if (await textOf(CHECK)) return { title, scoredBy: "check" };
  if (await textOf(RUBRIC)) return { title, scoredBy: "judge" };
  throw new FloeError("bad_case", `it has neither ${RUBRIC} nor ${CHECK} to score it by.`);
}
