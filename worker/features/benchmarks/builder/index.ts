import type { Feature, FeatureHost } from "../../../feature.ts";
import { expectProject, readAgentConfig } from "../../../state/agent.ts";
import type { AgentRef } from "../../../state/layout.ts";
import type { Evaluator } from "../running/evaluator.ts";
import type { Jobs } from "../optimise/jobs.ts";

const BUILDER_AGENT = "agent_builder";

/** The builder agent, and the `evaluate` tool for it and for agents that list that tool. */
export function builder(host: FeatureHost, evaluator: Evaluator, jobs: Jobs): Feature {
  const { files } = host;

  async function stock(agent: AgentRef): Promise<void> {
    await (await import("./stock.ts")).stockBuilder(files, agent);
    host.announce({ type: "agents_changed" });
  }

  return {
    async load() {
      if (host.agent.agentId === BUILDER_AGENT) await stock(host.agent);
    },

    async tools({ journal: { summary } }) {
      // An agent under test could read its own marks with it, or start tests without end.
      if (summary.frozenState) return [];
      const { builtin } = (await readAgentConfig(files, summary)).config.tools;
      const isListed = builtin?.some(({ name }) => name === "evaluate");
      if (summary.agentId !== BUILDER_AGENT && !isListed) return [];
      const { evaluateTool } = await import("./tool.ts");
      return [evaluateTool({ host, evaluator, jobs, caller: summary })];
    },

    commands: {
      async "builder.ensure"({ projectId = host.agent.projectId }) {
        await expectProject(files, projectId);
        const agent = { projectId, agentId: BUILDER_AGENT };
        await stock(agent);
        return agent;
      },
    },
  };
}
