import type { Command } from "commander";
import type { ExtensionView } from "../../../worker/protocol/client/extensions.ts";
import { unwrap } from "../../../worker/protocol/failure.ts";
import { type PlaceFlags, withAgentOptions } from "../options.ts";
import { print, printTable, remark } from "../print.ts";
import {
  approveEach,
  type ApproveFlags,
  type Setting,
  withEngine,
  withYesOption,
} from "./extensions.ts";

export function defineTools(command: Command): void {
  withAgentOptions(command.command("list", { isDefault: true }))
    .description("list the files in the agent's tools/ and commands/")
    .action((flags: PlaceFlags) => withEngine(flags, list));

  withYesOption(withAgentOptions(command.command("approve")))
    .description("review those that an agent or an import wrote")
    .action((flags: ApproveFlags) => withEngine(flags, (setting) => approve(flags, setting)));
}

function isWaiting({ state }: ExtensionView): boolean {
  return state === "unapproved";
}

async function list({ client, words }: Setting): Promise<void> {
  const all = unwrap(await client.query("extension.list", {}));
  const rows = all.map((one) => [
    one.kind === "command" ? `/${one.name}` : one.name,
    isWaiting(one) ? words.waits : (one.problem ?? one.description),
  ]);
  if (rows.length === 0) print(words.noTools);
  else printTable(words.toolColumns, rows);
  if (all.some(isWaiting)) remark(words.toApprove("tools"));
}

async function approve(flags: ApproveFlags, { client, agent, words }: Setting): Promise<void> {
  const waiting = unwrap(await client.query("extension.list", {}))
    .filter(isWaiting)
    .map(({ files }) => ({
      shown: files.map(({ path, text }) => `${path}\n${text.trimEnd()}`).join("\n\n"),
      approve: () => client.submit("extension.approve", { agent, files }).then(unwrap),
    }));
  await approveEach(waiting, flags, words);
}
