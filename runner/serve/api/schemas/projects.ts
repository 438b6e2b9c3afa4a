import { z } from "zod";
import { id } from "../../../../worker/protocol/client/place.ts";

const project = z
  .object({
    projectId: z.string(),
    name: z.string(),
    role: z.literal("owner"),
    ownerUserId: z.string(),
  })
  .meta({ id: "ProjectSummary" });
export type ProjectSummary = z.output<typeof project>;

export const projectsResponse = z.object({ projects: z.array(project) });
export type ProjectsResponse = z.output<typeof projectsResponse>;

export const projectResponse = z.object({ project });
export type ProjectCreateResponse = z.output<typeof projectResponse>;

const NAMELESS = "Give an id, a name, or both.";

export const projectCreate = z
  .object({ projectId: id, name: z.string() })
  .partial()
  .refine(({ projectId, name }) => projectId ?? name, NAMELESS);
export type ProjectCreateRequest = z.input<typeof projectCreate>;

export const projectUpdate = z.object({ name: z.string() });
export type ProjectUpdateRequest = z.input<typeof projectUpdate>;

const agent = z
  .object({
    agentId: z.string(),
    name: z.string(),
    description: z.string(),
    version: z.int(),
    sessionCount: z.int(),
    activeSessionCount: z.int(),
    problem: z.string().optional().describe("Why its system_config.yaml cannot be read."),
  })
  .meta({ id: "AgentSummary" });
export type AgentSummary = z.output<typeof agent>;

export const agentsResponse = z.object({ agents: z.array(agent) });
export type AgentsResponse = z.output<typeof agentsResponse>;

export const agentResponse = z.object({ agent });
export type AgentCreateResponse = z.output<typeof agentResponse>;

export const agentCreate = z
  .object({ agentId: id, name: z.string(), description: z.string().max(10_000) })
  .partial()
  .refine(({ agentId, name }) => agentId ?? name, NAMELESS);
export type AgentCreateRequest = z.input<typeof agentCreate>;

const agentConfig = z
  .strictObject({
    name: z.string(),
    description: z.string(),
    version: z.int(),
    systemPrompt: z.string(),
    maxTurns: z.int(),
    model: z
      .strictObject({ maxTokens: z.int(), thinkingLevel: z.string(), timeoutMs: z.number() })
      .partial(),
    compaction: z
      .strictObject({
        maxContextLength: z.int(),
        maxSessionTurns: z.int(),
        mode: z.string(),
        prompt: z.string(),
      })
      .partial(),
    toolsBuiltin: z.array(z.unknown()),
    mcpServers: z.array(z.unknown()),
  })
  .partial();
export type AgentConfigDto = z.output<typeof agentConfig>;

export const configResponse = z.object({
  agentsMd: z.string(),
  systemConfigYaml: z.string(),
  config: agentConfig,
  problem: z.string().optional(),
});
export type AgentConfigResponse = z.output<typeof configResponse>;

export const configUpdate = z.object({ agentsMd: z.string(), config: agentConfig }).partial();
export type AgentConfigUpdateRequest = z.input<typeof configUpdate>;

export const importResponse = z.object({
  version: z.int(),
  replaced: z.string().describe("The snapshot that holds what the agent was before."),
});
export type AgentImportResponse = z.output<typeof importResponse>;
