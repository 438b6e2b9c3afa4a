import { FloeError, unwrap } from "../../../../worker/protocol/failure.ts";
import { sessionOf } from "../../../../worker/protocol/slash/command.ts";
import { isConversation, type SessionSummary } from "../../../../worker/protocol/summary.ts";
import { fullName } from "../../../node/find-model.ts";
import { readCatalogue } from "../../../node/traces/catalogue.ts";
import { formatCost, formatCount, formatTime } from "../../print.ts";
import type { Chat } from "../chat.ts";
import { type ChatCommand, showRows, withUsage } from "./command.ts";

/** A shorter end of an id would be taken for a part of a title. */
const LEAST_ID_LENGTH = 4;
const LISTED_SESSIONS = 30;

/** An engine knows none that another one has open. */
export async function conversationsOf(chat: Chat): Promise<SessionSummary[]> {
  const known = unwrap(await chat.client.query("session.list", {}));
  const { sessions: stored } = await readCatalogue(chat.place.root);
  const all = new Map([...stored, ...known].map((one) => [one.id, one]));
  return conversationsAmong([...all.values()], chat.place.projectId, chat.workspace);
}

/** This folder's come first, and then the latest. */
export function conversationsAmong(
  sessions: SessionSummary[],
  projectId: string,
  folder: string,
): SessionSummary[] {
  const isHere = ({ workspace }: SessionSummary): number => Number(workspace === folder);
  return sessions
    .filter((one) => isConversation(one) && one.projectId === projectId)
    .sort((a, b) => isHere(b) - isHere(a) || b.activeAt - a.activeAt);
}

export function isNamed({ settings }: SessionSummary, name: string): boolean {
  return settings.title.toLowerCase() === name.trim().toLowerCase();
}

/** In the chat's own engine, a task that is left would go on unseen. */
export function requireLeavable({ summary, engine, words }: Chat): void {
  if (summary?.task && !engine.isAttached) throw new FloeError("busy", words.chat.stillWorking);
}

const newChat: ChatCommand = {
  name: "new",
  takes: "[NAME]",
  async run(title, chat) {
    requireLeavable(chat);
    await chat.leave();
    if (title) await chat.update({ title });
    return chat.words.chat.newChat(title);
  },
};

const resume: ChatCommand = {
  name: "resume",
  aliases: ["session"],
  takes: "[NAME|ID]",
  choices: (chat) =>
    [...chat.sessions.values()]
      .filter(isConversation)
      .map((one) => one.settings.title)
      .filter(Boolean),
  async run(wanted, chat) {
    requireLeavable(chat);
    const all = await conversationsOf(chat);
    const exact =
      all.find((one) => wanted && isNamed(one, wanted)) ??
      all.find(({ id }) => wanted.length >= LEAST_ID_LENGTH && id.endsWith(wanted));
    const fitting = all.filter(
      ({ id, settings }) =>
        id !== chat.sessionId && settings.title.toLowerCase().includes(wanted.toLowerCase()),
    );
    if (!exact && fitting.length === 0) {
      const { noConversation } = chat.words.chat;
      return wanted ? `${noConversation} ${await newChat.run(wanted, chat)}` : noConversation;
    }
    const choices = fitting.map(({ id, settings, activeAt, workspace }) => ({
      value: id,
      label: settings.title || id,
      detail: `${formatTime(activeAt)} · ${workspace}`,
    }));
    const id = exact?.id ?? (await chat.terminal.ask({ label: chat.words.chat.pick, choices }));
    const found = all.find((one) => one.id === id);
    if (found) await chat.enter(found);
    return undefined;
  },
};

const sessions: ChatCommand = {
  name: "sessions",
  async run(_argument, chat) {
    const all = await conversationsOf(chat);
    const rows = all.slice(0, LISTED_SESSIONS).map((one): [string, string] => {
      const tokens = chat.words.run.tokens(formatCount(one.spending.tokens.total));
      const facts = [one.settings.title, formatTime(one.activeAt), tokens].filter(Boolean);
      return [`${one.id === chat.sessionId ? "▸" : "·"} ${one.id.slice(-8)}`, facts.join(" · ")];
    });
    const left = all.length - rows.length;
    return showRows(chat, rows) ?? (left > 0 ? chat.words.import.moreSkipped(left) : undefined);
  },
};

const rename: ChatCommand = withUsage({
  name: "rename",
  aliases: ["name", "title"],
  takes: "NAME",
  async run(title, chat) {
    await chat.update({ title });
    return chat.words.chat.named(title);
  },
});

const fork: ChatCommand = {
  name: "fork",
  async run(_argument, chat) {
    requireLeavable(chat);
    const copying = chat.client.submit("session.fork", { sessionId: sessionOf(chat) });
    const made = unwrap(await chat.errand.run(chat.words.chat.copying, copying));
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
      [words.model, settings.model && fullName(settings.model)],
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

export const SESSION_COMMANDS = [newChat, resume, sessions, rename, fork, agent, status];
