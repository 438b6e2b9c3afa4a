import type { RequestEnd, TraceEvent } from "./events.ts";
import { extend } from "./fragments.ts";
import type { AssistantPart, ModelMessage, ToolOutput } from "./messages.ts";
import type { Fragment, TracePage, TraceRecord } from "./trace.ts";
import {
  type CompactionItem,
  type NoticeItem,
  type ProseItem,
  type RetryItem,
  sequenceOf,
  type ToolItem,
  type ToolState,
  type TranscriptItem,
  type UserItem,
} from "./transcript-items.ts";
import { imagesOf, userItemOf, withImage } from "./user-item.ts";

/** A fold can start at such a record and miss nothing, so pages of a trace begin at one. */
export function opensPage(record: TraceRecord): boolean {
  if (record.type !== "event_msg" || record.copy === "kept") return false;
  const { payload } = record;
  return payload.type === "task_begin" || (payload.type === "request_begin" && !payload.aside);
}

/**
 * Folds records and fragments into what a person reads. Each call returns the items that are new or
 * changed; a new id goes last. Only the latest reply is held, as nothing earlier can change.
 */
export class Transcript {
  #replyId = "";
  #parts = new Map<number, ProseItem | ToolItem>();
  #storedParts = 0;
  #opensTask = false;
  /** A task that goes on at its new home was not interrupted. */
  #hasJustMoved = false;
  #said?: UserItem;
  #retry?: RetryItem;
  #compaction?: CompactionItem;
  #changed = new Map<string, TranscriptItem>();

  applyRecords({ start, records }: TracePage): TranscriptItem[] {
    records.forEach((record, offset) => {
      if (record.copy === "kept") return;
      const id = String(start + offset);
      const at = Date.parse(record.timestamp);
      if (record.type === "model_msg") this.#applyMessage(record.payload, id, at);
      if (record.type === "event_msg") this.#applyEvent(record.payload, id, at);
    });
    return this.#takeChanged();
  }

  applyFragments(fragments: Fragment[]): TranscriptItem[] {
    fragments.forEach((fragment) => this.#applyFragment(fragment));
    return this.#takeChanged();
  }

  #applyFragment(fragment: Fragment): void {
    if (fragment.type === "partial_tool_call_output") {
      return this.#updateTool(fragment.tool_call_id, (tool) => ({
        output: extend(tool.output, fragment),
      }));
    }
    const { index } = fragment;
    const before = this.#parts.get(index);
    const text = extend(
      (before?.kind === "tool" ? before.arguments : before?.text) ?? "",
      fragment,
    );
    if (fragment.type === "partial_tool_call") {
      return this.#setPart(index, { ...blankTool, name: fragment.name, arguments: text });
    }
    this.#setPart(index, {
      kind: fragment.type === "partial_text" ? "text" : "thinking",
      text,
      state: fragment.event_type === "stop" ? "complete" : "streaming",
    });
  }

  #applyMessage(message: ModelMessage, id: string, at: number): void {
    if (this.#compaction) return;
    if (message.role === "assistant") return this.#setPart(this.#storedParts++, partOf(message));
    if (message.type === "text") this.#say(userItemOf(message, id, at));
    if (message.type === "image_url") this.#say(withImage(this.#said, message, id, at));
    if (message.type === "tool_call_output") {
      this.#updateTool(message.tool_call_id, (tool) => ({
        state: tool.state === "denied" ? "denied" : finalState(message),
        output: message.output,
        change: message.change ?? (tool.state === "denied" ? tool.change : undefined),
        images: imagesOf(message, at),
        exitCode: message.exit_code,
        processId: message.process_id,
        durationMs: message.duration_ms,
      }));
    }
  }

  #say(item: UserItem | undefined): void {
    this.#said = item;
    if (item) this.#put(this.#opensTask ? { ...item, opensTask: true } : item);
  }

  #applyEvent(event: TraceEvent, id: string, at: number): void {
    this.#said = undefined;
    switch (event.type) {
      case "task_begin":
        this.#opensTask = true;
        return;
      case "undo":
        for (const item of this.#changed.values()) {
          if (item.kind !== "undo" && sequenceOf(item) >= event.from) this.#changed.delete(item.id);
        }
        return this.#put({ kind: "undo", id, from: event.from });
      case "request_begin":
        this.#opensTask = this.#hasJustMoved = false;
        this.#replyId = id;
        this.#parts.clear();
        this.#storedParts = 0;
        return this.#endCountdown();
      case "request_end":
        return this.#endReply(event, id, at);
      case "approval_request":
        return this.#updateTool(event.tool_call_id, () => ({
          state: "awaiting_approval",
          change: event.change,
          outside: event.outside,
          offer: event.offer,
        }));
      case "approval_decision":
        return this.#updateTool(event.tool_call_id, () =>
          event.decision === "allow"
            ? { state: "running", startedAt: at }
            : { state: "denied", denialReason: event.reason },
        );
      case "compaction_begin": {
        const { type: _type, ...begun } = event;
        this.#compaction = { kind: "compaction", id, ...begun };
        return this.#put(this.#compaction);
      }
      case "compaction_end":
        if (this.#compaction) this.#put({ ...this.#compaction, end: event });
        this.#compaction = undefined;
        return;
      case "home_settled":
        this.#hasJustMoved = true;
        return;
      case "task_resumed":
        return this.#hasJustMoved ? undefined : this.#notify(id, "resumed");
      case "extension_notice":
        return this.#notify(id, event.source, event.message);
      case "repetition_warning":
        return this.#notify(id, "repetition");
      case "config_ignored":
        return this.#notify(id, event.type, event.reason);
      case "task_end": {
        this.#endCountdown();
        this.#retry = undefined;
        const { type: _type, ...ending } = event;
        return this.#put({ kind: "task_end", id, ...ending });
      }
      default:
        return;
    }
  }

  #endReply(end: RequestEnd, id: string, at: number): void {
    if (end.status === "completed") {
      this.#retry = undefined;
      if (this.#compaction) return;
      if (end.cut_off) return this.#notify(id, "output_limit");
      const said = [...this.#parts.values()].some(
        (part) => part.kind !== "thinking" && shows(part),
      );
      if (!said) this.#notify(id, "empty_reply");
      return;
    }
    for (const [index, part] of this.#parts) {
      this.#setPart(
        index,
        part.kind === "tool" ? { ...part, state: "dropped" } : { ...part, state: "cut" },
      );
    }
    if (end.error_code === "interrupted") this.#notify(id, "reply_interrupted");
    if (end.retry_in_ms === undefined) return;
    if (end.error_code === "image_rejected") {
      return this.#notify(id, "image_rejected", end.error_message);
    }
    const { error_code: code = end.status, error_message: message = "", http_status } = end;
    this.#retry = {
      kind: "retry",
      id: this.#retry?.id ?? id,
      error: { code, message, http_status },
      attempt: end.attempt ?? 1,
      retryAt: at + end.retry_in_ms,
    };
    this.#put(this.#retry);
  }

  #endCountdown(): void {
    if (this.#retry?.retryAt === undefined) return;
    this.#retry = { ...this.#retry, retryAt: undefined };
    this.#put(this.#retry);
  }

  #setPart(index: number, part: Part): void {
    const item = { ...part, id: `${this.#replyId}:${index}` };
    this.#parts.set(index, item);
    if (!shows(item)) return;
    this.#put(item);
    // The next countdown belongs below this part, not where the last one stood.
    this.#retry = undefined;
  }

  #updateTool(callId: string, changesTo: (tool: ToolItem) => Partial<ToolItem>): void {
    for (const [index, part] of this.#parts) {
      if (part.kind !== "tool" || part.callId !== callId) continue;
      this.#setPart(index, { ...part, ...changesTo(part) });
    }
  }

  #notify(id: string, notice: NoticeItem["notice"], detail?: string): void {
    this.#put({ kind: "notice", id, notice, detail });
  }

  #put(item: TranscriptItem): void {
    this.#changed.set(item.id, item);
  }

  #takeChanged(): TranscriptItem[] {
    const items = [...this.#changed.values()];
    this.#changed.clear();
    return items;
  }
}

type Part = Omit<ProseItem, "id"> | Omit<ToolItem, "id">;

const blankTool = { kind: "tool", callId: "", state: "streaming", output: "" } as const;

function partOf(message: AssistantPart): Part {
  switch (message.type) {
    case "tool_call": {
      const { name, tool_call_id: callId } = message;
      return { ...blankTool, callId, name, arguments: message.arguments, state: "queued" };
    }
    case "thinking":
      return { kind: "thinking", text: message.thinking, state: "complete" };
    case "text":
      return { kind: "text", text: message.text, state: "complete" };
    default:
      return { kind: "text", text: "", state: "complete" };
  }
}

/** Some parts carry only a signature. */
function shows(part: Part): boolean {
  return part.kind === "tool" || /\S/.test(part.text);
}

function finalState({ stop_reason }: ToolOutput): ToolState {
  if (stop_reason === "completed") return "completed";
  return stop_reason === "aborted" ? "interrupted" : "failed";
}
