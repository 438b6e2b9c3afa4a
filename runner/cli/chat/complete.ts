import { readdir } from "node:fs/promises";
import { resolve } from "node:path";
import { findCommand } from "../../../worker/protocol/slash/command.ts";
import { absolutePath } from "../../node/data-root.ts";
import type { Chat } from "./chat.ts";
import { availableCommands } from "./commands/list.ts";
import type { Completion } from "./terminal/terminal.ts";

const MAX_PATHS = 200;

/** What can follow `before`: a command's name, its argument, or a path after `@`. */
export async function complete(chat: Chat, before: string): Promise<Completion | undefined> {
  const [mention, quoted, bare] =
    /(?<![\w@])@(?:"([^"\n]*)|([^\s"]*))$/.exec(before.slice(-1000)) ?? [];
  if (mention) return paths(chat.workspace, quoted ?? bare ?? "", before.length - mention.length);

  const [, name, argument] = /^\/([\w:-]*)(?: (.*))?$/.exec(before) ?? [];
  if (name === undefined) return undefined;
  const commands = await availableCommands(chat);
  const exact = findCommand(commands, name.toLowerCase());
  if (argument === undefined) {
    const others = commands.filter((one) => one !== exact && one.name.startsWith(name));
    const choices = [...(exact ? [exact] : []), ...others].map((one) => ({
      value: `/${one.name} `,
      label: `/${one.name}`,
      detail: one.summary,
    }));
    return { start: 0, choices };
  }
  const values = (await exact?.choices?.(chat)) ?? [];
  const choices = values
    .filter((value) => value !== argument && value.toLowerCase().includes(argument.toLowerCase()))
    .map((value) => ({ value }));
  return { start: before.length - argument.length, choices };
}

async function paths(workspace: string, typed: string, start: number): Promise<Completion> {
  const folder = typed.slice(0, typed.lastIndexOf("/") + 1);
  const stem = typed.slice(folder.length).toLowerCase();
  const real = folder.startsWith("~/") ? absolutePath(folder) : resolve(workspace, folder);
  const entries = await readdir(real, { withFileTypes: true }).catch(() => []);
  const choices = entries
    .filter(({ name }) => name.toLowerCase().startsWith(stem) && (stem || !name.startsWith(".")))
    .slice(0, MAX_PATHS)
    .map((entry) => {
      const label = entry.name + (entry.isDirectory() ? "/" : "");
      const quote = /\s/.test(folder + label) ? '"' : "";
      return {
        label,
        value: `@${quote}${folder}${label}${entry.isDirectory() ? "" : `${quote} `}`,
      };
    });
  return { start, choices };
}
