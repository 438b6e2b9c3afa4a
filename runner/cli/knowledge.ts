import { readFile, stat } from "node:fs/promises";
import { basename, isAbsolute, relative } from "node:path";
import type { Command } from "commander";
import type { Client } from "../../worker/protocol/client/index.ts";
import { attempt, FloeError, unwrap } from "../../worker/protocol/failure.ts";
import { checkDocumentSize, citationOf } from "../../worker/protocol/knowledge.ts";
import { dataRoot } from "../node/data-root.ts";
import { onDisk } from "../node/disk-error.ts";
import { placeOf, withLocalEngine } from "../node/engine.ts";
import { type PlaceFlags, withAgentOptions } from "./options.ts";
import { print, printTable, remark } from "./print.ts";
import { oneLine, printable } from "./printable.ts";
import { type Words, wordsFor } from "./words/index.ts";

type Wording = Words["knowledge"];

export function define(command: Command): void {
  withAgentOptions(command.command("add"))
    .description("add PDF, Markdown or text files, or replace those of the same names")
    .argument("<file...>")
    .action((paths: string[], flags: PlaceFlags) => addDocuments(paths, flags, print));
  withAgentOptions(command.command("list"))
    .description("list the documents")
    .action((flags: PlaceFlags) => withEngine(flags, list));
  withAgentOptions(command.command("search"))
    .description("show the passages that the agent would find")
    .argument("<query...>")
    .action((query: string[], flags: PlaceFlags) =>
      withEngine(flags, (client, words) => search(query.join(" "), client, words)),
    );
  withAgentOptions(command.command("remove"))
    .description("remove a document")
    .argument("<name>")
    .action((name: string, flags: PlaceFlags) =>
      withEngine(flags, async (client, words) => {
        unwrap(await client.submit("knowledge.remove", { name }));
        print(words.removed(oneLine(name)));
      }),
    );
  withAgentOptions(command.command("embed"))
    .description("make the vectors that documents lack")
    .action((flags: PlaceFlags) =>
      withEngine(flags, async (client, words) => {
        unwrap(await client.submit("knowledge.embed", {}));
        await list(client, words);
      }),
    );
}

/** Adds every file that can be added, and then fails if any could not. */
export function addDocuments(
  paths: string[],
  flags: PlaceFlags,
  tell: (line: string) => void,
): Promise<void> {
  return withEngine(flags, async (client, words) => {
    const problems: string[] = [];
    for (const path of paths) {
      const added = await attempt(async () =>
        unwrap(await client.submit("knowledge.add", await readDocument(path))),
      );
      if (!added.ok) {
        problems.push(added.error.message);
        continue;
      }
      const { name, passages, replaced, emptyPages, warning } = added.value;
      tell(words[replaced ? "replaced" : "added"](name, passages));
      if (emptyPages) remark(words.emptyPages(emptyPages), "yellow");
      if (warning) remark(oneLine(words.keywordsOnly(warning)), "yellow");
    }
    if (problems.length > 0) throw new FloeError("bad_input", problems.join(" "));
  });
}

/** Named by its path from here, so that two files called README.md can both be added. */
async function readDocument(path: string): Promise<{ name: string; bytes: Uint8Array }> {
  checkDocumentSize(path, (await onDisk(path, () => stat(path))).size);
  const fromHere = relative(".", path);
  const isBelow = !fromHere.startsWith("../") && !isAbsolute(fromHere);
  return {
    name: isBelow ? fromHere : basename(path),
    bytes: await onDisk(path, () => readFile(path)),
  };
}

async function list(client: Client, words: Wording): Promise<void> {
  const { documents, damaged } = unwrap(await client.query("knowledge.list", {}));
  const rows = documents.map(({ name, pages, passages, hasVectors }) => [
    name,
    String(pages ?? ""),
    String(passages),
    hasVectors ? words.withVectors : words.byKeyword,
  ]);
  if (rows.length === 0) print(words.none);
  else printTable(words.columns, rows);
  for (const { name, problem } of damaged) remark(oneLine(`${name}: ${problem}`), "yellow");
}

async function search(query: string, client: Client, words: Wording): Promise<void> {
  const { hits, notes } = unwrap(await client.query("knowledge.search", { query }));
  const passages = hits.map((hit) => printable(`[${citationOf(hit)}]\n${hit.text}`));
  print(passages.join("\n\n") || words.noMatch);
  for (const note of notes) remark(oneLine(note), "yellow");
}

async function withEngine(
  flags: PlaceFlags,
  work: (client: Client, words: Wording) => Promise<void>,
): Promise<void> {
  const { knowledge: words } = await wordsFor(dataRoot(flags.root));
  await withLocalEngine(placeOf(flags), (client) => {
    client.subscribe({ name: "knowledge" }, ({ progress }) => {
      if (!process.stderr.isTTY) return;
      const line = progress ? `${words[progress.stage]} ${progress.done}/${progress.total}` : "";
      process.stderr.write(`\r\x1b[K${line}`);
    });
    return work(client, words);
  });
}
