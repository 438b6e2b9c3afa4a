import { Argument, type Command } from "commander";
import { dataRoot } from "../../node/data-root.ts";
import { type PlaceFlags, withRootOption } from "../options.ts";
import { print } from "../print.ts";
import { type Language, LANGUAGES, readLanguage, storeLanguage } from "../words/index.ts";
import { defineEdit } from "./edit.ts";
import { defineHooks } from "./hooks.ts";
import { defineMcp } from "./mcp.ts";
import { defineModel } from "./model.ts";
import { defineTools } from "./tools.ts";
import { defineVault } from "./vault.ts";

export function define(command: Command): void {
  defineModel(command.command("model").description("add, list, choose and remove models"));
  defineVault(command.command("vault").description("secrets that an agent's commands can use"));
  defineMcp(command.command("mcp").description("add, test and approve MCP servers"));
  defineHooks(command.command("hooks").description("add and approve hooks"));
  defineTools(command.command("tools").description("list and approve custom tools and commands"));
  defineEdit(command.command("edit").description("open a file in your editor, and check it"));
  withRootOption(command.command("lang"))
    .description("show or set the command line's language")
    .addArgument(new Argument("[language]").choices(Object.keys(LANGUAGES)))
    .action(language);
}

async function language(chosen: Language | undefined, flags: PlaceFlags): Promise<void> {
  const root = dataRoot(flags.root);
  if (chosen) await storeLanguage(root, chosen);
  print(chosen ? LANGUAGES[chosen].languageSet : await readLanguage(root));
}
