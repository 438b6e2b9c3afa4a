import type { Files, Runtime } from "../ports.ts";
import type { ModelRef } from "../protocol/model.ts";
import type { AgentConfig } from "./agent.ts";
import { type AgentRef, agentStateDirectory, projectDirectory } from "./layout.ts";
import { readOptionalText } from "./optional-text.ts";
import { workspaceInstructions } from "./workspace-instructions.ts";

/** Every agent of the data root has this one ahead of its own, unless it names another. */
export const GLOBAL_SOUL = "/SOUL.md";

/** Sections that features fill. A template may name them whether or not anything does. */
const SECTIONS = [
  "SKILLS",
  "SKILL_METADATA",
  "MEMORY",
  "USER_MEMORY_INDEX",
  "WORKSPACE_MEMORY_INDEX",
  "WORKSPACE_MEMORY_DIR",
  "VAULT",
  "VAULT_KEYS",
  "SCHEDULES",
  "SCHEDULE_LIST",
];

export interface PromptFacts {
  agent: AgentRef;
  sessionId: string;
  model: ModelRef;
  runtime: Pick<Runtime, "about" | "ground" | "files" | "realPath">;
  /** The person's local day, as yyyy-mm-dd. */
  date: string;
  /** Where the data root is, if it is a real folder. */
  rootPath?: string;
  sections?: Record<string, string>;
}

export async function buildPrompt(
  files: Files,
  config: Pick<AgentConfig, "system_prompt" | "soul_file" | "global_soul_file">,
  facts: PromptFacts,
): Promise<string> {
  const { system_prompt: template, soul_file, global_soul_file } = config;
  const { agent, model, runtime, rootPath = "" } = facts;
  const directory = agentStateDirectory(agent);
  const read = async (path: string): Promise<string> =>
    (await readOptionalText(files, path)).trim();
  const gather = async (name: string, own: string[]): Promise<string> => {
    const [ours, found] = await Promise.all([
      Promise.all(own.map(read)),
      name ? workspaceInstructions(runtime, name) : [],
    ]);
    return paragraphs([...ours, ...found]);
  };
  const [soul, instructions] = await Promise.all([
    gather(soul_file, [
      ...(global_soul_file ? [`/${global_soul_file}`] : []),
      `${directory}/SOUL.md`,
    ]),
    gather("AGENTS.md", [`${directory}/AGENTS.md`]),
  ]);

  return fillPlaceholders(template, {
    ...Object.fromEntries(SECTIONS.map((name) => [name, ""])),
    ...facts.sections,
    SOUL: soul,
    // PenguinHarness's templates have no place for a soul.
    AGENTS_MD: template.includes("{{SOUL}}") ? instructions : paragraphs([soul, instructions]),
    PLATFORM: runtime.about.platform,
    OS_VERSION: runtime.about.osVersion,
    SHELL: runtime.about.shell,
    CWD: runtime.ground.workspace,
    AGENT_STATE: runtime.ground.agentState,
    SCRATCHPAD: runtime.ground.scratchpad,
    DATE: facts.date,
    PROJECT_DIR: rootPath + projectDirectory(agent.projectId),
    AGENT_ID: agent.agentId,
    PROVIDER: model.provider,
    MODEL_ID: model.model_id,
    SESSION_ID: facts.sessionId,
  });
}

function paragraphs(texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** One pass, so that inserted text is never expanded. An empty paragraph leaves no gap. */
export function fillPlaceholders(template: string, values: Record<string, string>): string {
  const pattern = /\{\{([A-Z_]+)\}\}(\n*)/g;
  return template
    .replace(pattern, (whole, name: string, breaks: string, offset: number) => {
      const value = values[name];
      if (value === undefined) return whole;
      const standsAlone = offset === 0 || template[offset - 1] === "\n";
      return value === "" && standsAlone ? "" : value + breaks;
    })
    .trim();
}
