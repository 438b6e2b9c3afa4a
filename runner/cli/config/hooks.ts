import type { Command } from "commander";
import { FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import { type PlaceFlags, withAgentOptions } from "../options.ts";
import { print, printTable, remark } from "../print.ts";
import { oneLine } from "../printable.ts";
import { configAction } from "./action.ts";
import {
  agentOf,
  approveEach,
  type ApproveFlags,
  readSource,
  type Setting,
  withEngine,
  withYesOption,
} from "./extensions.ts";

export function defineHooks(command: Command): void {
  withAgentOptions(command.command("list", { isDefault: true }))
    .description("list the hooks")
    .action((flags: PlaceFlags) => withEngine(flags, list));

  withAgentOptions(command.command("add"))
    .description("add the hooks of a Claude Code settings file, or of YAML")
    .argument("<file>", "- is stdin")
    .action(async (file: string, flags: PlaceFlags) => {
      const given = await readSource(file);
      await configAction(async (_flags, client, { extensions: words }) => {
        const { added, skipped } = unwrap(
          await client.submit("hooks.import", { agent: agentOf(flags), ...given }),
        );
        for (const problem of skipped) remark(oneLine(problem), "yellow");
        print(words.hooksAdded(added));
      })(flags);
    });

  withYesOption(withAgentOptions(command.command("approve")))
    .description("review the hooks that an agent or an import wrote")
    .action((flags: ApproveFlags) => withEngine(flags, (setting) => approve(flags, setting)));

  withAgentOptions(command.command("remove"))
    .description("remove a hook")
    .argument("<number>", "its number in the list")
    .action((number: string, flags: PlaceFlags) =>
      configAction(async (_flags, client, { extensions: words }) => {
        const agent = agentOf(flags);
        const { hooks } = unwrap(await client.query("hooks.list", { agent }));
        const hook = hooks[Number(number) - 1]?.hook;
        if (!hook) throw new FloeError("bad_input", words.noSuchHook(oneLine(number)));
        unwrap(await client.submit("hooks.remove", { agent, hook }));
        print(words.removed(oneLine(hook.command)));
      })(flags),
    );
}

async function list({ client, agent, words }: Setting): Promise<void> {
  const { hooks, problems } = unwrap(await client.query("hooks.list", { agent }));
  for (const problem of problems) remark(oneLine(problem), "yellow");
  const rows = hooks.map(({ hook, isApproved }, index) => [
    `${index + 1}`,
    hook.event,
    hook.matcher || "*",
    hook.command,
    isApproved ? "" : words.waits,
  ]);
  if (rows.length === 0) print(words.noHooks);
  else printTable(words.hookColumns, rows);
  if (hooks.some(({ isApproved }) => !isApproved)) remark(words.toApprove("hooks"));
}

async function approve(flags: ApproveFlags, { client, agent, words }: Setting): Promise<void> {
  const { hooks } = unwrap(await client.query("hooks.list", { agent }));
  const waiting = hooks
    .filter(({ isApproved }) => !isApproved)
    .map(({ hook }) => ({
      shown: `${hook.event} ${hook.matcher || "*"}\n${hook.command}`,
      approve: () => client.submit("hooks.approve", { agent, hook }).then(unwrap),
    }));
  await approveEach(waiting, flags, words);
}
