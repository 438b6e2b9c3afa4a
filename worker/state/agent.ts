import { z } from "zod";
import type { Files } from "../ports.ts";
import { ID } from "../protocol/agent-ref.ts";
import type { ConfigChange } from "../protocol/client/agents.ts";
import { asList } from "../protocol/config-path.ts";
import { attempt, FloeError } from "../protocol/failure.ts";
import { childPath } from "../protocol/paths.ts";
import { THINKING_LEVELS } from "../protocol/settings.ts";
import { toolSettingsSchema } from "../tools/index.ts";
import memoryPrompt from "./defaults/memory.md?raw";
import skillsPrompt from "./defaults/skills.md?raw";
import defaultPrompt from "./defaults/system-prompt.md?raw";
import defaultConfigFile from "./defaults/system_config.yaml?raw";
import vaultPrompt from "./defaults/vault.md?raw";
import workspaceMemoryPrompt from "./defaults/workspace-memory.md?raw";
import { inTurn } from "./in-turn.ts";
import { type AgentRef, agentStateDirectory, projectDirectory } from "./layout.ts";
import { listOptionalFolder } from "./optional-folder.ts";
import { readOptionalText } from "./optional-text.ts";
import { withOverrides } from "./overrides.ts";
import { saveText } from "./save-text.ts";
import { encodeText } from "./text.ts";
import { editYaml } from "./yaml-edit.ts";
import { parseYamlFile, readYamlFile } from "./yaml-file.ts";

export const CONFIG_FILE = "system_config.yaml";

/** A name such as `2024` is read by YAML as a number. */
const label = z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** An agent can set it, so it cannot be a path, nor a file such as `.env`. */
const soulFile = z
  .string()
  .regex(/^([^/\\]+\.md)?$/i, 'expected the name of a Markdown file, or "" for none')
  .default("SOUL.md");

const readByItsFeature = z.unknown().optional();

export const agentConfigSchema = z.looseObject({
  name: label.optional(),
  description: label.optional(),
  version: z.int().min(0).default(1),
  /** PenguinHarness's note of the defaults that it wrote. */
  kernel_version: z.unknown().optional(),
  runtime: z.string().optional(),
  system_prompt: z.string().default(defaultPrompt),
  soul_file: soulFile,
  global_soul_file: soulFile,
  max_turns: z.int().default(-1),
  at_file_max_chars: z.int().default(8000),
  model: z
    .looseObject({
      max_tokens: z.int().positive().default(32_000),
      thinking_level: z.enum(THINKING_LEVELS).default("medium"),
      timeoutMs: z.number().default(120_000),
      temperature: z.number().min(0).optional(),
      provider: z.string().optional(),
      model_id: z.string().optional(),
    })
    .prefault({}),
  compaction: z
    .looseObject({
      max_context_length: z.int().default(128_000),
      max_session_turns: z.int().default(-1),
      rolling_window_turns: z.int().default(0),
      mode: z.enum(["summarize", "discard"]).default("summarize"),
      prompt: z.string().optional(),
    })
    .prefault({}),
  skills: z
    .looseObject({ enabled: z.boolean().default(true), prompt: z.string().default(skillsPrompt) })
    .prefault({}),
  memory: z
    .looseObject({
      enabled: z.boolean().default(true),
      prompt: z.string().default(memoryPrompt),
      workspace_prompt: z.string().default(workspaceMemoryPrompt),
    })
    .prefault({}),
  vault: z
    .looseObject({ enabled: z.boolean().default(true), prompt: z.string().default(vaultPrompt) })
    .prefault({}),
  schedules: z
    .looseObject({ enabled: z.boolean().default(true), prompt: z.string().optional() })
    .prefault({}),
  tools: z
    .looseObject({
      builtin: z
        .array(toolSettingsSchema.extend({ parameters: z.unknown().optional() }))
        .optional(),
      disabled: z.preprocess(asList, z.array(z.string())).default([]),
      mcpServers: readByItsFeature,
    })
    .prefault({}),
  hooks: readByItsFeature,
  /** Where Wisemonkey keeps its hooks. */
  agent: z.looseObject({ hooks: readByItsFeature }).optional(),
});

export type AgentConfig = z.output<typeof agentConfigSchema>;

export function agentConfigPath(agent: AgentRef): string {
  return `${agentStateDirectory(agent)}/${CONFIG_FILE}`;
}

export function stockConfig({ agentId }: AgentRef): string {
  return editYaml(defaultConfigFile, [{ path: ["name"], value: agentId }]);
}

/** Creates what is missing of an agent's files, and overwrites nothing. */
export async function ensureAgent(files: Files, agent: AgentRef): Promise<void> {
  const directory = agentStateDirectory(agent);
  for (const [name, text] of Object.entries({
    [CONFIG_FILE]: stockConfig(agent),
    "AGENTS.md": "",
  })) {
    const path = `${directory}/${name}`;
    if (!(await files.stat(path))) await files.write(path, encodeText(text));
  }
  for (const name of ["tools", "memory", "skills", "schedule"]) {
    const path = `${directory}/${name}`;
    if (!(await files.stat(path))) await files.makeDirectory(path);
  }
}

/**
 * What cannot be read takes its default, and is named in `problem`. An agent can edit this file,
 * and one that could no longer run could not mend it either. `ignored` tells of unknown keys.
 */
export async function readAgentConfig(
  files: Files,
  agent: AgentRef & { settings?: { overrides?: string } },
): Promise<{ config: AgentConfig; problem?: string; ignored: string[] }> {
  const text = await readOptionalText(files, agentConfigPath(agent));
  const read = await attempt(() => readYamlFile(CONFIG_FILE, text, agentConfigSchema));
  const { value, faults, ignored } = read.ok
    ? read.value
    : { value: agentConfigSchema.parse({}), faults: [read.error], ignored: [] };

  const overrides = agent.settings?.overrides;
  const laid = await attempt(() =>
    overrides ? withOverrides(value, overrides, agentConfigSchema) : value,
  );
  const unread = laid.ok ? faults : [...faults, laid.error];
  const problem = unread.map(({ message }) => message).join(" ") || undefined;
  return { config: laid.ok ? laid.value : value, problem, ignored };
}

/**
 * Changes keys of system_config.yaml, and returns its text before and after. Nothing is written
 * if the file is not YAML, or a new value is wrong. A wrong value elsewhere stands in nobody's way.
 */
export function changeAgentConfig(
  files: Files,
  agent: AgentRef,
  changes: ConfigChange[],
): Promise<{ before: string; after: string }> {
  return inTurn(files, async () => {
    const before = await readOptionalText(files, agentConfigPath(agent));
    parseYamlFile(CONFIG_FILE, before, z.looseObject({}));
    const after = editYaml(before, changes);
    const fault = readYamlFile(CONFIG_FILE, after, agentConfigSchema).faults.find(({ path }) =>
      changes.some((change) => change.path.every((step, at) => step === (path[at] ?? step))),
    );
    if (fault) throw new FloeError("bad_config", fault.message);
    await saveText(files, agentConfigPath(agent), after);
    return { before, after };
  });
}

/** The ids of a project's agents, in order. */
export async function agentIds(files: Files, projectId: string): Promise<string[]> {
  return foldersHolding(files, `${projectDirectory(projectId)}/agents`, "agent_state");
}

export function projectIds(files: Files): Promise<string[]> {
  return foldersHolding(files, "/", ".project_config.toml");
}

/** Every agent of every project. */
export async function allAgents(files: Files): Promise<AgentRef[]> {
  const agents: AgentRef[] = [];
  for (const projectId of await projectIds(files)) {
    for (const agentId of await agentIds(files, projectId)) agents.push({ projectId, agentId });
  }
  return agents;
}

/** The agent that an operation names, or else the engine's own. Fails with `no_agent`. */
export async function chosenAgent(
  { files, agent: own }: { files: Files; agent: AgentRef },
  { projectId = own.projectId, agentId = own.agentId }: Partial<AgentRef>,
): Promise<AgentRef> {
  const isOwn = projectId === own.projectId && agentId === own.agentId;
  if (!isOwn) await expectAgent(files, { projectId, agentId });
  return { projectId, agentId };
}

/** Fails with `no_agent`. */
export async function expectAgent(files: Files, agent: AgentRef): Promise<void> {
  if (await files.stat(agentStateDirectory(agent))) return;
  const { agentId, projectId } = agent;
  throw new FloeError("no_agent", `There is no agent "${agentId}" in project "${projectId}".`);
}

/** Fails with `no_project`. */
export async function expectProject(files: Files, projectId: string): Promise<void> {
  if ((await projectIds(files)).includes(projectId)) return;
  throw new FloeError("no_project", `There is no project "${projectId}".`);
}

async function foldersHolding(files: Files, parent: string, inner: string): Promise<string[]> {
  const found: string[] = [];
  for (const { name, kind } of await listOptionalFolder(files, parent)) {
    const isCandidate = kind === "directory" && ID.test(name);
    if (isCandidate && (await files.stat(`${childPath(parent, name)}/${inner}`))) found.push(name);
  }
  return found.sort();
}
