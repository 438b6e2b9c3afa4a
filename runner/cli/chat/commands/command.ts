import { FloeError } from "../../../../worker/protocol/failure.ts";
import { type SlashCommand, usageOf } from "../../../../worker/protocol/slash/command.ts";
import { oneLine } from "../../printable.ts";
import { hang, pad, paint, widthOf, wrap } from "../../text.ts";
import type { ChatWords } from "../../words/chat-en.ts";
import type { Chat } from "../chat.ts";

/** Its summary is among the words, under its name. */
export type ChatCommand = Omit<SlashCommand<Chat>, "summary" | "name"> & {
  name: keyof ChatWords["commands"];
};

/** For a command that cannot do without its argument. */
export function withUsage(command: ChatCommand): ChatCommand {
  return {
    ...command,
    run(argument, chat) {
      if (argument) return command.run(argument, chat);
      throw new FloeError("bad_input", chat.words.chat.usage(usageOf(command)));
    },
  };
}

/** Prints names beside what is said of them. With no rows, it returns what to say instead. */
export function showRows(chat: Chat, rows: [string, string][]): string | undefined {
  if (rows.length === 0) return chat.words.chat.none;
  const { columns } = chat.terminal;
  const names = rows.map(([name]) => oneLine(name));
  const width = Math.min(Math.floor(columns / 2), Math.max(...names.map(widthOf))) + 2;
  chat.print(
    rows.flatMap(([, text], at) => {
      const name = pad(`${paint(names[at] ?? "", "cyan")}  `, width);
      return hang(name, wrap(oneLine(text), columns - widthOf(name)));
    }),
  );
  return undefined;
}

export async function confirm(chat: Chat, label: string): Promise<boolean | undefined> {
  const answer = await chat.terminal.ask({ label: `${label} [y/N]` });
  return answer === undefined ? undefined : /^y(es)?$/i.test(answer);
}
