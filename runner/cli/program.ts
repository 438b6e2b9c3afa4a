import { Command, type OutputConfiguration } from "commander";
import { description, version } from "../../package.json";
import { helpIn } from "./help.ts";
import { SUBCOMMANDS } from "./subcommands.ts";
import type { Phrases } from "./words/translate.ts";

/** Every subcommand is listed, but only one that `isWanted` is loaded. A usage error throws. */
export async function defineProgram(
  isWanted: (name: string) => boolean,
  output: OutputConfiguration = {},
  help: Phrases = {},
): Promise<Command> {
  const program = new Command("floe")
    .description(description)
    .version(version, "-v, --version", "print the version")
    .helpOption("-h, --help", "show this help")
    .helpCommand("help [command]", "show the help of a command")
    .enablePositionalOptions()
    .configureHelp(helpIn(help))
    .configureOutput(output)
    .exitOverride();

  for (const subcommand of SUBCOMMANDS) {
    const command = program.command(subcommand.name).description(subcommand.summary);
    if (isWanted(subcommand.name)) (await subcommand.load()).define(command);
  }
  return program;
}
