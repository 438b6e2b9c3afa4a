import { z } from "zod";
import { FloeError } from "../protocol/failure.ts";
import { headOf } from "./output.ts";
import { linesOf, listedName, pathOf, readTextFile, statOrSuggest } from "./text-file.ts";
import { defineTool } from "./tool.ts";

const PAGE_LINES = 2000;
/** What a long line keeps at least; it keeps more when it shares the page with few others. */
const LINE_LENGTH = 2000;
/** Left free on a page for the notes on what it lacks. */
const NOTES_LENGTH = 150;

export const readFile = defineTool({
  name: "read_file",
  description: "Read a text file as numbered lines, or list a folder.",
  permission: "r",
  isGlance: true,
  parameters: z.object({
    file_path: z.string().min(1),
    offset: z.int().optional().describe("First line, from 1"),
    limit: z.int().min(0).optional(),
  }),
  file: pathOf,

  async run(input, { runtime, maxOutputLength }) {
    const { files } = runtime;
    const path = pathOf(input, runtime);
    const isFolder = (await statOrSuggest(files, path)).kind === "directory";
    const lines = isFolder
      ? (await files.list(path)).map(listedName)
      : linesOf((await readTextFile(files, path)).text);
    if (lines.length === 0) return { output: isFolder ? "[empty folder]" : "[empty file]" };

    // As with `tail`, a negative offset counts from the end.
    const offset = input.offset || 1;
    const start = offset < 0 ? Math.max(0, lines.length + offset) : offset - 1;
    if (start >= lines.length) {
      throw new FloeError("past_end", `${path} has only ${lines.length} lines.`);
    }
    const wanted = lines
      .slice(start, start + Math.min(input.limit || PAGE_LINES, PAGE_LINES))
      .map((line, index) => (isFolder ? line : `${start + index + 1}\t${line}`));

    const page = fitPage(wanted, Math.max(1, maxOutputLength - NOTES_LENGTH));
    const end = start + page.length;
    if (end < lines.length) {
      page.push(`[lines ${start + 1}-${end} of ${lines.length}; go on with offset ${end + 1}]`);
    }
    return { output: page.join("\n") };
  },
});

/** As many lines as fit, and at least one, so that a page has no hole in its middle. */
function fitPage(lines: string[], room: number): string[] {
  const lineLength = Math.min(room, Math.max(LINE_LENGTH, Math.floor(room / lines.length)));
  const page: string[] = [];
  for (const line of lines) {
    const kept = headOf(line, lineLength);
    const shown = kept === line ? line : `${kept}[${line.length - kept.length} more characters]`;
    room -= shown.length + 1;
    if (room < 0 && page.length > 0) break;
    page.push(shown);
  }
  return page;
}
