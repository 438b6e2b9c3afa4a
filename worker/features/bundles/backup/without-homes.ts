import { runnerIdOf } from "../../../protocol/runner-runtime.ts";
import type { StoredData } from "../../../protocol/stored-data.ts";
import { foldSummary } from "../../../protocol/summary.ts";
import type { TraceRecord } from "../../../protocol/trace.ts";

/**
 * In a browser that has never synced, a conversation that came with its workspace goes on as one
 * that has no home. It does not speak for the device that made the backup, which may still run.
 */
export function withoutHomes(data: StoredData, now: number): StoredData {
  const paths = new Set(data.entries.map(({ path }) => path));
  const record: TraceRecord = {
    timestamp: new Date(now).toISOString(),
    type: "event_msg",
    payload: { type: "home_changed", epoch: 0 },
  };
  const sessions = data.sessions.map(({ summary, records }) => {
    const hasWorkspace = paths.has(summary.workspace) || runnerIdOf(summary.runtime) !== undefined;
    if (!summary.home || !hasWorkspace) return { summary, records };
    return { summary: foldSummary(summary, record), records: [...records, record] };
  });
  return { ...data, sessions };
}
