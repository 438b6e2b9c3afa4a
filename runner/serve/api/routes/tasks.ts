import { randomUUID } from "node:crypto";
import { tokensUsed } from "../../../../worker/protocol/goal.ts";
import type { SessionSummary } from "../../../../worker/protocol/summary.ts";
import { badRequest, notFound, Refusal } from "../errors.ts";
import { route, SESSION } from "../route.ts";
import {
  approvalRequest,
  goalResponse,
  retryResponse,
  steerRequest,
  taskRequest,
  taskResponse,
} from "../schemas/sessions.ts";
import { isAsking, isoTime } from "../session-info.ts";
import { Activity } from "../stream/activity.ts";
import { messageOf } from "../uploads.ts";

function requireIdle({ task }: SessionSummary): void {
  if (!task) return;
  const advice = "Wait for it, abort it, or send a task with queueIfBusy.";
  const [code, what] = task.compacting
    ? ["compacting", "compaction"]
    : ["task_in_progress", "task"];
  throw new Refusal(409, code, `A ${what} is running. ${advice}`);
}

export const taskRoutes = [
  route("startTask", `POST ${SESSION}/tasks`, {
    summary: "Start a task or a goal, or queue a follow-up",
    body: taskRequest,
    isLarge: true,
    status: 202,
    reply: taskResponse,
    async handle({ engine, params: { sessionId }, body }) {
      const { text, uploads } = messageOf(body.input);
      const task = { sessionId, uploads, thinking_level: body.thinkingLevel };
      if (body.queueIfBusy && !body.goal) {
        const id = randomUUID();
        await engine.submit("queue.add", { ...task, text, when: "after_task" }, id);
        const { queue = [], lastQueuedId } = await engine.refresh(sessionId);
        return { sessionId, queued: lastQueuedId === id || queue.some((one) => one.id === id) };
      }
      requireIdle(engine.session(sessionId));
      if (body.goal) {
        if (!text.trim()) throw badRequest("A goal needs text, which is its objective.");
        const budget = body.goal.budget === -1 ? undefined : body.goal.budget;
        await engine.submit("goal.start", { ...task, objective: text, budget });
      } else await engine.submit("session.send", { ...task, text });
      return { sessionId };
    },
  }),

  route("steer", `POST ${SESSION}/steer`, {
    summary: "Give the running task a message between two turns",
    body: steerRequest,
    isLarge: true,
    status: 202,
    reply: taskResponse,
    async handle({ engine, params: { sessionId }, body: { text, images, files } }) {
      const message = messageOf([
        { type: "text", text },
        ...images.map((imageUrl) => ({ type: "image_url", imageUrl }) as const),
        ...files.map((file) => ({ type: "file", ...file }) as const),
      ]);
      if (!message.text.trim() && message.uploads.length === 0) {
        throw badRequest("Give text, images or files.");
      }
      if (!engine.session(sessionId).task) {
        throw new Refusal(409, "not_running", "No task is running. Send the message as a task.");
      }
      await engine.submit("queue.add", { ...message, sessionId, when: "next_turn" });
      return { sessionId };
    },
  }),

  route("decideApproval", `POST ${SESSION}/approvals/:toolCallId`, {
    summary: "Allow or deny a call of the session, or of one of its subagents",
    body: approvalRequest,
    async handle({ engine, params: { sessionId, toolCallId }, body }) {
      const family = engine.familyOf(sessionId).map(({ id }) => engine.refresh(id));
      for (const asking of (await Promise.all(family)).filter(isAsking)) {
        const { question } = await Activity.of(engine, asking);
        if (question?.payload.tool_call_id !== toolCallId) continue;
        return engine.submit("session.approve", { ...body, sessionId: asking.id, toolCallId });
      }
      throw notFound("approval", toolCallId);
    },
  }),

  route("abort", `POST ${SESSION}/abort`, {
    summary: "Stop the running task",
    status: 202,
    noContentIf: "No task was running.",
    async handle({ engine, params, http }) {
      if (!engine.session(params.sessionId).task) return http.body(null, 204);
      return engine.submit("session.stop", params);
    },
  }),

  route("retryNow", `POST ${SESSION}/retry-now`, {
    summary: "Skip the wait before the next try of a request",
    reply: retryResponse,
    async handle({ engine, params }) {
      const skipped = engine.session(params.sessionId).task?.state === "retrying";
      await engine.submit("session.retryNow", params);
      return { skipped };
    },
  }),

  route("compact", `POST ${SESSION}/compact`, {
    summary: "Replace the model's context with a summary",
    status: 202,
    reply: taskResponse,
    async handle({ engine, params }) {
      requireIdle(engine.session(params.sessionId));
      await engine.submit("session.compact", params);
      return params;
    },
  }),

  route("getGoal", `GET ${SESSION}/goal`, {
    summary: "The open goal, or the one that the last task ended",
    reply: goalResponse,
    handle({ engine, params }) {
      const { goal, spending, activeAt } = engine.session(params.sessionId);
      if (!goal) return { goal: null };
      const { objective, budget = -1, rounds } = goal;
      const status = goal.finished?.outcome ?? ("active" as const);
      const used = tokensUsed(goal, spending);
      return { goal: { objective, status, budget, used, rounds, updatedAt: isoTime(activeAt) } };
    },
  }),
];
