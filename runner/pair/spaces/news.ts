import type { SessionSummary } from "../../../worker/protocol/summary.ts";

export type WorkEvent = "arrived" | "began" | "waits" | "ended" | "left";
export type WorkNews = (session: SessionSummary, event: WorkEvent) => void;

/** What happened to a session of the runner's between two of its summaries. */
export function newsOf(before: SessionSummary | undefined, now: SessionSummary): WorkEvent[] {
  const wasHere = before !== undefined && !before.elsewhere;
  const asks = (one?: SessionSummary): boolean => one?.task?.state === "awaiting_approval";
  const isRoot = now.parentId === undefined;
  if (now.elsewhere) return wasHere && isRoot ? ["left"] : [];

  const last = wasHere ? before : undefined;
  const hasArrived = !wasHere && (now.home?.epoch ?? 1) > 1;
  const events: [WorkEvent, boolean][] = [
    ["arrived", isRoot && hasArrived],
    ["began", isRoot && !hasArrived && !!now.task && !last?.task],
    ["waits", asks(now) && !asks(last)],
    ["ended", isRoot && !!last?.task && !now.task],
  ];
  return events.filter(([, happened]) => happened).map(([event]) => event);
}
