// What the agent has: settings, skills, notes, documents, plans and MCP servers.
import { parse, stringify } from "yaml";
import { FloeError, unwrap } from "../../../../worker/protocol/failure.ts";
import { sessionOf } from "../../../../worker/protocol/slash/command.ts";
import type { Skill } from "../../../../worker/protocol/client/skills.ts";
import { decodeText } from "../../../../worker/index.ts";
import { createDiskFiles } from "../../../node/files.ts";
import type { Chat } from "../chat.ts";
import { renderMarkdown } from "../view/markdown.ts";
import { type ChatCommand, showRows } from "./command.ts";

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

const embed: ChatCommand = {
  name: "embed",
  takes: "[PATH]",
  async run(argument, chat) {
    const { client, words } = chat;
    const path = argument.replace(/^@/, "").replace(/^(["'])(.*)\1$/, "$2");
    if (!path) {
      const { documents } = unwrap(await client.query("knowledge.list", {}));
      return showRows(
        chat,
        documents.map(({ name, passages }) => [name, String(passages)]),
      );
    }
    const input = { sessionId: await chat.openSession(), path };
    chat.say(words.chat.reading(path), "dim");
    const { name, passages } = unwrap(await client.submit("knowledge.addFile", input));
    return words.knowledge.added(name, passages);
  },
};

const plans: ChatCommand = {
  name: "plans",
  aliases: ["plan-list", "plan-read"],
  takes: "[NAME]",
  async run(wanted, chat) {
    const all = unwrap(await chat.client.query("plan.list", { sessionId: sessionOf(chat) }));
    if (!wanted)
      return showRows(
        chat,
        all.map(({ name, status, path }) => [name, `${status} ${path}`]),
      );
    const plan = all.find(({ name }) => name.toLowerCase().startsWith(wanted.toLowerCase()));
    if (!plan) throw new FloeError("ENOENT", chat.words.chat.unknown(wanted, "/plans"));
    const text = decodeText(await createDiskFiles().read(plan.path));
    chat.print(renderMarkdown(text, chat.terminal.columns));
    return undefined;
  },
};

const mcp: ChatCommand = {
  name: "mcp",
  takes: "[tools]",
  choices: () => ["tools"],
  async run(argument, chat) {
    const { client, place: agent, workspace } = chat;
    if (argument && argument !== "tools") return chat.words.chat.mcpEdit;
    const { servers, problems } = unwrap(await client.query("mcp.list", { agent }));
    for (const problem of problems) chat.say(problem, "yellow");
    const rows: [string, string][] = [];
    for (const { name, address, ...last } of servers) {
      const isTried = argument !== "" && last.state === "untried";
      const tested = isTried && (await client.submit("mcp.test", { agent, name, workspace }));
      const { state, detail = "", tools = [] } = tested ? unwrap(tested) : last;
      rows.push([name, `${state.replaceAll("_", " ")} · ${address} ${detail}`]);
      for (const tool of argument ? tools : []) rows.push([`· ${tool.name}`, tool.description]);
    }
    return showRows(chat, rows) && chat.words.chat.mcpEdit;
  },
};

const tools: ChatCommand = {
  name: "tools",
  async run(_argument, chat) {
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
      const changes = [{ path: key.split("."), value: parse(text) as unknown }];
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

function flattened(value: unknown, path: string[] = []): [string, string][] {
  if (typeof value !== "object" || !value || Array.isArray(value)) {
    return [[path.join("."), stringify(value ?? null, { collectionStyle: "flow" }).slice(0, 80)]];
  }
  return Object.entries(value).flatMap(([key, one]) => flattened(one, [...path, key]));
}

export const AGENT_COMMANDS = [skill, notes, embed, plans, mcp, tools, config];
