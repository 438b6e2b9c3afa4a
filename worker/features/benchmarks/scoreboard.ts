// scoreboard.yaml only grows. An entry that cannot be read is named, and stays as it was written.
import { isMap, isSeq, parseDocument, stringify } from "yaml";
import { z } from "zod";
import type { Files } from "../../ports.ts";
import {
  type BenchmarkRef,
  type Evaluation,
  evaluationSchema,
  type Scoreboard,
} from "../../protocol/benchmarks.ts";
import { attempt } from "../../protocol/failure.ts";
import { keyName } from "../../state/config-error.ts";
import { inTurn } from "../../state/in-turn.ts";
import { readOptionalText } from "../../state/optional-text.ts";
import { decodeText } from "../../state/text.ts";
import { parseYamlFile } from "../../state/yaml-file.ts";
import { decodeExactly } from "../../state/encoding.ts";
import { benchmarkDirectory, SCOREBOARD_FILE } from "./layout.ts";

export const EMPTY_SCOREBOARD = "evaluations: []\n";

const fileSchema = z.looseObject({ evaluations: z.array(z.unknown()).default([]) });

function pathOf(benchmark: BenchmarkRef): string {
  return `${benchmarkDirectory(benchmark)}/${SCOREBOARD_FILE}`;
}

/** Fails with `bad_config` if the file as a whole cannot be read. */
function parseScoreboard(text: string): Scoreboard {
  const board: Scoreboard = { evaluations: [], problems: [] };
  parseYamlFile(SCOREBOARD_FILE, text, fileSchema).evaluations.forEach((entry, index) => {
    const { data, error } = evaluationSchema.safeParse(entry, {
      error: ({ input }) => (input === undefined ? "it is missing" : undefined),
    });
    if (data) board.evaluations.push({ ...data, id: data.id ?? `#${index + 1}` });
    for (const { path, message } of error?.issues.slice(0, 1) ?? []) {
      const place = [SCOREBOARD_FILE, `entry ${index + 1}`, keyName(path)].filter(Boolean);
      board.problems.push({ message: `${place.join(", ")}: ${message}.` });
    }
  });
  return board;
}

export async function readScoreboard(files: Files, benchmark: BenchmarkRef): Promise<Scoreboard> {
  const text = await readOptionalText(files, pathOf(benchmark));
  const read = await attempt(() => parseScoreboard(text));
  return read.ok ? read.value : { evaluations: [], problems: [{ message: read.error.message }] };
}

/** Does nothing if its id is there. Fails with `bad_config` rather than write over a broken file. */
export function recordEvaluation(
  files: Files,
  benchmark: BenchmarkRef,
  evaluation: Evaluation,
): Promise<void> {
  return inTurn(files, async () => {
    const path = pathOf(benchmark);
    const bytes = (await files.stat(path)) ? await files.read(path) : new Uint8Array();
    const shown = decodeText(bytes);
    if (parseScoreboard(shown).evaluations.some(({ id }) => id === evaluation.id)) return;
    const { text, encode } = decodeExactly(bytes, shown);
    await files.write(path, encode(withEntry(text.replace(/\r(?!\n)/g, "\n"), evaluation)));
  });
}

function withEntry(text: string, evaluation: Evaluation): string {
  const document = parseDocument(text);
  const list = document.get("evaluations");
  const isBlock = isSeq(list) && !list.flow && isMap(document.contents);
  if (isBlock && list.range) {
    // Spliced into the text, so that every other byte stays.
    const [start, , end] = list.range;
    const indent = " ".repeat(start - text.lastIndexOf("\n", start) - 1);
    const entry = stringify([evaluation]).replace(/^(?=.)/gm, indent);
    const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
    const added = (text.slice(0, end).endsWith("\n") ? entry : `\n${entry}`).replace(
      /\n/g,
      lineEnd,
    );
    return text.slice(0, end) + added + text.slice(end);
  }
  const earlier = isSeq(list) ? list.items : [];
  document.set("evaluations", document.createNode([...earlier, evaluation]));
  return document.toString();
}
