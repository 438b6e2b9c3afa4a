import type { Client } from "../client/index.ts";
import type { SessionSettings } from "../events.ts";
import { FloeError } from "../failure.ts";

export type RunSettings = Partial<
  Pick<SessionSettings, "model" | "thinking_level" | "approval_mode">
>;

/** What any front end gives a command. One may add more for commands of its own. */
export interface CommandContext {
  client: Client;
  /** Absent on a new chat. */
  sessionId?: string;
  /** The conversation's agent, or the one chosen for a new chat. */
  agentId?: string;
  settings: RunSettings;
  /** What the settings are called, where that is not English. */
  settingNames?: Record<"model" | "thinking" | "approval", string>;
  update(change: RunSettings): Promise<void>;
  /** The session, which is made if there is none yet. */
  openSession(): Promise<string>;
}

export interface SlashCommand<Context extends CommandContext = CommandContext> {
  name: string;
  aliases?: string[];
  /** What follows the name, with what is optional in brackets. Without it, nothing may. */
  takes?: string;
  summary: string;
  /** The values that its argument can have. */
  choices?(context: Context): string[] | Promise<string[]>;
  /** Returns what to tell the person, if anything. It fails by throwing a `FloeError`. */
  run(argument: string, context: Context): Promise<string | undefined> | string | undefined;
}

export function usageOf({ name, takes }: Pick<SlashCommand, "name" | "takes">): string {
  return takes ? `/${name} ${takes}` : `/${name}`;
}

export function findCommand<Command extends Pick<SlashCommand, "name" | "aliases">>(
  commands: Command[],
  name: string,
): Command | undefined {
  return commands.find((one) => one.name === name || one.aliases?.includes(name));
}

export async function runCommand<Context extends CommandContext>(
  commands: SlashCommand<Context>[],
  { name, argument }: { name: string; argument: string },
  context: Context,
): Promise<string | undefined> {
  const command = findCommand(commands, name);
  if (!command) {
    const advice = "/help lists them. To send this as a message, start it with a space.";
    throw new FloeError("bad_input", `There is no command /${name}. ${advice}`);
  }
  if (argument.toLowerCase() === "help") return `${usageOf(command)}: ${command.summary}`;
  if (argument && !command.takes) throw new FloeError("bad_input", `Nothing follows /${name}.`);
  return command.run(argument, context);
}

export function sessionOf({ sessionId }: CommandContext): string {
  if (sessionId !== undefined) return sessionId;
  throw new FloeError("no_session", "This command needs a conversation. Send a message first.");
}

/** An optional count, such as the 3 of `/compact 3`. */
export function countIn(argument: string): number | undefined {
  if (argument === "") return undefined;
  if (/^[1-9]\d{0,8}$/.test(argument)) return Number(argument);
  throw new FloeError("bad_input", `"${argument}" is not a whole number above zero.`);
}
