import { join } from "node:path";
import { Argument, type Command } from "commander";
import { type AgentRef, agentStateDirectory, projectConfigPath } from "../../../worker/index.ts";
import { FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import { dataRoot } from "../../node/data-root.ts";
import { openInEditor } from "../editor.ts";
import { type PlaceFlags, withAgentOptions } from "../options.ts";
import { remark } from "../print.ts";
import { oneLine } from "../printable.ts";
import { type Setting, withEngine } from "./extensions.ts";

interface Editable {
  path(agent: AgentRef): string;
  /** Throws if the file is wrong, and gives warnings. */
  check?(setting: Setting): Promise<string[]>;
}

const ofAgent =
  (name: string): Editable["path"] =>
  (agent) =>
    `${agentStateDirectory(agent)}/${name}`;

const FILES = {
  settings: {
    path: ofAgent("system_config.yaml"),
    async check({ client, agent }) {
      const { problem, ignored = [] } = unwrap(await client.query("agent.config", { agent }));
      if (problem) throw new FloeError("bad_config", problem);
      return ignored;
    },
  },
  instructions: { path: ofAgent("AGENTS.md") },
  soul: { path: ofAgent("SOUL.md") },
  mcp: {
    path: ofAgent("mcp.json"),
    async check({ client, agent }) {
      const { problems } = unwrap(await client.query("mcp.list", { agent }));
      if (problems.length > 0) throw new FloeError("bad_config", problems.join(" "));
      return [];
    },
  },
  project: {
    path: ({ projectId }) => projectConfigPath(projectId),
    async check({ client }) {
      unwrap(await client.query("model.list", {}));
      return [];
    },
  },
} satisfies Record<string, Editable>;

export function defineEdit(command: Command): void {
  withAgentOptions(command)
    .addArgument(new Argument("[file]").choices(Object.keys(FILES)).default("settings"))
    .action((name: keyof typeof FILES, flags: PlaceFlags) => edit(FILES[name], flags));
}

function edit(file: Editable, flags: PlaceFlags): Promise<void> {
  return withEngine(flags, async (setting) => {
    openInEditor(join(dataRoot(flags.root), file.path(setting.agent)));
    for (const warning of (await file.check?.(setting)) ?? []) remark(oneLine(warning), "yellow");
  });
}
