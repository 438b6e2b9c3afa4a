// What the agent has: settings, skills, notes, plans and MCP servers.
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { FloeError, toFailure, unwrap } from "../../../../worker/protocol/failure.ts";
import { sessionOf } from "../../../../worker/protocol/slash/command.ts";
import type { Plan } from "../../../../worker/protocol/client/composer.ts";
import type { Skill } from "../../../../worker/protocol/client/skills.ts";
import { agentStateDirectory, decodeText } from "../../../../worker/index.ts";
import { createDiskFiles } from "../../../node/files.ts";
import { openInEditor } from "../../editor.ts";
import { formatTime } from "../../print.ts";
import type { Chat } from "../chat.ts";
import { renderMarkdown } from "../view/markdown.ts";
import { type ChatCommand, showRows, withUsage } from "./command.ts";
import { requireLeavable } from "./sessions.ts";

async function skillsOf({ client, sessionId, workspace }: Chat): Promise<Skill[]> {
  return unwrap(await client.query("skill.list", { sessionId, workspace })).skills;
}

const skill: ChatCommand = {
  name: "skill",
  aliases: ["skills"],
  takes: "[NAME] [MESSAGE]",
  choices: async (chat) => (await skillsOf(chat)).map(({ name }) => name),
  async run(argument, chat) {
    const skills = await skillsOf(chat);
    if (!argument) {
      return showRows(
        chat,
        skills.map((one) => [one.name, one.shortDescription ?? one.description]),
      );
    }
    const typed = `${argument.replace(/\s/g, " ").toLowerCase()} `;
    const name = skills.findLast((one) => typed.startsWith(`${one.name.toLowerCase()} `))?.name;
    if (!name) throw new FloeError("no_skill", chat.words.chat.unknown(argument, "/skills"));
    chat.pins = [...new Set([...chat.pins, name])];
    const task = argument.slice(name.length).trim();
    if (!task) return chat.words.chat.pinned(name);
    await chat.send(task);
    return undefined;
  },
};

const notes: ChatCommand = {
  name: "notes",
  aliases: ["memory"],
  takes: "[NOTE]",
  async run(text, chat) {
    const { client, sessionId } = chat;
    if (text) {
      return chat.words.models.saved(
        unwrap(await client.submit("memory.add", { sessionId, text })),
      );
    }
    const all = unwrap(await client.query("memory.list", { sessionId })).flatMap(
      (one) => one.notes,
    );
    return showRows(
      chat,
      all.map(({ file, description }) => [file, description]),
    );
  },
};

async function plansOf(chat: Chat): Promise<Plan[]> {
  return unwrap(await chat.client.query("plan.list", { sessionId: sessionOf(chat) }));
}

/** The start of a name stands for the latest plan that has it. */
async function findPlan(chat: Chat, wanted: string): Promise<Plan> {
  const all = await plansOf(chat);
  const typed = wanted.toLowerCase();
  const plan =
    all.find(({ name }) => name.toLowerCase() === typed) ??
    all.find(({ name }) => name.toLowerCase().startsWith(typed));
  if (plan) return plan;
  throw new FloeError("ENOENT", chat.words.chat.unknown(wanted, "/plans"));
}

/** The chat's own engine stands still while the editor is open. */
function edit(chat: Chat, path: string): undefined {
  requireLeavable(chat);
  chat.terminal.lend(() => openInEditor(path));
  return undefined;
}

const plans: ChatCommand = {
  name: "plans",
  aliases: ["plan-list", "plan-ls", "plans-list", "plans-ls", "plan-read"],
  takes: "[NAME]",
  choices: async (chat) => (await plansOf(chat)).map(({ name }) => name),
  async run(wanted, chat) {
    if (!wanted) {
      const all = await plansOf(chat);
      return showRows(
        chat,
        all.map(({ name, status, modifiedAt }) => [name, `${status} · ${formatTime(modifiedAt)}`]),
      );
    }
    const text = decodeText(await createDiskFiles().read((await findPlan(chat, wanted)).path));
    chat.print(renderMarkdown(text, chat.terminal.columns));
    return undefined;
  },
};

const planEdit: ChatCommand = withUsage({
  name: "plan-edit",
  takes: "NAME",
  choices: async (chat) => (await plansOf(chat)).map(({ name }) => name),
  run: async (wanted, chat) => edit(chat, (await findPlan(chat, wanted)).path),
});

const mcp: ChatCommand = {
  name: "mcp",
  takes: "[tools|edit]",
  choices: () => ["tools", "edit"],
  async run(argument, chat) {
    const { client, place: agent, workspace } = chat;
    const words = chat.words.chat;
    if (argument === "edit") edit(chat, join(agent.root, agentStateDirectory(agent), "mcp.json"));
    else if (argument && argument !== "tools") return words.mcpEdit;
    const withTools = argument === "tools";
    const { servers, problems } = unwrap(await client.query("mcp.list", { agent }));
    for (const problem of problems) chat.say(problem, "yellow");
    const rows: [string, string][] = [];
    for (const { name, address, ...last } of servers) {
      const isTried = withTools && last.state === "untried";
      const testing = isTried && client.submit("mcp.test", { agent, name, workspace });
      const tested = testing && (await chat.errand.run(words.setup.checking(name), testing));
      const { state, detail = "", tools = [] } = tested ? unwrap(tested) : last;
      rows.push([name, `${state.replaceAll("_", " ")} · ${address} ${detail}`]);
      for (const tool of withTools ? tools : []) rows.push([`· ${tool.name}`, tool.description]);
    }
    return showRows(chat, rows) && words.mcpEdit;
  },
};

const tools: ChatCommand = {
  name: "tools",
  takes: "[mcp]",
  async run(argument, chat) {
    if (argument === "mcp") return mcp.run("tools", chat);
    const { builtin } = unwrap(await chat.client.query("agent.preview", { agent: chat.place }));
    const own = unwrap(await chat.client.query("extension.list", {}));
    const all = [...builtin, ...own.filter(({ kind }) => kind === "tool")];
    return showRows(
      chat,
      all.map(({ name, description }) => [name, description.split(". ")[0] ?? ""]),
    );
  },
};

const config: ChatCommand = {
  name: "config",
  takes: "[KEY [VALUE]]",
  async run(argument, chat) {
    const sessionId = await chat.openSession();
    const [key = ""] = argument.split(/\s/, 1);
    const text = argument.slice(key.length).trim();
    if (text) {
      const changes = [{ path: key.split("."), value: valueIn(text) }];
      unwrap(await chat.client.submit("session.configure", { sessionId, changes }));
    }
    const { written, defaults } = unwrap(await chat.client.query("session.config", { sessionId }));
    const all = new Map([...flattened(defaults), ...flattened(written)]);
    return showRows(
      chat,
      [...all].filter(([name]) => name.startsWith(key)),
    );
  },
};

/** The parser's message goes on to draw the place of the fault. */
function valueIn(text: string): unknown {
  try {
    return parse(text);
  } catch (thrown) {
    throw new FloeError("bad_input", `YAML: ${toFailure(thrown).message.replace(/:\n[^]*/, ".")}`);
  }
}

function flattened(value: unknown, path: string[] = []): [string, string][] {
  if (typeof value !== "object" || !value || Array.isArray(value)) {
    return [[path.join("."), stringify(value ?? null, { collectionStyle: "flow" }).slice(0, 80)]];
  }
  return Object.entries(value).flatMap(([key, one]) => flattened(one, [...path, key]));
}

export const AGENT_COMMANDS = [skill, notes, plans, planEdit, mcp, tools, config];
