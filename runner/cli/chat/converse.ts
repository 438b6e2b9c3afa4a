import { attempt, FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import { findCommand, runCommand } from "../../../worker/protocol/slash/command.ts";
import { parseInput } from "../../../worker/protocol/slash/input.ts";
import { EXIT, exitCodeOf } from "../exit.ts";
import { explain } from "../words/translate.ts";
import type { Chat } from "./chat.ts";
import { availableCommands } from "./commands/list.ts";

/** Takes inputs until there are no more. A script's next line waits until the agent is done. */
export async function converse(chat: Chat, first?: string): Promise<void> {
  const { terminal } = chat;
  if (!terminal.isInteractive) await chat.settled();
  let text = first ?? (await terminal.read());
  for (; text !== undefined; text = await terminal.read()) {
    const typed = text;
    if (!/\S/.test(typed)) continue;
    const before = chat.summary?.length;
    const taken = await attempt(() => take(chat, typed));
    if (!taken.ok) {
      chat.say(explain(taken.error, chat.words), "red");
      if (parseInput(typed).kind === "message") terminal.offer(typed);
    }
    if (terminal.isInteractive) continue;
    await chat.settled();
    const hasFailed = chat.summary?.length !== before && chat.summary?.lastOutcome === "failed";
    if (!taken.ok) process.exitCode ??= exitCodeOf(taken.error);
    if (hasFailed) process.exitCode ??= EXIT.failed;
  }
}

async function take(chat: Chat, text: string): Promise<void> {
  const input = parseInput(text);
  if (input.kind === "message") return chat.send(text);
  if (input.kind === "shell") return runShell(chat, input.line);
  chat.say(`› ${text}`, "dim");
  const commands = await availableCommands(chat);
  const elsewhere = new Map(Object.entries(chat.words.chat.onlyInApp)).get(input.name);
  if (elsewhere && !findCommand(commands, input.name)) throw new FloeError("bad_input", elsewhere);
  const said = await runCommand(commands, input, chat);
  if (said) chat.say(said);
}

/** Its output comes with the record that tells the model of it. */
async function runShell(chat: Chat, line: string): Promise<void> {
  if (!line) throw new FloeError("bad_input", chat.words.chat.noCommand);
  const { client, errand } = chat;
  const sessionId = await chat.openSession();
  const stop = (): void => void client.submit("shell.stop", { sessionId });
  unwrap(await errand.run(`! ${line}`, client.submit("shell.run", { sessionId, line }), stop));
}
