// The fields that folds and pages rely on. Any other field or kind of record passes, and is kept.
import { z } from "zod";
import { isRecord } from "../protocol/config-path.ts";
import { APPROVAL_MODES } from "../protocol/settings.ts";

/** Far deeper than any tool's schema, and far short of what overflows a stack when it is stored. */
const MAX_DEPTH = 100;

const text = z.string();
const count = z.number().nonnegative();
const maybeText = text.optional();
const maybeCount = count.optional();
const model = z.object({ provider: text, model_id: text });
const tokens = z.object({ cache_read: count, cache_write: count, output: count, total: count });
const fidelity = z.record(text, z.unknown()).nullish();
const change = z.object({ path: text, kind: text, diff: text, added: count, removed: count });
const ofCall = z.object({ tool_call_id: text });
const ofSubagent = z.object({ session_id: text });
const ofJob = z.object({ process_id: text });
const assistant = z.object({ role: z.literal("assistant"), fidelity });
const user = z.object({ role: z.literal("user") });

const META = model.extend({
  session_id: text,
  system_prompt: text,
  // PenguinHarness writes "unknown" for a model that has none listed.
  model_context_window: z.union([z.number(), text]).nullish(),
  workspace: text,
  parent_session_id: maybeText,
  format_version: maybeCount,
});

const MESSAGES: Record<string, z.ZodType> = {
  text: z.object({ role: z.enum(["user", "assistant"]), text, fidelity }),
  thinking: assistant.extend({ thinking: text }),
  tool_call: assistant.extend({ name: text, arguments: text, tool_call_id: text }),
  image_url: user.extend({ image_url: text, path: maybeText, key: maybeText }),
  tool_call_output: user.extend({
    tool_call_id: text,
    output: text,
    images: z.array(text).optional(),
    change: change.optional(),
    exit_code: z.number().optional(),
    process_id: maybeText,
    duration_ms: maybeCount,
  }),
};

const EVENTS: Record<string, z.ZodType> = {
  tool_list_ready: z.object({ tools: z.array(z.object({ name: text, description: maybeText })) }),
  request_begin: z.object({ model: model.optional(), context_window: maybeCount }),
  token_usage: z.object({ request: tokens, cost: maybeCount, generation_ms: maybeCount }),
  side_usage: z.object({ request: tokens, model, cost: maybeCount, session_id: maybeText }),
  request_end: z.object({
    status: text,
    error_code: maybeText,
    error_message: maybeText,
    attempt: maybeCount,
    retry_in_ms: maybeCount,
  }),
  compaction_begin: z.object({ reason: text, mode: text, context: count, turns: count }),
  compaction_end: z.object({ status: text, error_message: maybeText }),
  approval_decision: ofCall.extend({ decision: text, reason: maybeText }),
  approval_request: ofCall.extend({ change: change.optional(), outside: maybeText }),
  task_end: z.object({
    outcome: z.enum([
      "completed",
      "aborted",
      "failed",
      "max_turns",
      "capped",
      "blocked",
      "interrupted",
    ]),
    error: z.object({ code: text, message: text }).optional(),
    spending: z.object({ tokens, cost: count.nullable() }),
    duration_ms: z.number(),
  }),
  session_update: z.object({ title: maybeText, model: model.optional() }),
  config_ignored: z.object({ reason: text }),
  extension_notice: z.object({
    source: z.enum(["mcp", "hooks", "skills", "tools", "settings", "sync"]),
    message: text,
  }),
  handover_begin: z.object({ device: text, approval_mode: z.enum(APPROVAL_MODES).optional() }),
  handover_cancelled: z.object({ error: z.object({ code: text, message: text }).optional() }),
  home_changed: z.object({ device: maybeText, epoch: count }),
  home_settled: z.object({
    workspace: text,
    runtime: text,
    checkpoints: z.object({ carried: count, local: count }).optional(),
  }),
  checkpoint: z.object({ checkpoint: count }),
  undo: z.object({ from: z.int().positive() }),
  attachment_removed: z.object({ key: text }),
  subagent: ofSubagent.extend({ description: maybeText }),
  subagent_end: ofSubagent,
  goal_begin: z.object({ objective: text, budget: maybeCount }),
  job_begin: ofJob.extend({ cmd: text }),
  job_end: ofJob,
  message_queued: z.object({ id: text, text }),
};

const OF_ANY_KIND = z.object({ type: text });

/** Why a value is no record, if it is none. */
export function faultOfRecord(value: unknown): string | undefined {
  if (!isRecord(value) || typeof value.type !== "string" || !isRecord(value.payload)) {
    return "The line is not a record.";
  }
  if (!isTime(value.timestamp)) return "The record has no valid timestamp.";
  if (isDeeperThan(value, MAX_DEPTH)) return "The record is nested too deeply.";
  const field = faultyField(value.type, value.payload);
  return field === undefined ? undefined : `The record has no valid "${field}".`;
}

/** The first field of a payload that is missing or of the wrong type. */
function faultyField(kind: string, payload: Record<string, unknown>): string | undefined {
  const issue = shapeOf(kind, payload.type)?.safeParse(payload).error?.issues[0];
  return issue && issue.path.join(".");
}

function shapeOf(kind: string, type: unknown): z.ZodType | undefined {
  if (kind === "session_meta") return type === undefined ? META : z.object({ type: z.never() });
  const [own, other] = kind === "model_msg" ? [MESSAGES, EVENTS] : [EVENTS, MESSAGES];
  if (typeof type !== "string") return OF_ANY_KIND;
  if (Object.hasOwn(own, type)) return own[type];
  // Some folds go by the payload's type alone.
  return Object.hasOwn(other, type) ? z.object({ type: z.never() }) : OF_ANY_KIND;
}

function isTime(value: unknown): boolean {
  return typeof value === "string" && /^\d{4}-/.test(value) && !Number.isNaN(Date.parse(value));
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1));
}
