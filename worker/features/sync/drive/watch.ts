import type { SessionEvent } from "../../../protocol/client/index.ts";

/** Sends a session's records from `Watch.next` on, and what is streaming, until it is closed. */
export type Source = (listener: (event: SessionEvent) => void) => () => void;

/**
 * One subscription to a session, fed by its copy and by its home at once. Whichever has a record
 * first delivers it, so a stalled link hides nothing that the mailbox has brought.
 */
export class Watch {
  readonly #open = new Map<"copy" | "home", { key: unknown; close(): void }>();

  constructor(
    /** The sequence number of the next record to deliver. */
    public next: number,
    private readonly listener: (event: SessionEvent) => void,
  ) {}

  /** Opens the source anew if `key` is not the one that it was opened with. No key is no source. */
  feed(place: "copy" | "home", key: unknown, source: Source): void {
    const open = this.#open.get(place);
    if (open?.key === key) return;
    open?.close();
    this.#open.delete(place);
    if (key === undefined) return;

    let [reached, hasSkipped] = [this.next, false];
    const take = (event: SessionEvent): void => {
      if (event.type === "fragments") {
        // They follow records that the other source has gone past.
        hasSkipped ||= reached < this.next;
        if (!hasSkipped) this.listener(event);
        return;
      }
      reached = event.start + event.records.length;
      this.#deliver(event);
      if (!hasSkipped || reached < this.next) return;
      // A new subscription begins with the whole of each part that is streaming.
      this.feed(place, undefined, source);
      this.feed(place, key, source);
    };
    this.#open.set(place, { key, close: source(take) });
  }

  close(): void {
    for (const open of this.#open.values()) open.close();
    this.#open.clear();
  }

  #deliver(event: SessionEvent & { type: "records" }): void {
    const start = this.next;
    const records = start < event.start ? [] : event.records.slice(start - event.start);
    if (records.length === 0) return;
    this.next += records.length;
    this.listener({ ...event, start, records });
  }
}
