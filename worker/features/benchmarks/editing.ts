// Writes benchmarks and cases. A file whose meaning stays the same is not touched.
import { stringify } from "smol-toml";
import type { Files } from "../../ports.ts";
import type { ArchiveEntry } from "../../protocol/archive/entries.ts";
import { type BenchmarkRef, CASE_LIMITS } from "../../protocol/benchmarks.ts";
import type { BenchmarkAbout, CaseContents, CaseTexts } from "../../protocol/client/benchmarks.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { resolvePath } from "../../protocol/paths.ts";
import { readTree } from "../../state/agent-entries.ts";
import { inTurn } from "../../state/in-turn.ts";
import type { AgentRef } from "../../state/layout.ts";
import { readOptionalText } from "../../state/optional-text.ts";
import { saveText } from "../../state/save-text.ts";
import { encodeText } from "../../state/text.ts";
import { parseToml } from "../../state/toml-file.ts";
import { benchmarkIds, caseNames, readConfig } from "./catalogue.ts";
import {
  benchmarkDirectory,
  caseDirectory,
  CHECK,
  CONFIG_FILE,
  RUBRIC,
  SCOREBOARD_FILE,
  STATEMENT,
  storedPathOf,
  workspacePathOf,
} from "./layout.ts";
import { EMPTY_SCOREBOARD } from "./scoreboard.ts";

const SLUG_LENGTH = 32;

export interface CaseDraft extends CaseTexts {
  /** Without one, a new case is named after its statement. */
  name?: string;
  /** Input files to add or replace, by their paths in the workspace. */
  files?: Pick<ArchiveEntry, "path" | "bytes" | "mode">[];
  removedFiles?: string[];
}

function slugOf(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const slug = Array.from(words.slice(0, 4).join("-")).slice(0, SLUG_LENGTH).join("");
  return slug.replace(/-$/, "");
}

export async function freeBenchmarkId(
  files: Files,
  agent: AgentRef,
  title: string,
): Promise<string> {
  const taken = (await benchmarkIds(files, agent)).map((id) => id.toLowerCase());
  const wanted = slugOf(title) || "benchmark";
  let id = wanted;
  for (let nth = 2; taken.includes(id); nth++) id = `${wanted}-${nth}`;
  return id;
}

/** Makes the benchmark if it is not there. */
export function saveBenchmark(
  files: Files,
  ref: BenchmarkRef,
  about: BenchmarkAbout,
): Promise<void> {
  return inTurn(files, async () => {
    const { title, description, runs } = about;
    await setKeys(files, ref, { title, description, runs });
    const scoreboard = `${benchmarkDirectory(ref)}/${SCOREBOARD_FILE}`;
    if (!(await files.stat(scoreboard)))
      await files.write(scoreboard, encodeText(EMPTY_SCOREBOARD));
  });
}

/** Replaces single lines, which keeps comments, and writes the file anew only where that fails. */
async function setKeys(files: Files, ref: BenchmarkRef, values: object): Promise<void> {
  const path = `${benchmarkDirectory(ref)}/${CONFIG_FILE}`;
  let text = await readOptionalText(files, path);
  const before = parseToml(text, CONFIG_FILE);
  for (const [key, value] of Object.entries<unknown>({ ...values })) {
    if (JSON.stringify(before[key]) === JSON.stringify(value)) continue;
    const line = stringify({ [key]: value }).trimEnd();
    const old = new RegExp(`^[ \\t]*${key}[ \\t]*=.*$`, "m");
    text = old.test(text)
      ? text.replace(old, () => line)
      : `${text}\n${line}\n`.replace(/\n\n(.*\n)$/, "\n$1");
  }
  const whole = stringify({ ...before, ...values });
  const edited = await attempt(() => stringify(parseToml(text, CONFIG_FILE)));
  await saveText(files, path, edited.ok && edited.value === whole ? text.trimStart() : whole);
}

async function setHeldOut(
  files: Files,
  ref: BenchmarkRef,
  name: string,
  is: boolean,
): Promise<void> {
  const { held_out } = await readConfig(files, ref);
  if (held_out.includes(name) === is) return;
  const others = held_out.filter((one) => one !== name);
  await setKeys(files, ref, { held_out: is ? [...others, name].sort() : others });
}

/** Returns the case's name. */
export async function saveCase(files: Files, ref: BenchmarkRef, draft: CaseDraft): Promise<string> {
  const { statement, rubric, check, files: inputs = [], removedFiles = [] } = draft;
  if (!statement.trim())
    throw new FloeError("bad_input", "Write the task that the agent is given.");
  if (!rubric.trim() && !check.trim()) {
    throw new FloeError("bad_input", "Write a rubric or a check script to score it by.");
  }
  expectWithinLimits(inputs.map(({ bytes }) => bytes.length));
  for (const path of [...inputs.map((one) => one.path), ...removedFiles]) {
    if (path && resolvePath("/", path) === `/${path}`) continue;
    throw new FloeError("bad_input", `"${path}" is no path within a workspace.`);
  }

  return inTurn(files, async () => {
    const name = draft.name ?? nextCaseName(await caseNames(files, ref), statement);
    const folder = caseDirectory(ref, name);
    // First, so that no crash shows an optimiser a case that was meant to be held out.
    await setHeldOut(files, ref, name, draft.heldOut);
    for (const path of removedFiles) await files.remove(`${folder}/${storedPathOf(path)}`);
    for (const { path, bytes, mode } of inputs) {
      await files.write(`${folder}/${storedPathOf(path)}`, bytes, { mode });
    }
    const texts = { [RUBRIC]: rubric, [CHECK]: check, [STATEMENT]: statement };
    for (const [path, text] of Object.entries(texts)) {
      if (text === (await readOptionalText(files, `${folder}/${path}`))) continue;
      if (text.trim()) await saveText(files, `${folder}/${path}`, text);
      else await files.remove(`${folder}/${path}`);
    }
    return name;
  });
}

export function expectWithinLimits(sizes: number[]): void {
  const { bytes, entries: files } = CASE_LIMITS;
  if (sizes.length <= files && sizes.reduce((sum, size) => sum + size, 0) <= bytes) return;
  throw new FloeError(
    "too_large",
    `A case takes up to ${files} files, of ${bytes / 1e6} MB in all.`,
  );
}

function nextCaseName(taken: string[], statement: string): string {
  const last = Math.max(0, ...taken.map((name) => Number(/^CASE-(\d+)/i.exec(name)?.[1] ?? 0)));
  const [firstLine = ""] = statement.trim().split("\n", 1);
  return ["CASE", String(last + 1).padStart(3, "0"), slugOf(firstLine)].filter(Boolean).join("-");
}

export function deleteCase(files: Files, ref: BenchmarkRef, name: string): Promise<void> {
  return inTurn(files, async () => {
    await readConfig(files, ref);
    await files.remove(caseDirectory(ref, name));
    await setHeldOut(files, ref, name, false);
  });
}

/** Fails with `no_case`. */
export async function readCase(
  files: Files,
  ref: BenchmarkRef,
  name: string,
): Promise<CaseContents> {
  const folder = caseDirectory(ref, name);
  if (!(await files.stat(folder))) throw new FloeError("no_case", `There is no case "${name}".`);
  return {
    statement: await readOptionalText(files, `${folder}/${STATEMENT}`),
    rubric: await readOptionalText(files, `${folder}/${RUBRIC}`),
    check: await readOptionalText(files, `${folder}/${CHECK}`),
    heldOut: (await readConfig(files, ref)).held_out.includes(name),
    files: (await readTree(files, folder)).flatMap(({ path, kind, bytes }) => {
      const shown = kind === "file" && path !== STATEMENT && workspacePathOf(path);
      return shown ? { path: shown, size: bytes.length } : [];
    }),
  };
}
