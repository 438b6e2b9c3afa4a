import type { AgentRef } from "../../../../worker/protocol/agent-ref.ts";
import type { AgentView } from "../../../../worker/protocol/client/agents.ts";
import type { Engine } from "../engine.ts";
import { notFound } from "../errors.ts";
import { uploadedBytes } from "../input.ts";
import { AGENT, PROJECT, route } from "../route.ts";
import { upload } from "../schemas/files.ts";
import {
  agentCreate,
  agentResponse,
  agentsResponse,
  type AgentSummary,
  importResponse,
} from "../schemas/projects.ts";
import { sendFile } from "../untrusted.ts";

function describe(engine: Engine, view: AgentView): AgentSummary {
  const { agentId, name, description, version, problem } = view;
  const sessions = engine.sessionsOf(view);
  const activeSessionCount = sessions.filter(({ task }) => task).length;
  const counts = { sessionCount: sessions.length, activeSessionCount };
  return { agentId, name, description, version, ...counts, problem };
}

async function viewOf(engine: Engine, { projectId, agentId }: AgentRef): Promise<AgentView> {
  const all = await engine.query("agent.list", { projectId });
  const found = all.find((one) => one.agentId === agentId);
  if (!found) throw notFound("agent", agentId);
  return found;
}

export const agentRoutes = [
  route("listAgents", `GET ${PROJECT}/agents`, {
    summary: "List the agents",
    reply: agentsResponse,
    handle: async ({ engine, params }) => ({
      agents: (await engine.query("agent.list", params)).map((view) => describe(engine, view)),
    }),
  }),

  route("createAgent", `POST ${PROJECT}/agents`, {
    summary: "Create an agent",
    body: agentCreate,
    status: 201,
    reply: agentResponse,
    async handle({ engine, params, body: { agentId, name = agentId ?? "", description } }) {
      const agent = await engine.submit("agent.create", { ...params, agentId, name });
      const changes = [{ path: ["description"], value: description }];
      if (description) await engine.submit("agent.configure", { agent, changes });
      return { agent: describe(engine, await viewOf(engine, agent)) };
    },
  }),

  route("deleteAgent", `DELETE ${AGENT}`, {
    summary: "Delete an agent, with its sessions",
    handle: ({ engine, params: agent }) => engine.submit("agent.delete", { agent }),
  }),

  route("exportAgent", `GET ${AGENT}/export`, {
    summary: "Download the agent's state, without its vault",
    reply: "application/gzip",
    async handle({ engine, params: agent, http }) {
      const path = `${agent.agentId}-v${(await viewOf(engine, agent)).version}.tar.gz`;
      const bytes = await engine.query("snapshot.export", { agent });
      return sendFile(http, { path, bytes, type: "application/gzip" }, "download");
    },
  }),

  route("importAgent", `POST ${AGENT}/import`, {
    summary: "Replace the agent's state, which is first saved as a snapshot",
    body: upload,
    isLarge: true,
    reply: importResponse,
    async handle({ engine, params: agent, body }) {
      const bytes = uploadedBytes(body);
      const replaced = await engine.submit("snapshot.import", { agent, bytes });
      return { version: (await viewOf(engine, agent)).version, replaced };
    },
  }),
];
