import type { Feature, FeatureHost } from "../../feature.ts";
import { type ApprovalRule, isSameRule } from "../../protocol/approval-rules.ts";
import { readProjectConfig, updateProjectConfig } from "../../state/project-config.ts";

/** Saved rules and the command policy. Both are in a file that no agent's tools are given. */
export function permissions({ files, agent, sessions }: FeatureHost): Feature {
  return {
    async judge({ journal, runtime }, { name }, ready) {
      // The shell parser is no part of starting the engine.
      const { judge } = await import("./judge.ts");
      const config = await readProjectConfig(files, journal.summary.projectId);
      const judgement = await judge({ ...ready, name }, runtime, config);
      const parent = sessions.find(journal.summary.parentId ?? "")?.journal;
      const { restrained_for } = (parent ?? journal).summary.settings;
      const { forbidden, outside } = judgement;
      const onlyReads = ready.permission === "r" && outside === undefined;
      if (restrained_for === undefined || onlyReads) return judgement;
      return { forbidden, outside, insist: true, allowed: false };
    },

    commands: {
      async "rules.change"({ add, remove, sessionId, ...named }) {
        const { projectId = agent.projectId } =
          sessionId === undefined ? named : sessions.get(sessionId).journal.summary;
        const config = await updateProjectConfig(files, projectId, (before) => {
          const rules = [...without(before.approval_rules ?? [], [...remove, ...add]), ...add];
          return { ...before, approval_rules: rules.length > 0 ? rules : undefined };
        });
        return config.approval_rules ?? [];
      },
    },

    queries: {
      "rules.list": async ({ projectId = agent.projectId }) =>
        (await readProjectConfig(files, projectId)).approval_rules ?? [],
    },
  };
}

function without(rules: ApprovalRule[], gone: ApprovalRule[]): ApprovalRule[] {
  return rules.filter((rule) => !gone.some((other) => isSameRule(rule, other)));
}
