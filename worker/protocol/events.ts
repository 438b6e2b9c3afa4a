import type { ApprovalRule } from "./approval-rules.ts";
import type { AttachmentRemoved } from "./attachments.ts";
import type { Failure } from "./failure.ts";
import type { HandoverBegin, HandoverCancelled } from "./handover.ts";
import type { HomeChanged, HomeSettled, SeamInherited } from "./home.ts";
import type { JobBegin, JobEnd } from "./jobs.ts";
import type { FileChange, StopReason, ToolDefinition } from "./messages.ts";
import type { ModelRef } from "./model.ts";
import type { GoalBegin, GoalFinished, GoalRound } from "./goal.ts";
import type { MessageQueued, MessageUnqueued } from "./queue.ts";
import type { SubagentBegin, SubagentEnd } from "./subagents.ts";
import type { ApprovalMode, ThinkingLevel } from "./settings.ts";
import type { Spending, TokenCounts } from "./usage.ts";

export interface ToolListReady {
  type: "tool_list_ready";
  tools: ToolDefinition[];
}

export interface RequestBegin {
  type: "request_begin";
  /** Absent in PenguinHarness traces, where it is the segment's model. */
  model?: ModelRef;
  context_window?: number;
  /** It asks for a summary, and is no part of the conversation. */
  aside?: true;
  /** The model reads only text, so it was sent a note in place of each image. */
  text_only?: true;
  /** Of an aside: how many of the conversation's turns stood before its question. */
  kept_turns?: number;
  /** Of an aside that was sent with this prompt and no tools, in place of the segment's. */
  system?: string;
}

export interface TokenUsage {
  type: "token_usage";
  session: TokenCounts;
  request: TokenCounts;
  /** US dollars; absent when the model has no price. */
  cost?: number;
  /** From the first streamed piece to the last. */
  generation_ms?: number;
}

export interface RequestEnd {
  type: "request_end";
  status: StopReason;
  /** A `ModelFault`, or `interrupted` when the engine died during the request. */
  error_code?: string;
  error_message?: string;
  http_status?: number;
  attempt?: number;
  retry_in_ms?: number;
  /** The reply reached the output limit. */
  cut_off?: boolean;
  /** The window that the provider named when it refused the request as too long. */
  stated_window?: number;
}

/** Until its end, messages are about the summary and are not history. */
export interface CompactionBegin {
  type: "compaction_begin";
  reason: "context" | "turns" | "manual" | "overflow" | "window";
  mode: "summarize" | "discard";
  /** The size of the context, in tokens and in replies. */
  context: number;
  turns: number;
  /** Only this many of the oldest exchanges go. */
  exchanges?: number;
}

export interface CompactionEnd extends Pick<CompactionBegin, "reason" | "mode"> {
  type: "compaction_end";
  status: StopReason;
  error_message?: string;
}

export interface ApprovalDecision {
  type: "approval_decision";
  decision: "allow" | "deny" | "forbidden";
  tool_call_id: string;
  reason?: string;
}

export interface Abort {
  type: "abort";
  reason?: string;
}

// The events below are Floe's own. PenguinHarness passes over them.

export interface ApprovalRequest {
  type: "approval_request";
  tool_call_id: string;
  /** What the call would do to a file. */
  change?: FileChange;
  /** The real path of its file, if that is outside the agent's own ground. */
  outside?: string;
  /** The rules that would let such calls through from now on. */
  offer?: ApprovalRule[];
}

export interface TaskBegin {
  type: "task_begin";
  /** The client command that started it, so that a repeat of the command starts nothing. */
  command_id: string;
}

/** This task thinks at another level than its session does. */
export interface TaskThinking {
  type: "task_thinking";
  thinking_level: ThinkingLevel;
}

export function thinkingAt(thinking_level?: ThinkingLevel): TaskThinking[] {
  return thinking_level ? [{ type: "task_thinking", thinking_level }] : [];
}

/** A new engine took up a task that the last one left open. */
export interface TaskResumed {
  type: "task_resumed";
}

/** Some or all of the agent's settings could not be read, so this task has their defaults. */
export interface ConfigIgnored {
  type: "config_ignored";
  reason: string;
}

/** A word to the person about an MCP server, a hook, a skill, a custom tool, a setting or sync. */
export interface ExtensionNotice {
  type: "extension_notice";
  source: "mcp" | "hooks" | "skills" | "tools" | "settings" | "sync";
  message: string;
}

export type TaskOutcome =
  "completed" | "aborted" | "failed" | "max_turns" | "capped" | "blocked" | "interrupted";

export type Cap = "task_cost" | "day_cost" | "repetition" | "goal_budget" | "goal_rounds";

/** The model was told that it keeps making the same calls. */
export interface RepetitionWarning {
  type: "repetition_warning";
}

export interface TaskEnd {
  type: "task_end";
  outcome: TaskOutcome;
  /** Which one, if it was `capped`. */
  cap?: Cap;
  error?: Failure & { http_status?: number };
  spending: Spending;
  duration_ms: number;
}

export interface SessionSettings {
  title: string;
  pinned: boolean;
  archived: boolean;
  model: ModelRef;
  approval_mode: ApprovalMode;
  thinking_level: ThinkingLevel;
  /** YAML with keys of system_config.yaml, which this conversation has in place of its agent's. */
  overrides?: string;
  /**
   * The name of a device that has written here and has no right to a shell. Until an approval mode
   * is chosen again, neither the mode nor a saved rule lets through more than reading.
   */
  restrained_for?: string;
  /** It has worked in a runtime that `isConfined`, and so works in no other. */
  confined?: true;
}

export interface SessionUpdate extends Partial<SessionSettings> {
  type: "session_update";
}

/** Spending on a request outside the conversation. */
export interface SideUsage {
  type: "side_usage";
  purpose: "title" | "subagent" | "vision" | "rubric" | "rule";
  /** The subagent, whose own trace holds this spending too. */
  session_id?: string;
  model: ModelRef;
  request: TokenCounts;
  cost?: number;
}

/** The workspace's files between two turns or, with `rewind`, just before a rewind changed them. */
export interface Checkpoint {
  type: "checkpoint";
  /** Its number in the runtime's `Checkpoints`. */
  checkpoint: number;
  rewind?: true;
}

export interface CheckpointFailed {
  type: "checkpoint_failed";
  reason: string;
}

/** Follows the copies that open an undo's segment. The records from `from` to here are not shown. */
export interface Undo {
  type: "undo";
  from: number;
  /** How the last task that is kept ended. */
  last_outcome?: TaskOutcome;
}

/** The person's own command is about to run. A repeat of the client command runs nothing. */
export interface UserCommandBegin {
  type: "user_command_begin";
  command_id: string;
}

/** Follows the records that an import brought, all of which are marked as copies. */
export interface Imported {
  type: "imported";
  /** As the trace had them. */
  session_id: string;
  workspace: string;
  records: number;
}

/** The person chose the folder in which an imported session goes on. */
export interface WorkspaceChosen {
  type: "workspace_chosen";
  workspace: string;
}

export type TraceEvent =
  | Imported
  | HomeChanged
  | HomeSettled
  | SeamInherited
  | HandoverBegin
  | HandoverCancelled
  | WorkspaceChosen
  | AttachmentRemoved
  | UserCommandBegin
  | Checkpoint
  | CheckpointFailed
  | Undo
  | ToolListReady
  | RequestBegin
  | TokenUsage
  | RequestEnd
  | CompactionBegin
  | CompactionEnd
  | MessageQueued
  | MessageUnqueued
  | SubagentBegin
  | SubagentEnd
  | GoalBegin
  | GoalRound
  | GoalFinished
  | RepetitionWarning
  | ApprovalDecision
  | Abort
  | ApprovalRequest
  | TaskBegin
  | TaskThinking
  | TaskResumed
  | ConfigIgnored
  | ExtensionNotice
  | TaskEnd
  | JobBegin
  | JobEnd
  | SessionUpdate
  | SideUsage;
