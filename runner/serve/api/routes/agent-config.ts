import type { AgentRef } from "../../../../worker/protocol/agent-ref.ts";
import type { TextFile } from "../../../../worker/protocol/client/files.ts";
import type { Engine } from "../engine.ts";
import { AGENT, route } from "../route.ts";
import { type AgentConfigResponse, configResponse, configUpdate } from "../schemas/projects.ts";

/** Each field of the API's `config`, and its key in system_config.yaml. */
const KEYS = Object.entries({
  name: "name",
  description: "description",
  version: "version",
  systemPrompt: "system_prompt",
  maxTurns: "max_turns",
  "model.maxTokens": "model.max_tokens",
  "model.thinkingLevel": "model.thinking_level",
  "model.timeoutMs": "model.timeoutMs",
  "compaction.maxContextLength": "compaction.max_context_length",
  "compaction.maxSessionTurns": "compaction.max_session_turns",
  "compaction.mode": "compaction.mode",
  "compaction.prompt": "compaction.prompt",
  toolsBuiltin: "tools.builtin",
  mcpServers: "tools.mcpServers",
}).map(([field, key]) => ({ field: field.split("."), path: key.split(".") }));

const INSTRUCTIONS = "AGENTS.md";

function valueAt(tree: unknown, path: string[]): unknown {
  const step = (node: unknown, key: string): unknown =>
    node instanceof Object ? Reflect.get(node, key) : undefined;
  return path.reduce(step, tree);
}

async function textOf(engine: Engine, agent: AgentRef, path: string): Promise<Partial<TextFile>> {
  const [found] = await engine.query("file.stat", { place: { agent }, paths: [path] });
  return found ? engine.query("file.text", { place: { agent }, path }) : {};
}

async function readConfig(engine: Engine, agent: AgentRef): Promise<AgentConfigResponse> {
  const { written, defaults, problem } = await engine.query("agent.config", { agent });
  const config: Record<string, unknown> = {};
  for (const {
    field: [outer = "", inner],
    path,
  } of KEYS) {
    const value = (problem ? undefined : valueAt(written, path)) ?? valueAt(defaults, path);
    config[outer] = inner ? Object.assign({ [inner]: value }, config[outer]) : value;
  }
  const { text: agentsMd = "" } = await textOf(engine, agent, INSTRUCTIONS);
  const { text: systemConfigYaml = "" } = await textOf(engine, agent, "system_config.yaml");
  return { agentsMd, systemConfigYaml, config, problem };
}

export const agentConfigRoutes = [
  route("getAgentConfig", `GET ${AGENT}/config`, {
    summary: "The agent's instructions and settings",
    reply: configResponse,
    handle: ({ engine, params }) => readConfig(engine, params),
  }),

  route("updateAgentConfig", `PUT ${AGENT}/config`, {
    summary: "Change the instructions or settings that are given",
    body: configUpdate,
    reply: configResponse,
    async handle({ engine, params: agent, body: { agentsMd: text, config } }) {
      const all = KEYS.map(({ field, path }) => ({ path, value: valueAt(config, field) }));
      const changes = all.filter(({ value }) => value !== undefined);
      if (changes.length > 0) await engine.submit("agent.configure", { agent, changes });
      if (text !== undefined) {
        const { version } = await textOf(engine, agent, INSTRUCTIONS);
        await engine.submit("file.save", { place: { agent }, path: INSTRUCTIONS, text, version });
      }
      return readConfig(engine, agent);
    },
  }),
];
