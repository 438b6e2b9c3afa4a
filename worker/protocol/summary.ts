import type { CompactionBegin, SessionSettings, TaskOutcome, TraceEvent } from "./events.ts";
import { foldHandover, type Handover } from "./handover.ts";
import { type Home, homeAfter, type Seam } from "./home.ts";
import { foldJobs, type OpenJob } from "./jobs.ts";
import { parseMarkers } from "./markers.ts";
import type { ModelRef } from "./model.ts";
import { nameOf } from "./paths.ts";
import type { SessionMeta, TraceRecord } from "./trace.ts";
import { foldGoal, type Goal, goalOfNextTask } from "./goal.ts";
import { foldQueue, holdQueue, type QueuedMessage } from "./queue.ts";
import { foldSubagents, type Subagent } from "./subagents.ts";
import { addSpending, addToDay, type DayCost, NO_SPENDING, type Spending } from "./usage.ts";

export const DEFAULT_PROJECT = "default_project";
export const DEFAULT_AGENT = "default_agent";

export interface OpenTask {
  state: "running" | "awaiting_approval" | "retrying";
  startedAt: number;
  /** Completed requests so far. */
  turns: number;
  /** How often a new engine has taken the task up since its last completed request. */
  resumptions: number;
  compacting?: boolean;
  /** In place of the session's. */
  thinkingLevel?: SessionSettings["thinking_level"];
  spending: Spending;
}

/** Sequence numbers from `from` up to, but not including, `to`. */
export interface Span {
  from: number;
  to: number;
}

/** What lists and headers show of a session: a fold of its trace, cached beside it. */
export interface SessionSummary {
  id: string;
  projectId: string;
  agentId: string;
  /** The workspace's folder in the data root. */
  workspace: string;
  runtime: string;
  source?: SessionMeta["source"];
  parentId?: string;
  scratchpad?: string;
  frozenState?: string;
  settings: SessionSettings;
  /** False while the title is only the start of the first message. */
  titled: boolean;
  createdAt: number;
  /** When the conversation last moved; renaming or pinning it does not count. */
  activeAt: number;
  /** Absent while idle. */
  task?: OpenTask;
  /** Background commands whose end the model has not been told of. */
  jobs?: OpenJob[];
  queue?: QueuedMessage[];
  subagents?: Subagent[];
  goal?: Goal;
  /** The keys of the attachments and images that the person has removed. */
  removed?: string[];
  lastOutcome?: TaskOutcome;
  /** What the last task was begun for, if that was a compaction and it did not come about. */
  unfinishedCompaction?: CompactionBegin;
  lastCommandId?: string;
  lastQueuedId?: string;
  /** Includes what its subagents have spent. */
  spending: Spending;
  lastDay?: DayCost;
  contextTokens: number;
  contextWindow: number;
  /** Set once a provider has said that the model's window is smaller than its entry claims. */
  statedWindow?: { model: ModelRef; tokens: number };
  tokensPerSecond?: number;
  /** The number of records, and so the next sequence number. */
  length: number;
  /** The sequence number of the current segment's `session_meta`. */
  segmentStart: number;
  /** The runs of records that undo took out of the conversation, in order. */
  undone?: Span[];
  /** When it came from elsewhere, with how many records, and where it worked there. */
  imported?: { at: number; records: number; workspace: string };
  /** It was imported, or has moved here, and has not gone on since. */
  hasForeignPrompt?: true | "moved";
  /** The device that writes it. One that was never synced has none. */
  home?: Home;
  /** A move to another device that is waiting, or has failed. */
  handover?: Handover;
  /** Where the checkpoints that came from earlier homes meet those of the present one. */
  seam?: Seam;
  /** No part of the fold: an engine tells its clients so of a session that it cannot write. */
  elsewhere?: true;
}

const PROVISIONAL_TITLE_LENGTH = 60;
/** A reply that came in one burst says nothing about speed. */
const MIN_MEASURED_MS = 200;

export function openSummary(meta: SessionMeta, at: number): SessionSummary {
  return {
    id: meta.session_id,
    projectId: meta.project_id ?? DEFAULT_PROJECT,
    agentId: meta.agent_id ?? DEFAULT_AGENT,
    workspace: meta.workspace,
    runtime: meta.runtime ?? "offline",
    ...(meta.source && {
      source: meta.source,
      parentId: meta.parent_session_id,
      scratchpad: meta.scratchpad,
    }),
    ...(meta.frozen_state && { frozenState: meta.frozen_state }),
    settings: {
      title: "",
      pinned: false,
      archived: false,
      model: { provider: meta.provider, model_id: meta.model_id },
      approval_mode: "always-ask",
      thinking_level: "medium",
    },
    titled: false,
    createdAt: at,
    activeAt: at,
    spending: NO_SPENDING,
    contextTokens: 0,
    contextWindow: meta.model_context_window,
    length: 0,
    segmentStart: 0,
  };
}

export function foldSummary(summary: SessionSummary, record: TraceRecord): SessionSummary {
  const at = Date.parse(record.timestamp);
  const next = { ...summary, length: summary.length + 1 };
  if (record.copy && record.type !== "session_meta" && !describesImport(record)) {
    return foldCopy(next, record);
  }
  switch (record.type) {
    case "session_meta":
      return {
        ...next,
        segmentStart: summary.length,
        contextTokens: 0,
        unfinishedCompaction: undefined,
        hasForeignPrompt: record.payload.imported,
      };
    case "model_msg": {
      const { payload } = record;
      const opens = !next.settings.title && payload.type === "text" && payload.role === "user";
      if (opens) next.settings = { ...next.settings, title: provisionalTitle(payload.text) };
      return { ...next, activeAt: at };
    }
    case "event_msg":
      return { ...next, ...changesOf(record.payload, summary, at) };
    default:
      return next;
  }
}

/** Whether it belongs in a list of conversations. Subagents and a benchmark's runs do not. */
export function isConversation({ source }: SessionSummary): boolean {
  return source !== "subagent" && source !== "benchmark";
}

export function isUndone({ undone = [] }: SessionSummary, sequence: number): boolean {
  return undone.some(({ from, to }) => from <= sequence && sequence < to);
}

/** What an imported session needs in order to be listed and shown. None of it starts anything. */
function describesImport({ copy, type, payload }: TraceRecord): boolean {
  if (copy !== "imported" || type === "session_meta") return false;
  return type === "model_msg" || ["undo", "attachment_removed", "subagent"].includes(payload.type);
}

/** A copy fills the context, but costs nothing and starts nothing. */
function foldCopy(summary: SessionSummary, { type, payload }: TraceRecord): SessionSummary {
  if (type !== "event_msg" || payload.type !== "token_usage") return summary;
  return { ...summary, contextTokens: payload.request.total };
}

function changesOf(
  event: TraceEvent,
  summary: SessionSummary,
  at: number,
): Partial<SessionSummary> {
  const { task } = summary;
  switch (event.type) {
    case "session_update": {
      const { type: _type, ...settings } = event;
      return {
        settings: {
          ...summary.settings,
          ...(event.approval_mode && { restrained_for: undefined }),
          ...settings,
        },
        titled: summary.titled || event.title !== undefined,
      };
    }
    case "imported":
      return {
        imported: { at, records: event.records, workspace: event.workspace },
        activeAt: Math.min(summary.activeAt, at),
        subagents: summary.subagents?.map((subagent) => ({ ...subagent, open: false })),
      };
    case "workspace_chosen":
      return { workspace: event.workspace };
    case "home_changed":
      // A session's first home is no move.
      return {
        home: homeAfter(event),
        handover: summary.home ? undefined : summary.handover,
      };
    case "handover_begin":
    case "handover_cancelled":
      return { handover: foldHandover(summary.handover, event) };
    case "seam_inherited":
      return { seam: event.checkpoints };
    case "home_settled": {
      const { workspace, runtime, checkpoints: seam } = event;
      const home = summary.home && { device: summary.home.device, epoch: summary.home.epoch };
      return { home, workspace, runtime, seam, hasForeignPrompt: "moved" };
    }
    case "task_begin":
      return {
        task: { state: "running", startedAt: at, turns: 0, resumptions: 0, spending: NO_SPENDING },
        goal: goalOfNextTask(summary.goal),
        handover: summary.handover?.error ? undefined : summary.handover,
        unfinishedCompaction: undefined,
        lastCommandId: event.command_id,
        activeAt: at,
      };
    case "task_thinking":
      return { task: task && { ...task, thinkingLevel: event.thinking_level } };
    case "task_resumed":
      return { task: task && { ...task, resumptions: task.resumptions + 1 } };
    case "task_end":
      return {
        task: undefined,
        lastOutcome: event.outcome,
        queue: event.outcome === "completed" ? summary.queue : holdQueue(summary.queue, true),
      };
    case "request_begin":
      return {
        task: task && { ...task, state: "running" },
        queue: event.aside ? summary.queue : holdQueue(summary.queue, false),
        contextWindow: event.context_window ?? summary.contextWindow,
        activeAt: at,
      };
    case "request_end":
      if (!task) return {};
      if (event.retry_in_ms !== undefined) return { task: { ...task, state: "retrying" } };
      if (event.stated_window) {
        return { statedWindow: { model: summary.settings.model, tokens: event.stated_window } };
      }
      if (event.status !== "completed" || task.compacting) return {};
      return { task: { ...task, turns: task.turns + 1, resumptions: 0 } };
    case "compaction_begin":
      return {
        task: task && { ...task, compacting: true },
        unfinishedCompaction: event.reason === "manual" ? event : undefined,
      };
    case "compaction_end":
      return { task: task && { ...task, compacting: false } };
    case "approval_request":
      return { task: task && { ...task, state: "awaiting_approval" } };
    case "approval_decision":
      return { task: task && { ...task, state: "running" }, activeAt: at };
    case "token_usage": {
      const { request, cost, generation_ms: elapsed = 0 } = event;
      return {
        spending: addSpending(summary.spending, request, cost),
        task: task && { ...task, spending: addSpending(task.spending, request, cost) },
        lastDay: addToDay(summary.lastDay, at, cost),
        contextTokens: task?.compacting ? summary.contextTokens : request.total,
        tokensPerSecond:
          elapsed < MIN_MEASURED_MS ? summary.tokensPerSecond : (request.output * 1000) / elapsed,
      };
    }
    case "undo": {
      const earlier = summary.undone?.filter(({ to }) => to <= event.from) ?? [];
      return {
        undone: [...earlier, { from: event.from, to: summary.length }],
        lastOutcome: event.last_outcome,
        goal:
          summary.goal && summary.goal.at < event.from ? goalOfNextTask(summary.goal) : undefined,
        // The model no longer knows of those whose end it had yet to hear.
        subagents: summary.subagents?.map((subagent) => ({ ...subagent, open: false })),
      };
    }
    case "attachment_removed":
      return { removed: [...(summary.removed ?? []), event.key] };
    case "job_begin":
    case "job_end":
      return { jobs: foldJobs(summary.jobs, event, at) };
    case "message_queued":
      return { queue: foldQueue(summary.queue, event), lastQueuedId: event.id };
    case "message_unqueued":
      return { queue: foldQueue(summary.queue, event) };
    case "subagent":
    case "subagent_end":
      return { subagents: foldSubagents(summary.subagents, event) };
    case "goal_begin":
    case "goal_round":
    case "goal_finished":
      return { goal: foldGoal(summary, event) };
    case "side_usage": {
      const { request, cost, purpose } = event;
      const spending = addSpending(summary.spending, request, cost);
      const forTask = task && { ...task, spending: addSpending(task.spending, request, cost) };
      if (purpose === "subagent") {
        return { spending, task: forTask, subagents: foldSubagents(summary.subagents, event) };
      }
      const lastDay = addToDay(summary.lastDay, at, cost);
      return { spending, lastDay, task: purpose === "title" ? task : forTask };
    }
    default:
      return {};
  }
}

function provisionalTitle(text: string): string {
  const { text: words, attachments } = parseMarkers(text);
  const subject = words.trim() || attachments.map(({ path }) => nameOf(path)).join(", ");
  const start = subject.slice(0, PROVISIONAL_TITLE_LENGTH * 4);
  const characters = [...start.replace(/\s+/g, " ")];
  const title = characters.slice(0, PROVISIONAL_TITLE_LENGTH).join("").trimEnd();
  return characters.length > PROVISIONAL_TITLE_LENGTH ? `${title}…` : title;
}
