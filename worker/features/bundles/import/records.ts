// Reads JSON lines into records that no fold can trip over.
import type { Skipped } from "../../../protocol/client/imports.ts";
import { isRecord } from "../../../protocol/config-path.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { TRACE_FORMAT_VERSION, type TraceRecord } from "../../../protocol/trace.ts";
import { faultOfRecord } from "../../../state/record-shapes.ts";
import { decodeText } from "../../../state/text.ts";
import { refuseNewer } from "../format/newer.ts";

/** A file with more bad lines than this, and than it has records, is no trace. */
const MAX_BAD_LINES = 1000;
const SNIFFED_BYTES = 64;

export interface ParsedRecords {
  records: TraceRecord[];
  skipped: Skipped[];
}

/** Keeps every whole record and names each other line. Throws for a newer format. */
export function parseRecords(bytes: Uint8Array, file: string): ParsedRecords {
  const parsed: ParsedRecords = { records: [], skipped: [] };
  const text = asLines(textOf(bytes));
  for (let start = 0, number = 1; start < text.length; number++) {
    const found = text.indexOf("\n", start);
    const end = found < 0 ? text.length : found;
    const line = text.slice(start, end).trim();
    start = end + 1;
    if (line === "") continue;

    const outcome = parseLine(line, file);
    if (typeof outcome !== "string") parsed.records.push(outcome);
    else parsed.skipped.push({ where: `${file}:${number}`, reason: outcome });
    if (parsed.skipped.length > Math.max(MAX_BAD_LINES, parsed.records.length)) {
      throw new FloeError("bad_trace", `${file} is no trace: most of its lines are not records.`);
    }
  }
  return parsed;
}

/** A line torn inside a character must not make the rest read as another encoding. */
function textOf(bytes: Uint8Array): string {
  if (bytes.subarray(0, SNIFFED_BYTES).includes(0)) return decodeText(bytes);
  const text = new TextDecoder().decode(bytes);
  return text.includes("\n") ? text : text.replaceAll("\r", "\n");
}

/** `jq` and editors spread each record over many lines, or gather them all in an array. */
function asLines(text: string): string {
  if (!/^\s*(\[|\{\s*\n)/.test(text)) return text;
  try {
    const values = JSON.parse(`[${text.replace(/^\}(?=\s*\{)/gm, "},")}]`) as unknown[];
    return values
      .flat()
      .map((value) => JSON.stringify(value))
      .join("\n");
  } catch {
    return text;
  }
}

/** Gives the reason if the line is no record. */
function parseLine(line: string, file: string): TraceRecord | string {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    return "The line is torn, or is not JSON.";
  }
  if (isRecord(value) && value.type === "session_meta" && isRecord(value.payload)) {
    refuseNewer(file, value.payload.format_version, TRACE_FORMAT_VERSION, "trace format");
  }
  return faultOfRecord(value) ?? (value as TraceRecord);
}
