import type { Clock, TraceStore } from "../ports.ts";
import type { TraceEvent } from "../protocol/events.ts";
import { homedElsewhere } from "../protocol/home.ts";
import type { ModelMessage } from "../protocol/messages.ts";
import { oneAtATime } from "../protocol/one-at-a-time.ts";
import { foldSummary, type SessionSummary } from "../protocol/summary.ts";
import type { SessionMeta, TracePage, TraceRecord } from "../protocol/trace.ts";

export type Entry = SessionMeta | ModelMessage | TraceEvent;

export interface JournalPorts {
  store: TraceStore;
  clock: Clock;
  /** Whether this engine may add to a trace that stands so. By default it may. */
  isWriter?(summary: SessionSummary): boolean;
  /** Called after each write, with the summary that it ended on and, if it failed, the cause. */
  onWrite(records: TraceRecord[], summary: SessionSummary, error?: unknown): void;
}

/**
 * The writing end of one session's trace. `append` only gathers, so that a whole step is stored in
 * one write by `save`. Records that could not be stored stay in memory for the next try.
 */
export class Journal {
  #summary: SessionSummary;
  #unsaved: TraceRecord[] = [];
  #inTurn = oneAtATime();
  #followers = new Set<(record: TraceRecord) => void>();

  constructor(
    summary: SessionSummary,
    private readonly ports: JournalPorts,
  ) {
    this.#summary = summary;
  }

  /** Covers every appended record, stored or not. */
  get summary(): SessionSummary {
    return this.#summary;
  }

  get storedLength(): number {
    return this.#summary.length - this.#unsaved.length;
  }

  get isWriter(): boolean {
    return this.ports.isWriter?.(this.#summary) ?? true;
  }

  /** Fails with `homed_elsewhere`, as every way to append does. */
  requireWriter(): void {
    if (!this.isWriter) throw homedElsewhere();
  }

  append(...entries: Entry[]): void {
    this.requireWriter();
    const timestamp = new Date(this.ports.clock.now()).toISOString();
    for (const entry of entries) this.#add(recordOf(entry, timestamp));
  }

  /** Repeats earlier records, marked so that they count once. They keep their times. */
  appendCopies(records: TraceRecord[], copy: NonNullable<TraceRecord["copy"]>): void {
    this.requireWriter();
    for (const record of records) this.#add({ ...record, copy });
  }

  /** Takes what the session's home wrote. Known records are passed over, as is all after a gap. */
  receive({ start, records }: TracePage): void {
    const known = this.#summary.length - start;
    if (known >= 0) for (const record of records.slice(known)) this.#add(record);
  }

  /** Resolves once all that was appended is stored. */
  save(): Promise<void> {
    return this.#inTurn(() => this.#write());
  }

  async read(from: number, to: number): Promise<TraceRecord[]> {
    const stored = this.storedLength;
    const inMemory = this.#unsaved.slice(Math.max(0, from - stored), Math.max(0, to - stored));
    if (from >= stored) return inMemory;
    const records = await this.ports.store.read(this.#summary.id, from, Math.min(to, stored));
    return records.concat(inMemory);
  }

  /** Feeds `apply` the current segment and then each new record, until `signal` aborts. */
  async follow(apply: (record: TraceRecord) => void, signal: AbortSignal): Promise<void> {
    for (let next = this.#summary.segmentStart; next < this.#summary.length;) {
      const end = this.#summary.length;
      (await this.read(next, end)).forEach(apply);
      next = end;
    }
    this.#followers.add(apply);
    signal.addEventListener("abort", () => this.#followers.delete(apply));
  }

  /** Resolves when another record is appended, or `signal` aborts. */
  nextRecord(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const settle = (): void => {
        this.#followers.delete(settle);
        signal.removeEventListener("abort", settle);
        resolve();
      };
      this.#followers.add(settle);
      signal.addEventListener("abort", settle);
      if (signal.aborted) settle();
    });
  }

  #add(record: TraceRecord): void {
    this.#unsaved.push(record);
    this.#summary = foldSummary(this.#summary, record);
    this.#followers.forEach((follow) => follow(record));
  }

  async #write(): Promise<void> {
    const records = [...this.#unsaved];
    const summary = this.#summary;
    if (records.length === 0) return;
    try {
      await this.ports.store.append(summary, records);
    } catch (error) {
      this.ports.onWrite(records, summary, error);
      throw error;
    }
    this.#unsaved.splice(0, records.length);
    this.ports.onWrite(records, summary);
  }
}

function recordOf(payload: Entry, timestamp: string): TraceRecord {
  if (!("type" in payload)) return { timestamp, type: "session_meta", payload };
  if ("role" in payload) return { timestamp, type: "model_msg", payload };
  return { timestamp, type: "event_msg", payload };
}
