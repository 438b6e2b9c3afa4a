import { unwrap } from "../../../../worker/protocol/failure.ts";
import {
  findCommand,
  sessionOf,
  type SlashCommand,
  usageOf,
} from "../../../../worker/protocol/slash/command.ts";
import { ENGINE_COMMANDS } from "../../../../worker/protocol/slash/engine-commands.ts";
import type { Chat } from "../chat.ts";
import { setUpModel } from "../setup.ts";
import { AGENT_COMMANDS } from "./agent.ts";
import { type ChatCommand, showRows, withUsage } from "./command.ts";
import { CORRECTION_COMMANDS } from "./corrections.ts";
import { FILE_COMMANDS } from "./files.ts";
import { PAST_COMMANDS } from "./past.ts";
import { SESSION_COMMANDS } from "./sessions.ts";

const help: ChatCommand = {
  name: "help",
  async run(_argument, chat) {
    const commands = await availableCommands(chat);
    showRows(
      chat,
      commands.map((one) => [usageOf(one), one.summary]),
    );
    return showRows(chat, Object.entries(chat.words.chat.keys));
  },
};

const continueCommand: ChatCommand = {
  name: "continue",
  async run(_argument, chat) {
    const name = chat.summary?.task?.state === "retrying" ? "session.retryNow" : "session.continue";
    unwrap(await chat.client.submit(name, { sessionId: sessionOf(chat) }));
    return undefined;
  },
};

const later: ChatCommand = withUsage({
  name: "later",
  takes: "MESSAGE",
  run: (text, chat) => chat.send(text, "after_task").then(() => undefined),
});

const jobs: ChatCommand = {
  name: "jobs",
  takes: "[ID]",
  choices: ({ summary }) => summary?.jobs?.map(({ id }) => id) ?? [],
  async run(processId, chat) {
    const open = chat.summary?.jobs ?? [];
    if (!processId)
      return showRows(
        chat,
        open.map(({ id, cmd }) => [id, cmd]),
      );
    if (!open.some(({ id }) => id === processId))
      return chat.words.chat.unknown(processId, "/jobs");
    unwrap(await chat.client.submit("process.stop", { sessionId: sessionOf(chat), processId }));
    return undefined;
  },
};

const setup: ChatCommand = {
  name: "setup",
  aliases: ["onboard", "url"],
  async run(_argument, chat) {
    const model = await setUpModel(chat);
    if (model) await chat.update({ model });
    return undefined;
  },
};

const exit: ChatCommand = {
  name: "exit",
  aliases: ["quit", "q"],
  run(_argument, chat) {
    chat.terminal.end();
    return undefined;
  },
};

/** The menu's order. */
const COMMANDS: Omit<SlashCommand<Chat>, "summary">[] = [
  help,
  ...SESSION_COMMANDS,
  ...CORRECTION_COMMANDS,
  continueCommand,
  later,
  ...ENGINE_COMMANDS,
  setup,
  ...PAST_COMMANDS,
  jobs,
  ...AGENT_COMMANDS,
  ...FILE_COMMANDS,
  exit,
];

/** Floe's own, then the agent's. */
export async function availableCommands(chat: Chat): Promise<SlashCommand<Chat>[]> {
  const summaries: Partial<Record<string, string>> = chat.words.chat.commands;
  const listed = await chat.client.query("extension.list", {});
  const custom = (listed.ok ? listed.value : [])
    .filter(({ kind, name }) => kind === "command" && !findCommand(COMMANDS, name))
    .map(({ name, hint, description, problem }) => ({
      name,
      takes: hint ?? "[TEXT]",
      summary: problem ?? description,
      async run(argument: string): Promise<undefined> {
        await chat.send(unwrap(await chat.client.query("extension.expand", { name, argument })));
      },
    }));
  return [...COMMANDS.map((one) => ({ ...one, summary: summaries[one.name] ?? "" })), ...custom];
}
