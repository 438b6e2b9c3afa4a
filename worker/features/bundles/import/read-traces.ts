// Trace files: one segment each, or any number of segments and sessions joined into one.
import type { ArchiveEntry } from "../../../protocol/archive/entries.ts";
import type { Skipped } from "../../../protocol/client/imports.ts";
import type { TraceRecord } from "../../../protocol/trace.ts";
import { decodeText } from "../../../state/text.ts";
import { type FoundSession, type Haul, placeIn, type Source } from "./haul.ts";
import { parseRecords } from "./records.ts";

const SNIFFED_BYTES = 512;

/** The segments of one session that one file holds. */
interface Run {
  /** From the file's name, if it has one. */
  number?: number;
  opened: number;
  records: TraceRecord[];
}

export function readTraceFiles(source: Source): Haul | undefined {
  const traces = source.entries.filter(isTrace);
  if (traces.length === 0) return undefined;
  const { sessions, skipped } = sessionsIn({ ...source, entries: traces });
  for (const entry of source.entries.filter((one) => one.kind === "file" && !isTrace(one))) {
    skipped.push({ where: placeIn(source, entry.path), reason: "It is not a trace." });
  }
  return { sessions, agents: [], skipped };
}

/** A download may have lost its extension or gained another. */
export function isTrace({ kind, path, bytes }: ArchiveEntry): boolean {
  if (kind !== "file") return false;
  if (/\.(jsonl|ndjson)$/i.test(path)) return true;
  const start = decodeText(bytes.subarray(0, SNIFFED_BYTES));
  return /^[\s[]*\{[^]*"type"\s*:\s*"session_meta"/.test(start);
}

export function sessionsIn(source: Source): { sessions: FoundSession[]; skipped: Skipped[] } {
  const runsById = new Map<string, Run[]>();
  const skipped: Skipped[][] = [];
  for (const { path, bytes } of source.entries) {
    const where = placeIn(source, path);
    const parsed = parseRecords(bytes, where);
    const number = /_(\d+)(?: ?\(\d+\))?\.jsonl$/i.exec(path)?.[1];
    const { runs, strays } = runsIn(parsed.records, number ? Number(number) : undefined);
    for (const [id, run] of runs) runsById.set(id, [...(runsById.get(id) ?? []), run]);
    skipped.push(parsed.skipped);
    if (strays > 0 || runs.size === 0) {
      const what = runs.size > 0 ? `Its first ${strays} records have` : "It has";
      skipped.push([{ where, reason: `${what} no session_meta to say whose they are.` }]);
    }
  }
  const sessions = [...runsById.values()].map((runs) => ({ records: joined(runs) }));
  return { sessions, skipped: skipped.flat() };
}

function runsIn(
  records: TraceRecord[],
  number: number | undefined,
): { runs: Map<string, Run>; strays: number } {
  const runs = new Map<string, Run>();
  let current: Run | undefined;
  let strays = 0;
  for (const record of records) {
    if (record.type === "session_meta") {
      const { session_id: id } = record.payload;
      current = runs.get(id) ?? { number, opened: Date.parse(record.timestamp), records: [] };
      runs.set(id, current);
    }
    if (current) current.records.push(record);
    else strays++;
  }
  return { runs, strays };
}

/** A segment that was given twice counts once, at its longest. */
function joined(runs: Run[]): TraceRecord[] {
  const isNumbered = runs.every(({ number }) => number !== undefined);
  const placeOf = ({ number, opened }: Run): number => (isNumbered ? (number ?? 0) : opened);
  const sorted = runs.toSorted(
    (a, b) => placeOf(a) - placeOf(b) || b.records.length - a.records.length,
  );
  const seen = new Set<string>();
  return sorted.flatMap((run) => {
    const keys = run.records
      .filter(({ type }) => type === "session_meta")
      .map(({ timestamp }) => `${isNumbered ? run.number : ""} ${timestamp}`);
    if (keys.some((key) => seen.has(key))) return [];
    keys.forEach((key) => seen.add(key));
    return run.records;
  });
}
