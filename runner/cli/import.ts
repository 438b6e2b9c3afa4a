import type { Command } from "commander";
import type { Client } from "../../worker/protocol/client/index.ts";
import type { ImportReport, Skipped } from "../../worker/protocol/client/imports.ts";
import { unwrap } from "../../worker/protocol/failure.ts";
import { isAddress, readForImport } from "../node/import-source.ts";
import { configAction } from "./config/action.ts";
import { type PlaceFlags, withAgentOptions } from "./options.ts";
import { print, printJson, remark } from "./print.ts";
import { oneLine } from "./printable.ts";
import type { Words } from "./words/index.ts";

type Flags = PlaceFlags & { settings?: boolean; json?: boolean };
type Read = Awaited<ReturnType<typeof readForImport>>;
type Finding = { text: string; isWarning?: boolean };

export function define(command: Command): void {
  withAgentOptions(command)
    .argument("<path...>", "bundles, trace files, agent snapshots or data roots; also URLs")
    .option("--settings", "bring a data root's models, keys and vaults (default, unless by URL)")
    .option("--no-settings", "leave them out")
    .option("--json", "print the report as JSON")
    .action(async (paths: string[], flags: Flags) => {
      const settings = flags.settings ?? !paths.some(isAddress);
      await configAction(bringIn)({ ...flags, settings, ...(await readForImport(paths)) });
    });
}

async function bringIn(
  { files, skipped, settings: withSettings, json }: Flags & Read,
  client: Client,
  words: Words,
): Promise<void> {
  const report = unwrap(await client.submit("import.files", { files, withSettings }));
  if (json) {
    const skippedCount = skipped.length + report.skippedCount;
    printJson({ ...report, skipped: [...skipped, ...report.skipped], skippedCount });
    return;
  }
  for (const { text, isWarning } of findingsOf(report, skipped, words.import)) {
    if (isWarning) remark(text, "yellow");
    else print(text);
  }
  if (report.hasSettings) remark(words.import.settingsLeft, "yellow");
  if (report.sessions.length > 0) remark(words.import.toResume, "dim");
}

/** `unread` is what was passed over before the engine saw it. */
export function findingsOf(
  report: ImportReport,
  unread: Skipped[],
  words: Words["import"],
): Finding[] {
  const lines: Finding[] = [];
  const say = (isNew: boolean, what: string): number =>
    lines.push({ text: oneLine(isNew ? words.added(what) : words.known(what)) });
  const warn = (text: string): number => lines.push({ text: oneLine(text), isWarning: true });
  for (const { projectId, agentId, isNew, held } of report.agents) {
    say(isNew, words.agent(`${projectId}/${agentId}`));
    if (held > 0) warn(words.held(held));
  }
  for (const { name, address } of report.models) say(true, words.model(name, address));
  for (const { id, title, isNew } of report.sessions) say(isNew, `${id} ${title}`);

  for (const { where, reason } of [...unread, ...report.skipped]) {
    warn(words.skipped(`${where}: ${reason}`));
  }
  const unlisted = report.skippedCount - report.skipped.length;
  if (unlisted > 0) warn(words.moreSkipped(unlisted));
  return lines;
}
