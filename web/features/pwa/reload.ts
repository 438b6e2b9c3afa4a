import type { SessionSummary } from "../../../worker/protocol/summary.ts";

/** A task on another device is not harmed by a reload, and may never be seen to end. */
export function isSafeToReload(sessions: SessionSummary[]): boolean {
  return sessions.every(({ task, elsewhere }) => !task || elsewhere);
}
