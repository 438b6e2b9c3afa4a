import { FloeError, unwrap } from "../../../../worker/protocol/failure.ts";
import { countIn, sessionOf } from "../../../../worker/protocol/slash/command.ts";
import { readHistory } from "../../../../worker/protocol/slash/history.ts";
import { isConversation, type SessionSummary } from "../../../../worker/protocol/summary.ts";
import { formatCost, formatCount } from "../../print.ts";
import { oneLine } from "../../printable.ts";
import type { Chat } from "../chat.ts";
import { paint, truncate } from "../terminal/text.ts";
import { renderMarkdown } from "../view/markdown.ts";
import { type ChatCommand, showRows } from "./command.ts";

/** This folder's come first, and then the latest. */
export async function conversationsOf(chat: Chat): Promise<SessionSummary[]> {
  const isHere = ({ workspace }: SessionSummary): number => Number(workspace === chat.workspace);
  return unwrap(await chat.client.query("session.list", {}))
    .filter((one) => isConversation(one) && one.projectId === chat.place.projectId)
    .sort((a, b) => isHere(b) - isHere(a));
}

export function isNamed({ settings }: SessionSummary, name: string): boolean {
  return settings.title.toLowerCase() === name.trim().toLowerCase();
}

export async function resume(chat: Chat, summary: SessionSummary): Promise<void> {
  chat.say(`── ${summary.settings.title || summary.id} ──`, "dim");
  await chat.enter(summary);
}

/** In the chat's own engine, a task that is left would go on unseen. */
function requireLeavable({ summary, engine, words }: Chat): void {
  if (summary?.task && !engine.isAttached) throw new FloeError("busy", words.chat.stillWorking);
}

const newChat: ChatCommand = {
  name: "new",
  takes: "[NAME]",
  async run(title, chat) {
    requireLeavable(chat);
    await chat.leave();
    if (title) await chat.update({ title });
    return chat.words.chat.newChat;
  },
};

const resumeCommand: ChatCommand = {
  name: "resume",
  aliases: ["sessions", "session"],
  takes: "[NAME|ID]",
  choices: (chat) =>
    [...chat.sessions.values()]
      .filter(isConversation)
      .map((one) => one.settings.title)
      .filter(Boolean),
  async run(wanted, chat) {
    requireLeavable(chat);
    const all = await conversationsOf(chat);
    const exact = all.find((one) => wanted && (isNamed(one, wanted) || one.id.endsWith(wanted)));
    const fitting = all.filter(
      ({ id, settings }) =>
        id !== chat.sessionId && settings.title.toLowerCase().includes(wanted.toLowerCase()),
    );
    if (!exact && fitting.length === 0) return chat.words.chat.noConversation;
    const choices = fitting.map(({ id, settings, activeAt, workspace }) => ({
      value: id,
      label: settings.title || id,
      detail: `${new Date(activeAt).toLocaleString("sv").slice(0, 16)}  ${workspace}`,
    }));
    const id = exact?.id ?? (await chat.terminal.ask({ label: chat.words.chat.pick, choices }));
    const found = all.find((one) => one.id === id);
    if (found) await resume(chat, found);
    return undefined;
  },
};

const rename: ChatCommand = {
  name: "rename",
  aliases: ["name", "title"],
  takes: "NAME",
  async run(title, chat) {
    await chat.update({ title });
    return chat.words.chat.named(title);
  },
};

const fork: ChatCommand = {
  name: "fork",
  async run(_argument, chat) {
    requireLeavable(chat);
    const made = unwrap(await chat.client.submit("session.fork", { sessionId: sessionOf(chat) }));
    await chat.enter(made, made.length);
    return chat.words.chat.forked(chat.workspace);
  },
};

const agent: ChatCommand = {
  name: "agent",
  takes: "[ID] [MESSAGE]",
  choices: async ({ client }) =>
    unwrap(await client.query("agent.list", {})).map(({ agentId }) => agentId),
  async run(argument, chat) {
    const { client, sessionId } = chat;
    const [to = ""] = argument.split(/\s/, 1);
    const agents = unwrap(await client.query("agent.list", {}));
    if (!to)
      return showRows(
        chat,
        agents.map((one) => [one.agentId, one.description || one.name]),
      );
    if (!agents.some(({ agentId }) => agentId === to)) {
      throw new FloeError("no_agent", chat.words.chat.unknown(to, "/agent"));
    }
    if (sessionId === undefined) chat.place = { ...chat.place, agentId: to };
    else {
      const next = unwrap(await client.submit("session.handOver", { sessionId, to }));
      await chat.enter(next, next.length);
    }
    chat.say(`${chat.words.chat.status.agent}: ${to}`);
    const message = argument.slice(to.length).trim();
    if (message) await chat.send(message);
    return undefined;
  },
};

const history: ChatCommand = {
  name: "history",
  takes: "[N]",
  async run(argument, chat) {
    const { columns } = chat.terminal;
    const exchanges = await readHistory(chat.client, sessionOf(chat), countIn(argument));
    for (const { prompt, answer = "" } of exchanges) {
      const said = truncate(`› ${oneLine(prompt)}`, columns);
      chat.print([paint(said, "bold"), ...renderMarkdown(answer, columns)]);
    }
    return exchanges.length === 0 ? chat.words.chat.none : undefined;
  },
};

const status: ChatCommand = {
  name: "status",
  aliases: ["usage", "cost"],
  run(_argument, chat) {
    const { summary, settings, place, engine } = chat;
    const words = chat.words.chat.status;
    const context = summary && [summary.contextTokens, summary.contextWindow].map(formatCount);
    const rows: [string, string | undefined][] = [
      [words.session, summary && `${summary.settings.title} (${summary.id})`],
      [words.agent, `${place.projectId}/${place.agentId}`],
      [words.workspace, chat.workspace],
      [words.model, settings.model && `${settings.model.provider}/${settings.model.model_id}`],
      [words.thinking, settings.thinking_level],
      [words.approval, settings.approval_mode],
      [words.context, context?.join(" / ")],
      [words.tokens, summary && formatCount(summary.spending.tokens.total)],
      [words.cost, summary && formatCost(summary.spending.cost)],
      [words.root, `${place.root} (${engine.isAttached ? words.attached : words.own})`],
    ];
    return showRows(
      chat,
      rows.filter((row): row is [string, string] => Boolean(row[1])),
    );
  },
};

export const SESSION_COMMANDS = [newChat, resumeCommand, rename, fork, agent, history, status];
