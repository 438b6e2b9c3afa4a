import {
  appendFileSync,
  closeSync,
  existsSync,
  fdatasync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
} from "node:fs";
import { rm, truncate } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { foldSummary, openSummary, type SessionSummary } from "../../../worker/protocol/summary.ts";
import type { TraceRecord } from "../../../worker/protocol/trace.ts";
import { onDisk } from "../disk-error.ts";
import { readSegment, type Segment, segmentAt, type TraceFiles } from "./segments.ts";

const NEWLINE = 0x0a;
/** Whoever follows a trace reads its end, which would otherwise cost the whole last file each time. */
const RECENT_RECORDS = 1000;

const flush = promisify(fdatasync);

type CountedSegment = Segment & { length: number };

/** One session's records on disk. Whoever appends must hold the session's lock. */
export class DiskTrace {
  /** Each as `file:line`. */
  readonly tornLines: string[] = [];
  #segments: CountedSegment[] = [];
  #recent: TraceRecord[] = [];

  constructor(
    public summary: SessionSummary,
    /** Where new segments go. */
    private readonly folder: string,
  ) {}

  static async load({ segments, ...place }: TraceFiles): Promise<DiskTrace> {
    let trace: DiskTrace | undefined;
    for (const segment of segments) {
      const { records, tornLines } = await readSegment(segment.path);
      trace ??= new DiskTrace(openingOf(records[0], place, segment), dirname(segment.path));
      trace.summary = records.reduce(foldSummary, trace.summary);
      trace.#segments.push({ ...segment, length: records.length });
      for (const line of tornLines) trace.tornLines.push(`${segment.path}:${line}`);
    }
    if (!trace) throw new FloeError("no_session", `There is no session ${place.id}.`);
    return trace;
  }

  async read(from: number, to: number): Promise<TraceRecord[]> {
    const kept = this.summary.length - this.#recent.length;
    if (from >= kept) return this.#recent.slice(from - kept, Math.max(0, to - kept));
    const parts: TraceRecord[][] = [];
    let start = 0;
    for (const { path, length } of this.#segments) {
      const [first, end] = [Math.max(0, from - start), Math.min(length, to - start)];
      if (first < end) parts.push((await readSegment(path)).records.slice(first, end));
      start += length;
    }
    return parts.flat();
  }

  /** `records` end with `summary`. Those that are stored already are passed over. */
  async append(summary: SessionSummary, records: TraceRecord[]): Promise<void> {
    const fresh = records.slice(this.summary.length - (summary.length - records.length));
    const { segments, texts } = this.#distribute(fresh);
    const undoings: (() => Promise<void>)[] = [];
    try {
      for (const [path, text] of texts) await onDisk(path, () => appendLines(path, text, undoings));
    } catch (thrown) {
      await Promise.allSettled(undoings.map((undo) => undo()));
      throw thrown;
    }
    this.#segments = segments;
    this.#recent = this.#recent.concat(fresh).slice(-RECENT_RECORDS);
    if (fresh.length > 0) this.summary = summary;
  }

  /** Frees the records that are kept in memory, for a session that has come to rest. */
  forgetRecent(): void {
    this.#recent = [];
  }

  /** The first segment goes last, since the others cannot be listed without it. */
  async remove(): Promise<void> {
    for (const { path } of this.#segments.toReversed()) {
      await onDisk(path, () => rm(path, { force: true }));
    }
  }

  /** Each `session_meta` opens the next file. */
  #distribute(records: TraceRecord[]): { segments: CountedSegment[]; texts: Map<string, string> } {
    const segments = this.#segments.map((segment) => ({ ...segment }));
    const texts = new Map<string, string>();
    for (const record of records) {
      let last = segments.at(-1);
      if (!last || record.type === "session_meta") {
        last = { ...segmentAt(this.folder, this.summary.id, (last?.number ?? 0) + 1), length: 0 };
        segments.push(last);
      }
      last.length++;
      texts.set(last.path, `${texts.get(last.path) ?? ""}${JSON.stringify(record)}\n`);
    }
    return { segments, texts };
  }
}

/** Where a trace lies says whose it is: people move folders, and PenguinHarness records no owner. */
function openingOf(
  first: TraceRecord | undefined,
  place: Omit<TraceFiles, "segments">,
  { path }: Segment,
): SessionSummary {
  if (first?.type !== "session_meta") {
    throw new FloeError("bad_trace", `${path} does not begin with a session_meta record.`);
  }
  return { ...openSummary(first.payload, Date.parse(first.timestamp)), ...place };
}

/** Only the wait for the disk is worth a trip to the thread pool. */
async function appendLines(
  path: string,
  lines: string,
  undoings: (() => Promise<void>)[],
): Promise<void> {
  if (!existsSync(path)) mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "a+", 0o600);
  try {
    const { size } = fstatSync(file);
    undoings.push(() => (size === 0 ? rm(path) : truncate(path, size)));
    const last = Buffer.of(NEWLINE);
    readSync(file, last, 0, 1, Math.max(0, size - 1));
    // What a crash left of a line must not swallow the next record.
    appendFileSync(file, last[0] === NEWLINE ? lines : `\n${lines}`);
    await flush(file);
  } finally {
    closeSync(file);
  }
}
