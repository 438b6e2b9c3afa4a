import { type Command, Option } from "commander";
import type { ExportPreview } from "../../worker/protocol/client/bundles.ts";
import type { Client } from "../../worker/protocol/client/index.ts";
import { EXPORT_FORMATS, type ExportFormat } from "../../worker/protocol/export-formats.ts";
import { FloeError, unwrap } from "../../worker/protocol/failure.ts";
import type { SessionSummary } from "../../worker/protocol/summary.ts";
import { type Place, placeOf, withLocalEngine } from "../node/engine.ts";
import { readCatalogue } from "../node/traces/catalogue.ts";
import { readOnlyStore } from "../node/traces/read-only.ts";
import { type PlaceFlags, repeated, withAgentOptions } from "./options.ts";
import { type NamedBytes, saveOutput } from "./output.ts";
import { print, printTable, remark } from "./print.ts";
import { oneLine } from "./printable.ts";
import { sessionNamed } from "./sessions.ts";
import { type Words, wordsFor } from "./words/index.ts";

interface Flags extends PlaceFlags {
  output?: string;
  format?: ExportFormat;
  checkpoints?: boolean;
  agentFiles?: boolean;
  media: boolean;
  redact: boolean;
  remove?: string[];
  keep?: string[];
  dryRun?: boolean;
  agent?: boolean;
}

const BY_EXTENSION: [RegExp, ExportFormat][] = [
  [/\.html?$/i, "html"],
  [/\.(md|markdown)$/i, "markdown"],
  [/\.jsonl$/i, "jsonl"],
  [/\.json$/i, "atif"],
];

export function define(command: Command): void {
  withAgentOptions(command)
    .argument("[id...]", "sessions, as floe sessions lists them")
    .option("-o, --output <file>", "where to write; - is stdout (default: named after the title)")
    .addOption(
      new Option("--format <format>", "(default: by the extension, or bundle)").choices(
        EXPORT_FORMATS,
      ),
    )
    .option("--checkpoints", "add the workspace's files at each step to a bundle")
    .option("--agent-files", "add the agent's instructions, skills and memory to a bundle")
    .option("--no-media", "leave out pictures and other files that are not text")
    .option("--remove <text>", "also remove this text; may be repeated", repeated)
    .option(
      "--keep <text>",
      "keep a value that only looks like a secret; may be repeated",
      repeated,
    )
    .option("--no-redact", "leave secrets in")
    .option("--dry-run", "list what would be exported and removed, and write nothing")
    .addOption(
      new Option("--agent", "write a snapshot of the agent in place of sessions").conflicts([
        "format",
        "checkpoints",
        "agentFiles",
        "media",
        "remove",
        "keep",
        "redact",
        "dryRun",
      ]),
    )
    .action(run);
}

async function run(ids: string[], flags: Flags): Promise<void> {
  const place = placeOf(flags);
  const { export: words, run: runWords } = await wordsFor(place.root);
  if (Boolean(flags.agent) === ids.length > 0) throw new FloeError("bad_input", words.nameOne);
  const { sessions } = await readCatalogue(place.root);
  const named = ids.map((id) => sessionNamed(sessions, id));
  const family = named.flatMap((one) => familyOf(one, sessions));
  const { store, tornLines } = await readOnlyStore(place.root, family);
  for (const line of tornLines) remark(oneLine(runWords.tornLine(line)), "yellow");

  const sessionIds = named.map(({ id }) => id);
  const work = (client: Client): Promise<void> =>
    flags.agent
      ? exportAgent(client, place, flags.output)
      : exportSessions(client, sessionIds, flags, words);
  await withLocalEngine(place, work, {}, store);
}

async function exportAgent(
  client: Client,
  { projectId, agentId }: Place,
  output?: string,
): Promise<void> {
  const bytes = unwrap(await client.query("snapshot.export", { agent: { projectId, agentId } }));
  await save({ name: `${agentId}.tar.gz`, bytes }, output);
}

/** The ids of a conversation and of its subagents, from any one of them. */
function familyOf(named: SessionSummary, sessions: SessionSummary[]): string[] {
  const root = sessions.find(({ id }) => id === named.parentId) ?? named;
  const children = sessions.filter(({ parentId }) => parentId === root.id);
  return [root, ...children, ...(root.subagents ?? [])].map(({ id }) => id);
}

async function exportSessions(
  client: Client,
  sessionIds: string[],
  flags: Flags,
  words: Words["export"],
): Promise<void> {
  const { output, checkpoints, agentFiles, media, redact, remove, keep } = flags;
  const format =
    flags.format ?? BY_EXTENSION.find(([pattern]) => pattern.test(output ?? ""))?.[1] ?? "bundle";
  if (format !== "bundle" && (checkpoints || agentFiles)) {
    throw new FloeError("bad_input", words.onlyBundles);
  }
  const choices = { sessionIds, format, checkpoints, agentFiles, media, redact, remove, keep };
  if (flags.dryRun) {
    const preview = unwrap(await client.query("export.preview", choices));
    printTable(
      words.columns,
      preview.parts.map(({ kind, state, name }) => [kind, state, name]),
    );
    report(preview, words);
    return;
  }
  const file = unwrap(await client.query("export.file", choices));
  report(file, words);
  await save(file, output);
}

function report({ findings, parts, notes }: ExportPreview, words: Words["export"]): void {
  for (const { origin, marker, count, excerpt = "" } of findings) {
    const name =
      origin.kind === "stored" ? origin.name : origin.kind === "shape" ? origin.shape : "--remove";
    remark(oneLine(`${marker} ${name} ×${count}  ${excerpt}`), "dim");
  }
  remark(words.removed(findings.length));
  const withheld = parts.filter(({ state }) => state === "withheld");
  for (const note of [...withheld.map(({ name }) => words.withheld(name)), ...notes]) {
    remark(oneLine(note), "yellow");
  }
}

async function save(file: NamedBytes, output?: string): Promise<void> {
  const path = await saveOutput(file, output);
  if (path) print(oneLine(path));
}
