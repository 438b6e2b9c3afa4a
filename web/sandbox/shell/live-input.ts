// just-bash takes all of stdin before it starts. To read it live, each command whose input would
// come from the terminal is given a redirection from a device that stands for it.
import { LiveRewrite } from "./live-rewrite.ts";
import {
  type Command,
  isInput,
  literalOf,
  nameOf,
  type SimpleCommand,
  type Statement,
  statementOf,
  statementsOf,
  wordOf,
} from "./syntax.ts";
import type { Terminal } from "./terminal.ts";

/** The command's name follows. */
const DEVICE = "/dev/live/stdin/";

export class LiveInput extends LiveRewrite {
  readonly name = "live-input";

  constructor(private readonly terminal: Terminal) {
    super();
  }

  isDevice(path: string): boolean {
    return path.startsWith(DEVICE);
  }

  /** The builtin `read` cannot ask for its line, so the device holds it. For others it is empty. */
  async open(path: string): Promise<Uint8Array> {
    this.owner = path.slice(DEVICE.length);
    const line = this.owner === "read" ? await this.terminal.readLine() : undefined;
    return new TextEncoder().encode(line);
  }

  protected redirect(statements: Statement[]): void {
    redirectAll(statements);
  }
}

/** Returns false at an `exec`, which may take all later input from somewhere else. */
function redirectAll(statements: Statement[]): boolean {
  for (const { commands } of statements.flatMap(({ pipelines }) => pipelines)) {
    const [first] = commands;
    const name = first && nameOf(first);
    if (name === "exec") return false;
    if (!first || first.redirections.some(isInput)) continue;
    if (!redirectAll(statementsOf(first) ?? [])) return false;
    if (!name || name.includes("/")) continue;
    const target = wordOf(DEVICE + name);
    first.redirections.unshift({ type: "Redirection", fd: 0, operator: "<", target });
    if (name === "read" && first.type === "SimpleCommand") commands[0] = withPrompt(first);
  }
  return true;
}

/** just-bash's `read -p` shows nothing, as it never has a terminal. */
function withPrompt(read: SimpleCommand): Command {
  const option = read.args.findIndex((word) => /^-[a-z]*p$/.test(literalOf(word) ?? ""));
  const prompt = option < 0 ? undefined : read.args[option + 1];
  if (!prompt) return read;
  const target = wordOf("/dev/live/stderr");
  const print: Command = {
    type: "SimpleCommand",
    name: wordOf("printf"),
    args: [wordOf("%s"), prompt],
    assignments: [],
    redirections: [{ type: "Redirection", fd: 1, operator: ">>", target }],
  };
  return { type: "Group", body: [print, read].map(statementOf), redirections: [] };
}
