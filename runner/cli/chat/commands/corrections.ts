import type { RewindChoice, Rewound } from "../../../../worker/protocol/client/rewind.ts";
import { FloeError, unwrap } from "../../../../worker/protocol/failure.ts";
import { sessionOf } from "../../../../worker/protocol/slash/command.ts";
import type { Chat } from "../chat.ts";
import { type ChatCommand, confirm } from "./command.ts";

const LISTED_FILES = 20;

/** Shows what would go back, and asks. `files` is absent if they stay; nothing is a withdrawal. */
async function agreeOnFiles(
  chat: Chat,
  checkpoint: number | undefined,
): Promise<{ files?: RewindChoice } | undefined> {
  if (checkpoint === undefined) return {};
  const { chat: words, run } = chat.words;
  const preview = await chat.client.query("rewind.preview", {
    sessionId: sessionOf(chat),
    checkpoint,
  });
  if (!preview.ok) chat.say(preview.error.message, "yellow");
  if (!preview.ok || preview.value.own.length === 0) return {};
  const { own, seen } = preview.value;
  const paths = own.slice(0, LISTED_FILES).map(({ path }) => `  ${path}`);
  if (own.length > paths.length) paths.push(`  ${run.moreLines(own.length - paths.length)}`);
  chat.say(paths.join("\n"));
  const agrees = await confirm(chat, words.restoreFiles);
  if (agrees === undefined) return undefined;
  return agrees ? { files: { checkpoint, seen, include: [] } } : {};
}

function outcomeOf({ words }: Chat, files?: Rewound): string | undefined {
  return files && words.chat.restored(files.changed, files.skipped.join(", "));
}

async function lastExchange(
  chat: Chat,
): Promise<{ sessionId: string; at: number; files?: RewindChoice } | undefined> {
  const sessionId = sessionOf(chat);
  if (chat.summary?.task) throw new FloeError("busy", chat.words.chat.stillWorking);
  const { at, checkpoint } = unwrap(await chat.client.query("exchange.find", { sessionId }));
  const agreed = await agreeOnFiles(chat, checkpoint);
  return agreed && { sessionId, at, ...agreed };
}

const undo: ChatCommand = {
  name: "undo",
  async run(_argument, chat) {
    const exchange = await lastExchange(chat);
    if (!exchange) return undefined;
    const { text, files } = unwrap(await chat.client.submit("exchange.undo", exchange));
    chat.terminal.offer(text);
    return outcomeOf(chat, files);
  },
};

const retry: ChatCommand = {
  name: "retry",
  async run(_argument, chat) {
    const exchange = await lastExchange(chat);
    if (!exchange) return undefined;
    return outcomeOf(chat, unwrap(await chat.client.submit("exchange.retry", exchange)).files);
  },
};

const edit: ChatCommand = {
  name: "edit",
  takes: "[MESSAGE]",
  async run(text, chat) {
    if (!text) {
      const last = unwrap(await chat.client.query("exchange.find", { sessionId: sessionOf(chat) }));
      chat.terminal.offer(`/edit ${last.text}`);
      return undefined;
    }
    const exchange = await lastExchange(chat);
    if (!exchange) return undefined;
    const edited = unwrap(await chat.client.submit("exchange.edit", { ...exchange, text }));
    return outcomeOf(chat, edited.files);
  },
};

const rewind: ChatCommand = {
  name: "rewind",
  async run(_argument, chat) {
    const sessionId = sessionOf(chat);
    const words = chat.words.chat;
    const { turns, problem } = unwrap(await chat.client.query("rewind.history", { sessionId }));
    if (turns.length === 0) return problem ?? words.nothingChanged;
    const choices = turns.map(({ checkpoint, kind, prompt, changes }) => ({
      value: String(checkpoint),
      label: prompt ?? `/${kind}`,
      detail: changes.map(({ path }) => path).join(", "),
    }));
    const picked = await chat.terminal.ask({ label: words.rewindTo, choices });
    if (!choices.some(({ value }) => value === picked)) return undefined;
    const { files } = (await agreeOnFiles(chat, Number(picked))) ?? {};
    if (!files) return words.filesStay;
    return outcomeOf(
      chat,
      unwrap(await chat.client.submit("rewind.restore", { sessionId, ...files })),
    );
  },
};

export const CORRECTION_COMMANDS = [undo, retry, edit, rewind];
