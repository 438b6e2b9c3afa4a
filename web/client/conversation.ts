import { batch, createSignal, onCleanup, untrack, type Accessor } from "solid-js";
import type { Client, SessionEvent } from "../../worker/protocol/client/index.ts";
import type { Failure } from "../../worker/protocol/failure.ts";
import {
  sequenceOf,
  type ToolItem,
  type TranscriptItem,
} from "../../worker/protocol/transcript-items.ts";
import { Transcript } from "../../worker/protocol/transcript.ts";

/** How many rows `dropEarlier` keeps, once there are twice as many. */
const KEPT_ROWS = 150;

/** Text reads no better at more than 30 frames a second, and each frame has a fixed cost. */
const FRAME_MS = 33;

/** A row keeps its identity as its item changes, so only that row is drawn again. */
export type Row = Accessor<TranscriptItem>;

export interface Conversation {
  /** Undefined until the latest page has come. */
  rows: Accessor<Row[] | undefined>;
  /** The call that waits for the person's answer. */
  approval: Accessor<ToolItem | undefined>;
  failure: Accessor<Failure | undefined>;
  hasEarlier: Accessor<boolean>;
  /** Puts the page before the first row in front. After a failure it tries again. */
  loadEarlier(): Promise<void>;
  /** Lets go of rows far above the end, so that a long task does not fill the tab's memory. */
  dropEarlier(): void;
}

/** Follows one session until its owner is disposed. `nextFrame` paces the updates. */
export function createConversation(
  client: Client,
  sessionId: string,
  nextFrame: (draw: () => void) => void = paceFrames(),
): Conversation {
  const [rows, setRows] = createSignal<Row[]>();
  const [approval, setApproval] = createSignal<ToolItem>();
  const [failure, setFailure] = createSignal<Failure>();
  const [start, setStart] = createSignal<number>();
  const setters = new Map<string, (item: TranscriptItem) => void>();
  /** By id, so that it stays small while a hidden tab draws no frames. */
  const pending = new Map<string, TranscriptItem>();
  let loading = false;
  let closed = false;
  let unsubscribe: (() => void) | undefined;

  /** Updates the rows that exist, and returns new ones for the other items. */
  function upsert(items: Iterable<TranscriptItem>): Row[] {
    let added: Row[] = [];
    for (const item of items) {
      if (item.kind === "undo") {
        const stays = (row: Row): boolean => sequenceOf(row()) < item.from;
        added = added.filter(stays);
        setRows((shown) => shown?.filter(stays));
        continue;
      }
      if (item.kind === "tool" && item.state === "awaiting_approval") setApproval(item);
      else if (item.id === approval()?.id) setApproval(undefined);
      const update = setters.get(item.id);
      if (update) {
        update(item);
      } else {
        const [row, setRow] = createSignal(item);
        setters.set(item.id, setRow);
        // eslint-disable-next-line solid/reactivity -- the view reads it
        added.push(row);
      }
    }
    return added;
  }

  function draw(): void {
    const items = [...pending.values()];
    pending.clear();
    batch(() => {
      const added = upsert(items);
      if (added.length > 0) setRows((shown = []) => [...shown, ...added]);
    });
  }

  function receiver(transcript: Transcript): (event: SessionEvent) => void {
    // eslint-disable-next-line solid/reactivity -- it handles the engine's events
    return (event) => {
      const items =
        event.type === "records"
          ? transcript.applyRecords(event)
          : transcript.applyFragments(event.fragments);
      if (pending.size === 0 && items.length > 0) nextFrame(draw);
      for (const item of items) pending.set(item.id, item);
    };
  }

  async function loadEarlier(): Promise<void> {
    if (loading || start() === 0) return;
    loading = true;
    const result = await client.query("session.page", { sessionId, before: start() });
    loading = false;
    if (closed) return;
    setFailure(result.ok ? undefined : result.error);
    if (!result.ok) return;

    const page = result.value;
    const transcript = new Transcript();
    batch(() => {
      const added = upsert(transcript.applyRecords(page).filter(({ kind }) => kind !== "undo"));
      setRows((shown = []) => [...added, ...shown]);
      setStart(page.start);
    });
    // The first page to load is the latest, and its fold goes on with what happens next.
    const from = page.start + page.records.length;
    unsubscribe ??= client.subscribe({ name: "session", sessionId, from }, receiver(transcript));
    // A page that follows an undo may hold nothing to show.
    if (rows()?.length === 0) await loadEarlier();
  }

  function dropEarlier(): void {
    const shown = rows() ?? [];
    if (loading || shown.length < 2 * KEPT_ROWS) return;
    // A page can end where a reply begins.
    const reply = shown.slice(0, -KEPT_ROWS).findLast((row) => isReplyPart(row()));
    const from = reply ? sequenceOf(reply()) : 0;
    const count = shown.findIndex((row) => sequenceOf(row()) >= from);
    if (count === 0) return;
    for (const row of shown.slice(0, count)) setters.delete(row().id);
    batch(() => {
      setRows(shown.slice(count));
      setStart(from);
    });
  }

  void untrack(loadEarlier);
  onCleanup(() => {
    closed = true;
    unsubscribe?.();
  });

  return { rows, approval, failure, hasEarlier: () => Boolean(start()), loadEarlier, dropEarlier };
}

function paceFrames(): (draw: () => void) => void {
  let drawnAt = -Infinity;
  return function nextFrame(draw) {
    requestAnimationFrame((now) => {
      if (now - drawnAt < FRAME_MS) {
        nextFrame(draw);
      } else {
        drawnAt = now;
        // In a task of its own: building and laying out each take about half of a frame's work.
        setTimeout(draw);
      }
    });
  };
}

function isReplyPart({ kind }: TranscriptItem): boolean {
  return kind === "text" || kind === "thinking" || kind === "tool";
}
