import type { Feature, FeatureHost } from "../../feature.ts";
import { FloeError } from "../../protocol/failure.ts";
import { chosenAgent, readAgentConfig } from "../../state/agent.ts";
import { standingNotices } from "../../state/notices.ts";
import { trustIn, watchAgents } from "../../state/trust-watch.ts";
import {
  type Extension,
  listCommands,
  listTools,
  readFolder,
  runnableOf,
  TRUST_KIND,
} from "./catalogue.ts";
import { expandCommand } from "./custom-command.ts";

/** Rules and hooks know these by name, so no file may stand in for one. */
const BUILTIN = [
  ...["read_file", "edit_file", "write_file", "read_image", "describe_image", "screenshot"],
  ...["exec_command", "input_command", "kill_command", "evaluate", "search_knowledge"],
  ...["run_subagent", "input_subagent", "kill_subagent", "fetch_url", "web_search"],
];

/** Custom tools and slash commands, each a file in the agent's folder. */
export function extensions(host: FeatureHost): Feature {
  const { files } = host;
  const tell = standingNotices("tools");

  return {
    ...watchAgents(host, TRUST_KIND, async (agent) =>
      [
        ...(await readFolder(files, agent, "tools")),
        ...(await readFolder(files, agent, "commands")),
      ].map((file) => runnableOf(agent, file)),
    ),

    runnables: {
      kind: TRUST_KIND,
      inFile: (agent, file) =>
        /^(tools|commands)\/[^/]+$/.test(file.path) ? [runnableOf(agent, file)] : [],
    },

    async tools(session) {
      const { summary } = session.journal;
      const found = await listTools(host, summary, BUILTIN);
      const { disabled } = (await readAgentConfig(files, summary)).config.tools;
      const wanted = found.filter(({ name }) => !disabled.includes(name));
      tell(session, [...wanted.flatMap(faultsOf), ...missesAmong(disabled, found)]);
      return wanted.flatMap(({ state, tool }) =>
        state === "ready" && tool ? { ...tool, joinsLate: true } : [],
      );
    },

    commands: {
      async "extension.approve"({ agent, files: seen }) {
        const trust = trustIn(host, agent.projectId, TRUST_KIND);
        for (const file of seen) await trust.approve(runnableOf(agent, file));
        host.announce({ type: "agents_changed" });
      },
    },

    queries: {
      async "extension.list"(named) {
        const agent = await chosenAgent(host, named);
        const all = [
          ...(await listTools(host, agent, BUILTIN)),
          ...(await listCommands(host, agent)),
        ];
        return all.map(({ tool: _tool, prompt: _prompt, ...view }) => view);
      },

      async "extension.expand"({ name, argument, ...named }) {
        const all = await listCommands(host, await chosenAgent(host, named));
        const command = all.find((one) => one.name === name);
        if (!command) throw new FloeError("bad_input", `There is no command /${name}.`);
        if (command.state !== "ready") {
          const advice = "See Tools on the agent's page, or floe config tools.";
          throw new FloeError(command.state, [...faultsOf(command), advice].join(" "));
        }
        return expandCommand(command.prompt ?? "", argument);
      },
    },
  };
}

function faultsOf({ state, problem, files: [file] }: Extension): string[] {
  const waiting = state === "unapproved" ? [`${file?.path} waits for your approval.`] : [];
  return problem ? [...waiting, problem] : waiting;
}

/** Someone who writes `Bash` there believes that the shell is off. MCP tools come and go. */
function missesAmong(disabled: string[], custom: Extension[]): string[] {
  const known = [...BUILTIN, ...custom.map(({ name }) => name)];
  return disabled
    .filter((name) => !known.includes(name) && !name.startsWith("mcp__"))
    .map((name) => `tools.disabled names ${name}, which is neither a built-in tool nor in tools/.`);
}
