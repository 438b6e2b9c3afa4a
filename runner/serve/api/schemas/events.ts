import { z } from "zod";
import type { ToolCall } from "../../../../worker/protocol/messages.ts";
import type { OmniMessage } from "../../../sdk/messages.ts";

const origin = z.array(z.string()).optional().describe("The subagent's session.");

/** Readers keep the kinds and fields that they do not know, so only the envelope is described. */
const envelope: z.ZodType = z
  .looseObject({
    timestamp: z.string(),
    type: z.string().describe("session_meta, model_msg or event_msg"),
    payload: z.looseObject({}),
    origin,
  })
  .meta({ id: "OmniMessage" });
export const omniMessage = envelope as z.ZodType<OmniMessage>;

export const sessionStatus = z.enum(["idle", "running", "compacting"]);
export const sessionSource = z.enum(["subagent", "schedule", "benchmark"]);
export const goalOutcome = z.enum(["complete", "blocked", "budget_limited", "aborted"]);
export const goalBudget = z.int().describe("In tokens; -1 is no limit.");

const ofSession = z.object({ sessionId: z.string() });
const ofAgent = ofSession.extend({ projectId: z.string(), agentId: z.string() });

export const serverEvent = z
  .discriminatedUnion("type", [
    z.object({
      type: z.literal("task_state"),
      state: sessionStatus,
      queued: z.int().optional().describe("The follow-ups that wait, if any do."),
    }),
    z.object({
      type: z.literal("approval_request"),
      toolCall: envelope as z.ZodType<OmniMessage<ToolCall>>,
      origin,
    }),
    ofSession.extend({ type: z.literal("session_title"), title: z.string() }),
    ofAgent.extend({ type: z.literal("session_created"), source: sessionSource.optional() }),
    ofAgent.extend({ type: z.literal("schedule_fired"), name: z.string() }),
    ofAgent.extend({ type: z.literal("schedule_queued"), name: z.string() }),
    ofSession.extend({
      type: z.literal("goal_started"),
      objective: z.string(),
      budget: goalBudget,
    }),
    ofSession.extend({
      type: z.literal("goal_round"),
      round: z.int(),
      used: z.int(),
      budget: goalBudget,
    }),
    ofSession.extend({
      type: z.literal("goal_finished"),
      outcome: goalOutcome,
      rounds: z.int(),
      used: z.int(),
    }),
    z.object({ type: z.literal("credentials_updated") }),
    z.object({ type: z.literal("resync_required") }),
    z.object({ type: z.literal("hello") }),
  ])
  .meta({ id: "ServerEvent" });
export type ServerEvent = z.output<typeof serverEvent>;
