import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { WorkEvent } from "../../pair/spaces/news.ts";
import { oneLine } from "../printable.ts";
import type { Words } from "../words/index.ts";

export function describeWork(
  { settings, lastOutcome = "completed" }: SessionSummary,
  event: WorkEvent,
  { pair, sessions }: Words,
): string {
  return oneLine(pair.work[event](settings.title || pair.untitled, sessions.states[lastOutcome]));
}
