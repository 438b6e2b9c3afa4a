import { z } from "zod";
import type { Feature, FeatureHost } from "../../feature.ts";
import { attempt } from "../../protocol/failure.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import {
  agentConfigPath,
  agentConfigSchema,
  changeAgentConfig,
  CONFIG_FILE,
  expectAgent,
  readAgentConfig,
} from "../../state/agent.ts";
import { standingNotices } from "../../state/notices.ts";
import { ignoredProjectKeys } from "../../state/project-config.ts";
import { GLOBAL_SOUL } from "../../state/prompt.ts";
import { readOptionalText } from "../../state/optional-text.ts";
import { approveEdit } from "../../state/own-edit.ts";
import { saveText } from "../../state/save-text.ts";
import { shareableSnapshot } from "../../state/shareable.ts";
import {
  importSnapshot,
  listSnapshots,
  packAgent,
  readSnapshot,
  removeSnapshot,
  restoreSnapshot,
  saveSnapshot,
  takeBackCutChanges,
  unpackAgent,
} from "../../state/snapshots.ts";
import { parseYamlFile } from "../../state/yaml-file.ts";
import {
  createAgent,
  createProject,
  deleteAgent,
  deleteProject,
  expectIdle,
  expectOwnName,
  renameProject,
  seedFrom,
} from "./lifecycle.ts";
import { describeAgent, listAgents, listProjects } from "./roster.ts";

const MAX_NOTICES = 5;

/** Projects, their agents, and each agent's settings and snapshots. */
export function agents(host: FeatureHost): Feature {
  const { files, announce } = host;
  const tell = standingNotices("settings");
  const inOrder = oneAtATime();

  /** One at a time, so that two cannot take the same id or replace the same files. */
  function change<Value>(work: () => Promise<Value>): Promise<Value> {
    return inOrder(work).finally(() => announce({ type: "agents_changed" }));
  }

  return {
    load: () => takeBackCutChanges(host),

    async beforeRequest(session) {
      const { summary } = session.journal;
      if (summary.task?.turns !== 0 || summary.parentId) return undefined;
      const { ignored } = await readAgentConfig(files, summary);
      const inProject = await attempt(() => ignoredProjectKeys(files, summary.projectId));
      tell(session, [...ignored, ...(inProject.ok ? inProject.value : [])].slice(0, MAX_NOTICES));
      return undefined;
    },

    commands: {
      "agent.create": ({ projectId = host.agent.projectId, copyOf, snapshot, ...wanted }) =>
        change(async () => {
          const seed = snapshot
            ? { entries: await unpackAgent(snapshot), approved: [] }
            : copyOf && (await seedFrom(host, copyOf));
          return describeAgent(files, await createAgent(host, { projectId, ...wanted }, seed));
        }),
      "agent.delete": ({ agent }) => change(() => deleteAgent(host, agent)),
      "agent.configure": ({ agent, changes }) =>
        change(async () => {
          await expectAgent(files, agent);
          const renaming = changes.find(({ path }) => path.join() === "name")?.value;
          if (typeof renaming === "string") await expectOwnName(files, agent, renaming);
          const edit = await changeAgentConfig(files, agent, changes);
          await approveEdit(host, agent, { path: CONFIG_FILE, ...edit });
        }),

      "project.create": (wanted) =>
        change(async () => ({ projectId: await createProject(host, wanted), name: wanted.name })),
      "project.rename": ({ project, name }) => change(() => renameProject(files, project, name)),
      "project.delete": ({ project }) => change(() => deleteProject(host, project)),
      "soul.set": ({ text }) => change(() => saveText(files, GLOBAL_SOUL, text)),

      "snapshot.create": ({ agent }) => change(() => saveSnapshot(host, agent)),
      "snapshot.delete": ({ agent, name }) => change(() => removeSnapshot(files, agent, name)),
      "snapshot.import": ({ agent, bytes }) =>
        change(() => {
          expectIdle(host, agent);
          return importSnapshot(host, agent, bytes);
        }),
      "snapshot.restore": ({ agent, name, keepsNotes }) =>
        change(() => {
          expectIdle(host, agent);
          return restoreSnapshot(host, agent, name, keepsNotes);
        }),
    },

    queries: {
      "agent.list": ({ projectId = host.agent.projectId }) => listAgents(files, projectId),
      "project.list": () => listProjects(files),
      "soul.get": () => readOptionalText(files, GLOBAL_SOUL),
      "snapshot.list": ({ agent }) => listSnapshots(files, agent),
      "snapshot.export": ({ agent, name }) =>
        (name === undefined ? packAgent(files, agent) : readSnapshot(files, agent, name)).then(
          shareableSnapshot,
        ),

      async "agent.config"({ agent }) {
        await expectAgent(files, agent);
        const text = await readOptionalText(files, agentConfigPath(agent));
        const written = await attempt(() => parseYamlFile(CONFIG_FILE, text, z.looseObject({})));
        const { problem, ignored } = await readAgentConfig(files, agent);
        const defaults = agentConfigSchema.parse({});
        return { written: written.ok ? written.value : {}, defaults, problem, ignored };
      },
    },
  };
}
