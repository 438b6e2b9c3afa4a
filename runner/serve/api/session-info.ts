import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { realWorkspace } from "../../node/engine.ts";
import type { Services } from "./route.ts";
import type { ServerEvent } from "./schemas/events.ts";
import type { SessionInfo, SessionStatus } from "./schemas/sessions.ts";

export function isoTime(at: number): string {
  return new Date(at || 0).toISOString();
}

export function statusOf({ task }: SessionSummary): SessionStatus {
  if (!task) return "idle";
  return task.compacting ? "compacting" : "running";
}

export function followUpsOf({ queue = [] }: SessionSummary): number {
  return queue.filter(({ when }) => when === "after_task").length;
}

export function isAsking({ task }: SessionSummary): boolean {
  return task?.state === "awaiting_approval";
}

export function sessionCreated({ projectId, agentId, id, source }: SessionSummary): ServerEvent {
  return { type: "session_created", projectId, agentId, sessionId: id, source };
}

export function sessionInfo({ engine, root }: Services, sessionId: string): SessionInfo {
  const summary = engine.session(sessionId);
  const { projectId, agentId, settings } = summary;
  return {
    sessionId,
    projectId,
    agentId,
    provider: settings.model.provider,
    modelId: settings.model.model_id,
    workspace: realWorkspace({ root, projectId, agentId }, summary.workspace),
    approvalMode: settings.approval_mode,
    thinkingLevel: settings.thinking_level,
    title: settings.title || undefined,
    source: summary.source,
    createdAt: isoTime(summary.createdAt),
    lastActiveAt: isoTime(summary.activeAt),
    status: statusOf(summary),
    lastOutcome: summary.lastOutcome,
    pendingApprovalCount: engine.familyOf(sessionId).filter(isAsking).length,
    pendingFollowUpCount: followUpsOf(summary),
    hasTrace: summary.length > 0,
    archived: settings.archived,
  };
}
