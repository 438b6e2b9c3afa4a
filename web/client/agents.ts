import { onCleanup } from "solid-js";
import type { AgentView, ProjectView } from "../../worker/protocol/client/agents.ts";
import type { Client } from "../../worker/protocol/client/index.ts";
import type { Result } from "../../worker/protocol/failure.ts";
import { DEFAULT_AGENT, DEFAULT_PROJECT } from "../../worker/protocol/summary.ts";
import { t } from "../strings/index.ts";
import { type Answer, createAnswer } from "./answer.ts";
import { project } from "./project.ts";

/** The answer to `ask`, which is asked again when agents change or what it reads does. */
export function followAgents<Value>(
  client: Client,
  ask: () => Promise<Result<Value>>,
): Answer<Value> {
  const answer = createAnswer(ask);
  onCleanup(
    client.subscribe({ name: "app" }, ({ type }) => {
      if (type === "agents_changed") void answer.refresh();
    }),
  );
  return answer;
}

/** The agents of the project that this tab shows. */
export function createAgents(client: Client): Answer<AgentView[]> {
  return followAgents(client, () => client.query("agent.list", { projectId: project() }));
}

/** Until it is renamed, the first agent's name is its id. */
export function nameOfAgent({ name }: Pick<AgentView, "name">): string {
  return name === DEFAULT_AGENT ? t.agents.firstAgent : name;
}

export function nameOfProject({ name }: ProjectView): string {
  return name === DEFAULT_PROJECT ? t.agents.firstProject : name;
}

/** An agent that has been deleted is known by its id. */
export function createAgentNames(client: Client): (agentId: string) => string {
  const agents = createAgents(client);
  return (agentId) => {
    const agent = agents.value()?.find((one) => one.agentId === agentId);
    return agent ? nameOfAgent(agent) : agentId;
  };
}
