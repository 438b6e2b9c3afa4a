// `/agent`, `/config`, `/tools`, and the commands in an agent's own folder.
import { lazy } from "solid-js";
import type { AgentView } from "../../../worker/protocol/client/agents.ts";
import type { ExtensionView } from "../../../worker/protocol/client/extensions.ts";
import { FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import { sessionOf, type SlashCommand } from "../../../worker/protocol/slash/command.ts";
import { DEFAULT_AGENT } from "../../../worker/protocol/summary.ts";
import { nameOfAgent } from "../../client/agents.ts";
import { t } from "../../strings/index.ts";
import { formatList } from "../../ui/format.ts";
import { toastFailure } from "../../ui/toast.ts";
import type { PageContext } from "../commands/list.tsx";
import { agentHref, newChatHref } from "./address.ts";

const ChatSettings = lazy(() => import("./ChatSettings.tsx"));

type Command = SlashCommand<PageContext>;

async function agentsOf({ client }: PageContext): Promise<AgentView[]> {
  return unwrap(await client.query("agent.list", {}));
}

/** The agent whose id or name opens `argument`, and the words after it. */
function findAgent(agents: AgentView[], argument: string): { id: string; rest: string } {
  const [found] = agents
    .flatMap((agent) => [agent.agentId, nameOfAgent(agent)].map((name) => ({ agent, name })))
    .filter(({ name }) => argument.toLowerCase().startsWith(name.toLowerCase()))
    .filter(({ name }) => /^(\s|$)/.test(argument.slice(name.length)))
    .sort((a, b) => b.name.length - a.name.length);
  if (found) return { id: found.agent.agentId, rest: argument.slice(found.name.length).trim() };
  const ids = formatList(agents.map(({ agentId }) => agentId));
  throw new FloeError("no_agent", t.agents.commands.which(ids));
}

export const agentCommand: Command = {
  name: "agent",
  takes: "NAME [MESSAGE]",
  summary: t.agents.commands.agent,
  choices: async (page) =>
    (await agentsOf(page)).map(({ agentId }) => agentId).filter((id) => id !== page.agentId),
  async run(argument, page) {
    const { client, sessionId } = page;
    const { id, rest } = findAgent(await agentsOf(page), argument);
    if (sessionId === undefined) {
      if (rest) throw new FloeError("bad_input", t.agents.commands.chooseFirst(id));
      page.navigate(newChatHref(id));
      return undefined;
    }
    const next = unwrap(await client.submit("session.handOver", { sessionId, to: id }));
    if (rest) await toastFailure(client.submit("session.send", { sessionId: next.id, text: rest }));
    page.navigate(`/chat/${next.id}`);
    return undefined;
  },
};

export const configCommand: Command = {
  name: "config",
  takes: "[chat]",
  summary: t.agents.commands.config,
  choices: () => ["chat"],
  run(argument, page) {
    if (argument.toLowerCase() === "chat") {
      const sessionId = sessionOf(page);
      page.show((close) => <ChatSettings sessionId={sessionId} onClose={close} />);
    } else if (argument === "") page.navigate(agentHref(page.agentId ?? DEFAULT_AGENT));
    else throw new FloeError("bad_input", t.agents.commands.config);
    return undefined;
  },
};

export const toolsCommand: Command = {
  name: "tools",
  summary: t.composer.commands.tools,
  run: (_, page) => page.navigate(agentHref(page.agentId ?? DEFAULT_AGENT, "tools")),
};

export function customCommands(extensions: ExtensionView[]): Command[] {
  return extensions
    .filter(({ kind }) => kind === "command")
    .map(({ name, hint, description, state, problem }) => ({
      name,
      takes: hint ?? "[TEXT]",
      summary: state === "unapproved" ? t.agents.extensions.waiting : (problem ?? description),
      async run(argument, page) {
        const asked = { agentId: page.agentId, name, argument };
        await page.send(unwrap(await page.client.query("extension.expand", asked)));
        return undefined;
      },
    }));
}
