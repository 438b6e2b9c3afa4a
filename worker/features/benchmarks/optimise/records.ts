// Each optimisation is a JSON file in its benchmark's folder.
import { z } from "zod";
import type { Files } from "../../../ports.ts";
import type { BenchmarkRef } from "../../../protocol/benchmarks.ts";
import { attempt } from "../../../protocol/failure.ts";
import { type Optimisation, optimisationSchema } from "../../../protocol/optimising.ts";
import { listOptionalFolder } from "../../../state/optional-folder.ts";
import { decodeText, encodeText } from "../../../state/text.ts";
import { benchmarkDirectory } from "../layout.ts";

const FOLDER = ".optimisations";
/** Those that this data root began and has not ended. An import brings none, so it starts nothing. */
const OPEN = "/.floe/optimising";

const openSchema = z.object({
  projectId: z.string(),
  agentId: z.string(),
  benchmarkId: z.string(),
});

async function namesIn(files: Files, folder: string): Promise<string[]> {
  const found = await listOptionalFolder(files, folder);
  return found.map(({ name }) => name).filter((name) => name.endsWith(".json"));
}

async function readJson<Value>(
  files: Files,
  path: string,
  schema: z.ZodType<Value>,
): Promise<Value> {
  return schema.parse(JSON.parse(decodeText(await files.read(path))));
}

function folderOf(benchmark: BenchmarkRef): string {
  return `${benchmarkDirectory(benchmark)}/${FOLDER}`;
}

export async function saveRun(
  files: Files,
  benchmark: BenchmarkRef,
  run: Optimisation,
): Promise<void> {
  const mark = `${OPEN}/${run.id}.json`;
  if (!run.ending && !(await files.stat(mark))) {
    await files.write(mark, encodeText(JSON.stringify(benchmark)));
  }
  // Writing would bring back a benchmark that has been deleted.
  if (await files.stat(benchmarkDirectory(benchmark))) {
    await files.write(`${folderOf(benchmark)}/${run.id}.json`, encodeText(JSON.stringify(run)));
  }
  if (run.ending) await files.remove(mark);
}

export async function readRuns(
  files: Files,
  benchmark: BenchmarkRef,
): Promise<{ optimisations: Optimisation[]; problems: string[] }> {
  const optimisations: Optimisation[] = [];
  const problems: string[] = [];
  for (const name of await namesIn(files, folderOf(benchmark))) {
    const path = `${folderOf(benchmark)}/${name}`;
    const read = await attempt(() => readJson(files, path, optimisationSchema));
    if (read.ok) optimisations.push(read.value);
    else problems.push(`${FOLDER}/${name} is damaged, or from a newer Floe.`);
  }
  return { optimisations: optimisations.sort((a, b) => b.startedAt - a.startedAt), problems };
}

/** What the last engine left unfinished. */
export async function openRuns(
  files: Files,
): Promise<{ benchmark: BenchmarkRef; run: Optimisation }[]> {
  const found = [];
  for (const name of await namesIn(files, OPEN)) {
    const read = await attempt(async () => {
      const benchmark = await readJson(files, `${OPEN}/${name}`, openSchema);
      const path = `${folderOf(benchmark)}/${name}`;
      return { benchmark, run: await readJson(files, path, optimisationSchema) };
    });
    if (read.ok && !read.value.run.ending) found.push(read.value);
    else await files.remove(`${OPEN}/${name}`);
  }
  return found;
}
