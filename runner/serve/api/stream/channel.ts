import { randomBytes } from "node:crypto";
import type { Clock } from "../../../../worker/index.ts";
import type { OmniMessage } from "../../../sdk/messages.ts";
import type { ServerEvent } from "../schemas/events.ts";

const HEARTBEAT_MS = 20_000;
const KEPT = { frames: 10_000, bytes: 8 * 1024 * 1024 };
/** An event's number is this times the records sent so far, plus the other events since. */
const STRIDE = 1e8;
const RECORDS_AT_ONCE = 200;
const FRAMES_AT_ONCE = 64;

export type StreamEvent = OmniMessage | ServerEvent;

export interface Source {
  /** How things stand now. Each reader is told once it has caught up. */
  present(): StreamEvent[];
  /** What has been streamed of the messages that are not complete. */
  underWay(): StreamEvent[];
  /** Each record of the trace in the range, or nothing for one that is not sent. */
  stored?(from: number, to: number): Promise<(StreamEvent | undefined)[]>;
}

/**
 * One stream of server-sent events. A reader is only a position in the recent events, so a slow
 * one costs no memory. One that falls behind them, or knew an earlier process, reads the trace.
 */
export class Channel {
  readonly #epoch = randomBytes(4).toString("hex");
  readonly #sleepers = new Set<AbortController>();
  #frames: { number: number; bytes: Buffer }[] = [];
  #bytes = 0;
  #last: number;
  /** Every event after this one is in `#frames`. */
  #floor: number;
  #hasEnded = false;

  constructor(
    private readonly source: Source,
    private readonly clock: Clock,
    records = 0,
  ) {
    this.#last = this.#floor = records * STRIDE;
  }

  /** The id of the latest event. */
  get cursor(): string {
    return `${this.#epoch}-${this.#last}`;
  }

  /** `sequence` is given for a record of the trace. */
  publish(event: StreamEvent, sequence?: number): void {
    const number = (this.#last = sequence === undefined ? this.#last + 1 : (sequence + 1) * STRIDE);
    const bytes = this.#frame(event, number);
    this.#frames.push({ number, bytes });
    this.#bytes += bytes.length;
    while (this.#frames.length > KEPT.frames || this.#bytes > KEPT.bytes) {
      const { number: dropped = number, bytes: { length = 0 } = {} } = this.#frames.shift() ?? {};
      this.#bytes -= length;
      this.#floor = dropped;
    }
    this.#wake();
  }

  /** Readers get what is left, and then end. */
  end(): void {
    this.#hasEnded = true;
    this.#wake();
  }

  /** The frames for a reader that last saw this id. Its place is fixed at once, not on first read. */
  open(lastEventId: string | undefined, signal: AbortSignal): AsyncGenerator<Buffer, void> {
    const [, epoch, digits] = /^(\w+)-(\d{1,16})$/.exec(lastEventId ?? "") ?? [];
    const at = Number(digits);
    if (epoch === this.#epoch && at >= this.#floor && at <= this.#last) {
      return this.#read({ at, opening: [], isTold: false }, signal);
    }
    if (this.source.stored && recordsBefore(at) <= recordsBefore(this.#last)) {
      return this.#read({ at, opening: [], isTold: false, isBehind: true }, signal);
    }
    const notice = lastEventId ? [this.#frame({ type: "resync_required" })] : [];
    const opening = [...notice, ...this.#snapshot()];
    return this.#read({ at: this.#last, opening, isTold: true }, signal);
  }

  async *#read(
    start: { at: number; opening: Buffer[]; isTold: boolean; isBehind?: boolean },
    signal: AbortSignal,
  ): AsyncGenerator<Buffer, void> {
    let { at, isTold, isBehind = false } = start;
    yield* start.opening;
    while (!signal.aborted) {
      isBehind ||= at < this.#floor;
      if (isBehind && recordsBefore(at) < recordsBefore(this.#last)) {
        at = yield* this.#fromTrace(recordsBefore(at));
        continue;
      }
      const next = isBehind ? [] : this.#after(at);
      if (next.length > 0) {
        at = next.at(-1)?.number ?? at;
        yield* next.map(({ bytes }) => bytes);
      } else if (isBehind || !isTold) {
        const isLost = isBehind && !this.source.stored;
        const frames = isBehind ? this.#snapshot() : this.#numbered(this.source.present());
        [at, isBehind, isTold] = [this.#last, false, true];
        if (isLost) yield this.#frame({ type: "resync_required" });
        yield* frames;
      } else if (this.#hasEnded) return;
      else if (!(await this.#news(signal))) yield Buffer.from(": heartbeat\n\n");
    }
  }

  /** Sends some records, and returns the reader's new position. */
  async *#fromTrace(from: number): AsyncGenerator<Buffer, number> {
    const to = Math.min(from + RECORDS_AT_ONCE, recordsBefore(this.#last));
    for (const [offset, record] of ((await this.source.stored?.(from, to)) ?? []).entries()) {
      if (record) yield this.#frame(record, (from + offset + 1) * STRIDE);
    }
    return to * STRIDE;
  }

  #after(at: number): { number: number; bytes: Buffer }[] {
    const first = this.#frames.findLastIndex(({ number }) => number <= at) + 1;
    return this.#frames.slice(first, first + FRAMES_AT_ONCE);
  }

  #snapshot(): Buffer[] {
    return this.#numbered([...this.source.present(), ...this.source.underWay()]);
  }

  /** Events for one reader alone, which still get ids of their own. */
  #numbered(events: StreamEvent[]): Buffer[] {
    return events.map((event) => this.#frame(event, ++this.#last));
  }

  #frame(event: StreamEvent, number?: number): Buffer {
    const id = number === undefined ? "" : `id: ${this.#epoch}-${number}\n`;
    const name = "payload" in event ? "" : "event: server_event\n";
    return Buffer.from(`${id}${name}data: ${JSON.stringify(event)}\n\n`);
  }

  /** False if it is time for a heartbeat. */
  async #news(signal: AbortSignal): Promise<boolean> {
    const sleeper = new AbortController();
    const wake = (): void => sleeper.abort();
    this.#sleepers.add(sleeper);
    signal.addEventListener("abort", wake);
    await this.clock.sleep(HEARTBEAT_MS, sleeper.signal);
    signal.removeEventListener("abort", wake);
    this.#sleepers.delete(sleeper);
    return sleeper.signal.aborted;
  }

  #wake(): void {
    for (const sleeper of this.#sleepers) sleeper.abort();
  }
}

function recordsBefore(eventNumber: number): number {
  return Math.floor(eventNumber / STRIDE);
}
