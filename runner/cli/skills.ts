import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Client } from "../../worker/protocol/client/index.ts";
import type { SkillSource, SkippedSkill } from "../../worker/protocol/client/skills.ts";
import { FloeError, unwrap } from "../../worker/protocol/failure.ts";
import { isAddress } from "../node/import-source.ts";
import { readSkillSource } from "../node/skill-source.ts";
import { configAction } from "./config/action.ts";
import { type PlaceFlags, withAgentOptions } from "./options.ts";
import { print, printJson, printTable, remark } from "./print.ts";
import { oneLine } from "./printable.ts";
import type { Words } from "./words/index.ts";

const SHOWN_DESCRIPTION = 80;

type ListFlags = PlaceFlags & { library?: boolean; json?: boolean };
type InstallFlags = PlaceFlags & { source: SkillSource; replace?: boolean };

export function define(command: Command): void {
  withAgentOptions(command.command("list", { isDefault: true }))
    .description("list the agent's skills")
    .option("--library", "list the built-in library instead")
    .option("--json", "print them as an array")
    .action(configAction(list));

  withAgentOptions(command.command("install"))
    .description("install skills")
    .argument("<source>", "a built-in skill's name, a file, a folder, a zip or a URL")
    .option("--replace", "replace installed skills of the same names")
    .action(async (given: string, flags: PlaceFlags) =>
      configAction(install)({ ...flags, source: await sourceOf(given) }),
    );

  withAgentOptions(command.command("uninstall"))
    .description("delete a skill's folder")
    .argument("<name>")
    .action((name: string, flags: PlaceFlags) => configAction(uninstall)({ ...flags, name }));
}

async function sourceOf(given: string): Promise<SkillSource> {
  if (isAddress(given)) return { url: given };
  return /^[\w-]+$/.test(given) && !existsSync(given)
    ? { library: [given] }
    : readSkillSource(given);
}

async function list({ library, json }: ListFlags, client: Client, words: Words): Promise<void> {
  const { skills, skipped } = library
    ? { skills: unwrap(await client.query("skill.library", {})), skipped: [] }
    : unwrap(await client.query("skill.list", {}));
  const rows = skills.map(({ name, description }) => [
    name,
    description.length > SHOWN_DESCRIPTION
      ? `${description.slice(0, SHOWN_DESCRIPTION)}…`
      : description,
  ]);
  if (json) printJson(skills.map(({ icon: _icon, ...skill }) => skill));
  else if (rows.length === 0) print(words.skills.none);
  else printTable(words.skills.columns, rows);
  report(skipped, words);
}

async function install(
  { source, replace }: InstallFlags,
  client: Client,
  words: Words,
): Promise<void> {
  const { installed, kept, skipped } = unwrap(
    await client.submit("skill.install", { source, replace }),
  );
  for (const name of installed) print(words.skills.installed(name));
  report(skipped, words);
  if (kept.length === 0) return;
  const advice = "--replace replaces it, with any edits";
  throw new FloeError(
    "bad_input",
    `Another version of ${kept.join(", ")} is installed. ${advice}.`,
  );
}

async function uninstall(
  { name }: PlaceFlags & { name: string },
  client: Client,
  words: Words,
): Promise<void> {
  const wasThere = unwrap(await client.submit("skill.uninstall", { name }));
  print(wasThere ? words.skills.removed(name) : words.skills.absent(name));
}

function report(skipped: SkippedSkill[], words: Words): void {
  for (const { path, reason } of skipped) {
    remark(oneLine(words.skills.skipped(`${path}: ${reason}`)), "yellow");
  }
}
