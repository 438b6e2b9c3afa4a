import type { Client } from "../../../worker/protocol/client/index.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { ToolItem, TranscriptItem } from "../../../worker/protocol/transcript-items.ts";
import { Transcript } from "../../../worker/protocol/transcript.ts";

export interface Step {
  sessionId: string;
  item: ToolItem;
}

/** Follows one conversation and its subagents, and knows which of their steps are under way. */
export class Following {
  /** The number of the conversation's own records that have arrived. */
  length: number;
  #steps = new Map<string, Step>();
  #subscriptions = new Map<string, () => void>();

  constructor(
    private readonly client: Client,
    readonly id: string,
    from: number,
    /** Gets the conversation's own items, and none when only a subagent has moved. */
    private readonly onItems: (items: TranscriptItem[]) => void,
  ) {
    this.length = from;
    this.#follow(id, from);
  }

  get steps(): Step[] {
    return [...this.#steps.values()];
  }

  notice({ id, parentId, task, segmentStart }: SessionSummary): void {
    if (parentId === this.id && task && !this.#subscriptions.has(id))
      this.#follow(id, segmentStart);
  }

  end(): void {
    for (const unsubscribe of this.#subscriptions.values()) unsubscribe();
  }

  #follow(sessionId: string, from: number): void {
    const transcript = new Transcript();
    const isOwn = sessionId === this.id;
    const unsubscribe = this.client.subscribe({ name: "session", sessionId, from }, (event) => {
      const items =
        event.type === "records"
          ? transcript.applyRecords(event)
          : transcript.applyFragments(event.fragments);
      if (isOwn && event.type === "records") this.length = event.start + event.records.length;
      for (const item of items) this.#track(sessionId, item);
      queueMicrotask(() => this.onItems(isOwn ? items : []));
    });
    this.#subscriptions.set(sessionId, unsubscribe);
  }

  #track(sessionId: string, item: TranscriptItem): void {
    const key = `${sessionId} ${item.id}`;
    if (item.kind === "tool" && (item.state === "awaiting_approval" || item.state === "running")) {
      this.#steps.set(key, { sessionId, item });
    } else this.#steps.delete(key);
    if (item.kind !== "task_end") return;
    for (const [other, step] of this.#steps)
      if (step.sessionId === sessionId) this.#steps.delete(other);
  }
}
