// Takes an agent and its benchmarks from a builder's workspace into the project. A conversation
// replaces only what it made itself, and nothing that it writes runs by itself until approved.
import type { FeatureHost } from "../../../feature.ts";
import type { Files } from "../../../ports.ts";
import { ID } from "../../../protocol/agent-ref.ts";
import type { ArchiveEntry } from "../../../protocol/archive/entries.ts";
import type { BenchmarkRef } from "../../../protocol/benchmarks.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { readEntries, readTree, replaceEntries, writeTree } from "../../../state/agent-entries.ts";
import {
  agentConfigSchema,
  agentIds,
  CONFIG_FILE,
  ensureAgent,
  expectAgent,
  readAgentConfig,
} from "../../../state/agent.ts";
import { agentDirectory, type AgentRef, agentStateDirectory } from "../../../state/layout.ts";
import { listOptionalFolder } from "../../../state/optional-folder.ts";
import { readOptionalText } from "../../../state/optional-text.ts";
import { encodeLike } from "../../../state/rewrite.ts";
import { changeWhole, isNote } from "../../../state/snapshots.ts";
import { encodeText } from "../../../state/text.ts";
import { editYaml } from "../../../state/yaml-edit.ts";
import { parseYamlFile } from "../../../state/yaml-file.ts";
import { digestOfFiles } from "../contents.ts";
import { benchmarkDirectory, SCOREBOARD_FILE } from "../layout.ts";
import {
  behaviourOf,
  configTextOf,
  digestOfBehaviour,
  INSTRUCTIONS,
  withEdits,
} from "../optimise/edits.ts";
import { nextVersion, presentVersion } from "../optimise/versions.ts";
import { EMPTY_SCOREBOARD } from "../scoreboard.ts";

/** Names the conversation that made a folder and the digest of what it wrote. */
const MARK = ".built-by";

export interface Draft {
  /** The builder's view of the files, and the draft's folder in it. */
  files: Files;
  folder: string;
  sessionId: string;
}

function numbered(entries: ArchiveEntry[], version: number): ArchiveEntry[] {
  const contents = behaviourOf(entries);
  const text = editYaml(configTextOf(contents), [{ path: ["version"], value: version }]);
  const after = encodeLike(contents.get(CONFIG_FILE), text);
  return withEdits(entries, [{ path: CONFIG_FILE, after }]);
}

/** Ids and names are told apart without regard to case, as disks and pickers do. */
async function expectFree(files: Files, agent: AgentRef, name: string): Promise<void> {
  const wanted = [agent.agentId, name].map((one) => one.toLowerCase());
  for (const agentId of await agentIds(files, agent.projectId)) {
    if (agentId === agent.agentId) continue;
    const { config } = await readAgentConfig(files, { ...agent, agentId });
    const taken = [agentId, config.name].find((one) => one && wanted.includes(one.toLowerCase()));
    if (taken) throw new FloeError("name_taken", `There is already an agent "${taken}".`);
  }
}

async function saveAgent(
  host: FeatureHost,
  agent: AgentRef,
  written: ArchiveEntry[],
  sessionId: string,
): Promise<string> {
  const { files } = host;
  const contents = behaviourOf(written);
  if (!contents.get(INSTRUCTIONS)?.length) {
    throw new FloeError("bad_input", `agent_state/${INSTRUCTIONS} is missing or empty.`);
  }
  const config = parseYamlFile(CONFIG_FILE, configTextOf(contents), agentConfigSchema);
  await expectFree(files, agent, config.name ?? agent.agentId);
  const mark = `${agentDirectory(agent)}/${MARK}`;
  const markFor = async (state: ArchiveEntry[]): Promise<string> =>
    `${sessionId} ${await digestOfBehaviour(state)}`;

  if (!(await files.stat(agentStateDirectory(agent)))) {
    const staged = `${agentDirectory(agent)}/.building`;
    await replaceEntries(host, { ...agent, frozenState: staged }, numbered(written, 1), []);
    await files.write(mark, encodeText(await markFor(numbered(written, 1))));
    await files.move(staged, agentStateDirectory(agent));
    await ensureAgent(files, agent);
    return `Created the agent ${agent.agentId}, version 1.`;
  }

  const present = await readEntries(files, agent);
  const stored = await readOptionalText(files, mark);
  if (!stored.startsWith(`${sessionId} `)) {
    const advice = "Choose another agent_id or, to add a benchmark to it, leave out agent_state/.";
    throw new FloeError(
      "name_taken",
      `${agent.agentId} was not made in this conversation. ${advice}`,
    );
  }
  if (stored !== (await markFor(present))) {
    return "The agent was left alone: the user or an optimisation has changed it since your draft.";
  }
  if (stored === (await markFor(numbered(written, await presentVersion(files, agent))))) {
    return "The agent is unchanged.";
  }
  const version = await nextVersion(files, agent);
  const state = [
    ...numbered(written, version).filter(({ path }) => !isNote(path)),
    ...present.filter(({ path }) => isNote(path)),
  ];
  await changeWhole(host, agent, () => replaceEntries(host, agent, state, []));
  await files.write(mark, encodeText(await markFor(state)));
  return `Saved ${agent.agentId} as version ${version}.`;
}

/** Scores and Floe's own records never come from a draft, and are never replaced by one. */
function isFloes(path: string): boolean {
  return path.startsWith(".") || path.toLowerCase() === SCOREBOARD_FILE;
}

/** Whether this conversation wrote all of the benchmark, and so knows its held-out cases. */
export async function isAuthor(
  files: Files,
  benchmark: BenchmarkRef,
  sessionId: string,
): Promise<boolean> {
  const folder = benchmarkDirectory(benchmark);
  const [author, digest] = (await readOptionalText(files, `${folder}/${MARK}`)).split(" ");
  if (author !== sessionId) return false;
  // A mark without a digest is from a save that was cut short.
  return !digest || digest === (await digestOfFiles(await readTree(files, folder, isFloes)));
}

/** False if someone has edited it since the last draft. Their edit stays. */
async function saveBenchmark(
  files: Files,
  benchmark: BenchmarkRef,
  draft: Draft,
): Promise<boolean> {
  const { benchmarkId } = benchmark;
  if (!ID.test(benchmarkId)) {
    throw new FloeError("bad_input", `Name "${benchmarkId}" with letters, digits, _ and - only.`);
  }
  const folder = benchmarkDirectory(benchmark);
  const entries = await readTree(draft.files, `${draft.folder}/benchmarks/${benchmarkId}`, isFloes);
  const mark = `${folder}/${MARK}`;
  if (!(await files.stat(folder))) {
    await files.write(mark, encodeText(draft.sessionId));
    await files.write(`${folder}/${SCOREBOARD_FILE}`, encodeText(EMPTY_SCOREBOARD));
  } else if (!(await readOptionalText(files, mark)).startsWith(draft.sessionId)) {
    const reason = `The benchmark ${benchmarkId} was not made in this conversation.`;
    throw new FloeError("name_taken", `${reason} Give yours another folder name.`);
  }
  if (!(await isAuthor(files, benchmark, draft.sessionId))) return false;
  await files.write(mark, encodeText(draft.sessionId));
  for (const { name } of await files.list(folder)) {
    if (!isFloes(name)) await files.remove(`${folder}/${name}`);
  }
  await writeTree(files, folder, entries);
  await files.write(mark, encodeText(`${draft.sessionId} ${await digestOfFiles(entries)}`));
  return true;
}

/** Says what became of the agent, and of a benchmark that it did not replace. */
export async function saveDraft(host: FeatureHost, agent: AgentRef, draft: Draft): Promise<string> {
  const written = await readTree(draft.files, `${draft.folder}/agent_state`);
  const parent = `${draft.folder}/benchmarks`;
  const found = await listOptionalFolder(draft.files, parent);
  const benchmarks = found.filter(({ kind }) => kind === "directory");
  if (written.length === 0 && benchmarks.length === 0) {
    throw new FloeError(
      "bad_input",
      `${draft.folder} has neither agent_state/ nor benchmarks/ID/.`,
    );
  }
  try {
    const said = written.length > 0 ? [await saveAgent(host, agent, written, draft.sessionId)] : [];
    await expectAgent(host.files, agent);
    for (const { name } of benchmarks) {
      if (await saveBenchmark(host.files, { ...agent, benchmarkId: name }, draft)) continue;
      said.push(`The benchmark ${name} was left alone: the user has edited it since your draft.`);
    }
    return said.join("\n");
  } finally {
    host.announce({ type: "agents_changed" });
  }
}
