import type { ApprovalRequest, CompactionBegin, CompactionEnd, TaskEnd } from "./events.ts";
import type { Failure } from "./failure.ts";
import type { MarkedText } from "./markers.ts";
import type { FileChange } from "./messages.ts";

interface Item {
  /** Stable from the first fragment to the stored record, so a view updates in place. */
  id: string;
}

export interface ShownImage {
  url: string;
  /** For `attachment.remove`. */
  key: string;
  path?: string;
}

/** `text` is empty in a notice from the harness, which has only markers. */
export interface UserItem extends Item, MarkedText {
  kind: "user";
  at: number;
  /** It started a task, so it can be edited. */
  opensTask?: boolean;
  images?: ShownImage[];
}

/** `cut` is a reply that was stopped or lost part-way. It is shown, but it is not history. */
export type ProseState = "streaming" | "complete" | "cut";

export interface ProseItem extends Item {
  kind: "text" | "thinking";
  text: string;
  state: ProseState;
}

export type ToolState =
  | "streaming"
  | "queued"
  | "awaiting_approval"
  | "running"
  | "completed"
  | "failed"
  | "denied"
  /** Stopped, or cut off by a crash; `output` says what is known. */
  | "interrupted"
  /** Its request never completed, so it never ran. */
  | "dropped";

export interface ToolItem extends Item, Pick<ApprovalRequest, "outside" | "offer"> {
  kind: "tool";
  callId: string;
  name: string;
  /** JSON text, incomplete while `streaming`. */
  arguments: string;
  state: ToolState;
  /** Live output while `running`, then what the model was given. */
  output: string;
  /** The proposed change while `awaiting_approval`, then the one that was made. */
  change?: FileChange;
  images?: ShownImage[];
  exitCode?: number;
  /** The job that the call left running. */
  processId?: string;
  startedAt?: number;
  durationMs?: number;
  denialReason?: string;
}

/** One item covers all consecutive failed tries. */
export interface RetryItem extends Item {
  kind: "retry";
  error: Failure & { http_status?: number };
  /** The number of failed tries so far. */
  attempt: number;
  /** When the next try starts; absent once it has. */
  retryAt?: number;
}

export interface NoticeItem extends Item {
  kind: "notice";
  notice:
    | "output_limit"
    | "empty_reply"
    | "reply_interrupted"
    | "resumed"
    | "repetition"
    | "mcp"
    | "hooks"
    | "skills"
    | "tools"
    | "settings"
    | "sync"
    | "image_rejected"
    | "config_ignored";
  /** The engine's own words on the cause, to be shown after the notice. */
  detail?: string;
}

export interface CompactionItem extends Item, Omit<CompactionBegin, "type"> {
  kind: "compaction";
  /** Absent while it runs. */
  end?: Pick<CompactionEnd, "status" | "error_message">;
}

export interface TaskEndItem extends Item, Omit<TaskEnd, "type"> {
  kind: "task_end";
}

/** Not drawn itself: a view drops the items that it holds from sequence number `from` on. */
export interface UndoItem extends Item {
  kind: "undo";
  from: number;
}

/** The sequence number of the item's record or, for a part of a reply, of its request. */
export function sequenceOf({ id }: Item): number {
  return Number.parseInt(id);
}

export type TranscriptItem =
  | UndoItem
  | UserItem
  | ProseItem
  | ToolItem
  | RetryItem
  | NoticeItem
  | CompactionItem
  | TaskEndItem;
