// Paths inside the data root, which the `Files` port presents as "/".
import type { AgentRef } from "../protocol/agent-ref.ts";

/** Lists what an import is writing. While it exists, none of that counts as stored. */
export const IMPORT_PLAN = "/.floe/import.json";
/** What sync knows of the data beside it. Leaving, joining or a restored backup empties it. */
export const SYNC_STATE = "/.floe/sync/state";

/** Holds the id under which this data root is a home to sessions. */
export const HOME_DEVICE = "/.floe/home";

export function projectDirectory(projectId: string): string {
  return `/${projectId}`;
}

export function projectConfigPath(projectId: string): string {
  return `${projectDirectory(projectId)}/.project_config.toml`;
}

export type { AgentRef };

export function agentDirectory({ projectId, agentId }: AgentRef): string {
  return `${projectDirectory(projectId)}/agents/${agentId}`;
}

export function agentStateDirectory(agent: AgentRef): string {
  return agent.frozenState ?? `${agentDirectory(agent)}/agent_state`;
}

export function scratchpadDirectory(agent: AgentRef, sessionId: string): string {
  return `${agentDirectory(agent)}/scratchpad/${sessionId}`;
}

/** Named after the random end of the session's id, so that each session has its own. */
export function temporaryWorkspace(agent: AgentRef, sessionId: string): string {
  return `${agentDirectory(agent)}/workspaces/tmp-${sessionId.slice(-8)}`;
}
