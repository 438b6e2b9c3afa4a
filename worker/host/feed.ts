import type { Clock } from "../ports.ts";
import type { SessionEvent } from "../protocol/client/index.ts";
import { extend, textOf, withText } from "../protocol/fragments.ts";
import type { Fragment, TracePage } from "../protocol/trace.ts";

/** Fragments are gathered for about a frame, however fast the model or a command writes. */
const BATCH_MS = 16;

export type Listener = (event: SessionEvent) => void;

/** Sends one session's records and fragments to its subscribers, in order. */
export class Feed {
  #listeners = new Set<Listener>();
  /** Each part that is streaming, whole, for those who subscribe part-way. */
  #live = new Map<string, Fragment>();
  #batch: Fragment[] = [];

  constructor(
    /** The number of records sent so far. */
    public length: number,
    private readonly clock: Clock,
  ) {}

  /** The listener must already have the first `length` records. */
  join(listener: Listener, signal: AbortSignal): void {
    this.#sendBatch();
    if (signal.aborted) return;
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
    if (this.#live.size > 0) listener({ type: "fragments", fragments: [...this.#live.values()] });
  }

  stream(fragment: Fragment): void {
    const key = keyOf(fragment);
    this.#live.set(key, merged(this.#live.get(key), fragment));
    if (this.#batch.length === 0) void this.clock.sleep(BATCH_MS).then(() => this.#sendBatch());

    const last = this.#batch.findLastIndex((queued) => keyOf(queued) === key);
    const queued = this.#batch[last];
    const joins = queued && queued.event_type !== "stop" && fragment.event_type === "delta";
    if (joins) this.#batch[last] = merged(queued, fragment);
    else this.#batch.push(fragment);
  }

  /** Records that went out before, when their write failed, are not sent again. */
  publish(page: TracePage, unsaved: boolean): void {
    const start = this.length;
    const records = page.records.slice(start - page.start);
    if (records.length === 0) return;
    this.#sendBatch();
    this.length += records.length;
    for (const { type, payload } of records) {
      if (type === "event_msg" && payload.type === "request_end") this.#live.clear();
      if (type === "model_msg" && payload.type === "tool_call_output") {
        this.#live.delete(outputKey(payload.tool_call_id));
      }
    }
    this.#send({ type: "records", start, records, ...(unsaved && { unsaved }) });
  }

  #sendBatch(): void {
    const fragments = this.#batch.splice(0);
    if (fragments.length > 0) this.#send({ type: "fragments", fragments });
  }

  #send(event: SessionEvent): void {
    this.#listeners.forEach((listener) => listener(event));
  }
}

function merged(before: Fragment | undefined, next: Fragment): Fragment {
  return withText(before ?? next, extend(before ? textOf(before) : "", next));
}

function keyOf(fragment: Fragment): string {
  return "index" in fragment ? `part:${fragment.index}` : outputKey(fragment.tool_call_id);
}

function outputKey(callId: string): string {
  return `output:${callId}`;
}
