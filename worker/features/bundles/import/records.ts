// Reads JSON lines into records that no fold can trip over.
import type { Skipped } from "../../../protocol/client/imports.ts";
import { isRecord } from "../../../protocol/config-path.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { TRACE_FORMAT_VERSION, type TraceRecord } from "../../../protocol/trace.ts";
import { faultOfRecord } from "../../../state/record-shapes.ts";
import { decodeLines, decodeText, encodeText } from "../../../state/text.ts";
import { refuseNewer } from "../format/newer.ts";

/** A file with more bad lines than this, and than it has records, is no trace. */
const MAX_BAD_LINES = 1000;
const SNIFFED_BYTES = 64;
const [LF, CR] = [0x0a, 0x0d];

export interface ParsedRecords {
  records: TraceRecord[];
  skipped: Skipped[];
}

/** Keeps every whole record and names each other line. Throws for a newer format. */
export function parseRecords(bytes: Uint8Array, file: string): ParsedRecords {
  const parsed: ParsedRecords = { records: [], skipped: [] };
  let number = 0;
  for (const text of decodeLines(withLineFeeds(unspread(bytes) ?? bytes))) {
    number++;
    const line = text.trim();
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

/** UTF-16 and lines that end in a carriage return alone cannot be split at the byte of a line feed. */
function withLineFeeds(bytes: Uint8Array): Uint8Array {
  if (bytes.subarray(0, SNIFFED_BYTES).includes(0)) return encodeText(decodeText(bytes));
  return bytes.includes(LF) ? bytes : bytes.map((byte) => (byte === CR ? LF : byte));
}

/** `jq` and editors spread each record over many lines, or gather them all in an array. */
function unspread(bytes: Uint8Array): Uint8Array | undefined {
  if (!/^\s*(\[|\{\s*\n)/.test(decodeText(bytes.subarray(0, SNIFFED_BYTES)))) return undefined;
  try {
    const text = decodeText(bytes).replace(/^\}(?=\s*\{)/gm, "},");
    const values = (JSON.parse(`[${text}]`) as unknown[]).flat();
    return encodeText(values.map((value) => JSON.stringify(value)).join("\n"));
  } catch {
    return undefined;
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
