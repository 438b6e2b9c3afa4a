// The commands that take a file from the disk, or put one there.
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { unwrap } from "../../../../worker/protocol/failure.ts";
import { sessionOf } from "../../../../worker/protocol/slash/command.ts";
import { absolutePath } from "../../../node/data-root.ts";
import { onDisk } from "../../../node/disk-error.ts";
import { isAddress, readForImport } from "../../../node/import-source.ts";
import { findingsOf } from "../../import.ts";
import type { Chat } from "../chat.ts";
import { type ChatCommand, showRows, withUsage } from "./command.ts";
import { conversationsOf, requireLeavable } from "./sessions.ts";

/** A path may come from completing an `@`, or in quotes from a file dropped on the terminal. */
function unquoted(argument: string): string {
  return argument.replace(/^@/, "").replace(/^(["'])(.*)\1$/, "$2");
}

function pathIn({ workspace }: Chat, argument: string): string {
  const path = unquoted(argument);
  return /^~(\/|$)/.test(path) ? absolutePath(path) : resolve(workspace, path);
}

const attach: ChatCommand = withUsage({
  name: "attach",
  aliases: ["attachimage"],
  takes: "PATH",
  run(argument, chat) {
    chat.terminal.offer(`@"${pathIn(chat, argument)}" `);
    return undefined;
  },
});

const embed: ChatCommand = {
  name: "embed",
  takes: "[PATH]",
  async run(argument, chat) {
    const { client, words } = chat;
    if (!argument) {
      const { documents } = unwrap(await client.query("knowledge.list", {}));
      return showRows(
        chat,
        documents.map(({ name, passages }) => [name, String(passages)]),
      );
    }
    const input = { sessionId: await chat.openSession(), path: pathIn(chat, argument) };
    const adding = client.submit("knowledge.addFile", input);
    const added = unwrap(await chat.errand.run(words.chat.reading(unquoted(argument)), adding));
    return words.knowledge.added(added.name, added.passages);
  },
};

const exportCommand: ChatCommand = {
  name: "export",
  aliases: ["share"],
  takes: "[FILE]",
  async run(file, chat) {
    const packing = chat.client.query("export.file", { sessionIds: [sessionOf(chat)] });
    const { name, bytes } = unwrap(await chat.errand.run(chat.words.chat.packing, packing));
    const path = file ? pathIn(chat, file) : resolve(name);
    await onDisk(path, () => writeFile(path, bytes, { flag: "wx" }));
    return chat.words.chat.exported(path);
  },
};

/** Models, keys and vaults stay out: `floe import` has the flag for those. */
const importCommand: ChatCommand = withUsage({
  name: "import",
  takes: "PATH|URL",
  async run(argument, chat) {
    const { client, errand, words } = chat;
    requireLeavable(chat);
    const label = words.chat.reading(unquoted(argument));
    const source = isAddress(argument) ? argument : pathIn(chat, argument);
    const { files, skipped } = await errand.run(label, readForImport([source]));
    const report = unwrap(await errand.run(label, client.submit("import.files", { files })));
    for (const { text, isWarning } of findingsOf(report, skipped, words.import)) {
      chat.say(text, isWarning ? "yellow" : undefined);
    }
    if (report.hasSettings) chat.say(words.chat.settingsLeft, "yellow");
    const [only, ...others] = report.sessions;
    const found = (await conversationsOf(chat)).find(({ id }) => id === only?.id);
    if (found && others.length === 0) await chat.enter(found);
    return undefined;
  },
});

export const FILE_COMMANDS = [attach, embed, exportCommand, importCommand];
