import { z } from "zod";
import { APPROVAL_MODES, THINKING_LEVELS } from "../../../../worker/protocol/settings.ts";
import { goalBudget, goalOutcome, omniMessage, sessionSource, sessionStatus } from "./events.ts";
import { modelRef } from "./models.ts";

const approvalMode = z.enum(APPROVAL_MODES);
const thinkingLevel = z.enum(THINKING_LEVELS);
export type ApprovalMode = z.output<typeof approvalMode>;
export type SessionStatus = z.output<typeof sessionStatus>;

const session = z
  .object({
    sessionId: z.string(),
    projectId: z.string(),
    agentId: z.string(),
    provider: z.string(),
    modelId: z.string(),
    workspace: z.string(),
    approvalMode,
    thinkingLevel,
    title: z.string().optional(),
    source: sessionSource.optional(),
    createdAt: z.iso.datetime(),
    lastActiveAt: z.iso.datetime(),
    status: sessionStatus,
    lastOutcome: z
      .enum(["completed", "aborted", "failed", "max_turns", "capped", "blocked", "interrupted"])
      .optional(),
    pendingApprovalCount: z.int(),
    pendingFollowUpCount: z.int(),
    hasTrace: z.boolean(),
    archived: z.boolean(),
    tracePath: z.string().optional().describe("The latest trace file. Lists leave it out."),
  })
  .meta({ id: "SessionInfo" });
export type SessionInfo = z.output<typeof session>;

export const sessionResponse = z.object({ session });
export type SessionResponse = z.output<typeof sessionResponse>;
export type SessionCreateResponse = SessionResponse;

export const sessionsResponse = z.object({ sessions: z.array(session) });
export type SessionsResponse = z.output<typeof sessionsResponse>;

export const sessionCreate = z
  .object({
    provider: z.string(),
    modelId: z.string(),
    workspace: z.string().describe("An existing folder. Without it, a temporary one is made."),
    approvalMode: approvalMode.default("allow-all"),
  })
  .partial();
export type SessionCreateRequest = z.input<typeof sessionCreate>;

export const sessionPatch = modelRef
  .extend({ approvalMode, thinkingLevel, archived: z.boolean(), title: z.string() })
  .partial()
  .refine(
    (changes) => Object.keys(changes).length > 0,
    "Give approvalMode, thinkingLevel, archived, title or a model.",
  );
export type SessionPatchRequest = z.input<typeof sessionPatch>;

export const forkRequest = z.object({
  at: z
    .int()
    .min(0)
    .optional()
    .describe("A record's position in the trace. The default is the last."),
});
export type SessionForkRequest = z.input<typeof forkRequest>;

export const messagesResponse = z.object({
  messages: z.array(omniMessage),
  live: z.object({ cursor: z.string(), fragments: z.array(omniMessage) }).optional(),
});
export type MessagesResponse = z.output<typeof messagesResponse>;

const file = z.object({
  fileName: z
    .string()
    .max(1024)
    .regex(/^[^/\\\0]+$/, "A file's name is not empty and holds no path separator."),
  dataUrl: z.string(),
});

const inputPart = z
  .discriminatedUnion("type", [
    z.object({ type: z.literal("text"), text: z.string() }),
    z.object({ type: z.literal("image_url"), imageUrl: z.string() }),
    file.extend({ type: z.literal("file") }),
  ])
  .meta({ id: "TaskInputPart" });
export type TaskInputPart = z.output<typeof inputPart>;

export const taskRequest = z.object({
  input: z.array(inputPart).min(1),
  thinkingLevel: thinkingLevel.optional().describe("For this task only."),
  queueIfBusy: z.boolean().optional(),
  goal: z
    .object({ budget: z.union([z.int().positive(), z.literal(-1)]).optional() })
    .optional()
    .describe("Makes the input the objective of a goal. The budget is in tokens."),
});
export type TaskCreateRequest = z.input<typeof taskRequest>;

export const taskResponse = z.object({ sessionId: z.string(), queued: z.boolean().optional() });
export type TaskCreateResponse = z.output<typeof taskResponse>;

export const steerRequest = z.object({
  text: z.string().default(""),
  images: z.array(z.string()).default([]),
  files: z.array(file).default([]),
});
export type SteerRequest = z.input<typeof steerRequest>;

export const approvalRequest = z.object({
  decision: z.enum(["allow", "deny"]),
  reason: z.string().optional().describe("The model is told why its call was denied."),
});
export type ApprovalDecisionRequest = z.input<typeof approvalRequest>;

export const retryResponse = z.object({ skipped: z.boolean() });
export type RetryNowResponse = z.output<typeof retryResponse>;

export const goalResponse = z.object({
  goal: z
    .object({
      objective: z.string(),
      status: z.enum(["active", ...goalOutcome.options]),
      budget: goalBudget,
      used: z.int(),
      rounds: z.int(),
      updatedAt: z.iso.datetime(),
    })
    .nullable(),
});
export type GoalResponse = z.output<typeof goalResponse>;
