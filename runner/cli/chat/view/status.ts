import { parseMarkers } from "../../../../worker/protocol/markers.ts";
import { formatCost, formatCount } from "../../print.ts";
import { oneLine } from "../../printable.ts";
import { subagentLabel } from "../../run/describe.ts";
import { paint, truncate } from "../../text.ts";
import type { Chat } from "../chat.ts";
import { stepTitle } from "./items.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
export const SPIN_MS = 120;

/** What is under way: the open items, the subagents' steps, the queue, and how to stop it all. */
export function activityOf(chat: Chat, columns: number): string[] {
  const { summary, errand, following } = chat;
  const words = chat.words.chat;
  const delegated = (following?.steps ?? [])
    .filter(({ sessionId }) => sessionId !== chat.sessionId)
    .map(({ sessionId, item }) => `  ${subagentLabel(sessionId)} ${stepTitle(item)}`);
  const queued = (summary?.queue ?? []).map(
    ({ text }) => `↳ ${words.queued} ${oneLine(parseMarkers(text).text.slice(0, 500))}`,
  );
  const seconds = Math.max(0, Math.floor((Date.now() - (summary?.task?.startedAt ?? 0)) / 1000));
  const doing = errand.label ? oneLine(errand.label) : summary?.task && words.working(seconds);
  const spinner = SPINNER[Math.floor(Date.now() / SPIN_MS) % SPINNER.length] ?? "";
  const progress = doing && !chat.approvals.isAsking ? ["", `${spinner} ${doing}`] : [];
  return [
    ...chat.timeline.live(columns),
    ...[...delegated, ...progress, ...queued].map((line) => paint(truncate(line, columns), "dim")),
  ];
}

export function statusOf({ summary, settings, pins, words }: Chat): string {
  const { spending, contextTokens = 0, contextWindow = 0, jobs = [] } = summary ?? {};
  const share = contextWindow > 0 && Math.round((100 * contextTokens) / contextWindow);
  const facts = [
    settings.model?.model_id,
    settings.approval_mode,
    spending && words.run.tokens(formatCount(spending.tokens.total)),
    share !== false && words.chat.context(share),
    spending && formatCost(spending.cost),
    jobs.length > 0 && words.chat.jobs(jobs.length),
    ...pins.map((name) => `+${name}`),
  ];
  return paint(`  ${oneLine(facts.filter(Boolean).join(" · "))}`, "dim");
}
