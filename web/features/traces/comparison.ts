import { structuredPatch } from "diff";
import { hitRate, knownCost } from "../../../worker/protocol/tally.ts";
import type { TraceOverview } from "../../../worker/protocol/trace-views.ts";
import { t } from "../../strings/index.ts";
import {
  formatCost,
  formatCount,
  formatDuration,
  formatNumber,
  formatShare,
} from "../../ui/format.ts";
import { hunkLines } from "../files/compare.ts";
import { costText, durationOf, NO_VALUE } from "./wording.ts";

/** Two prompts that have little in common would take long to diff, and show nothing of use. */
const MAX_CHANGED_LINES = 2000;

/** For each measure: its name, its value in both runs, and the change from the first. */
export function compareRuns(a: TraceOverview, b: TraceOverview): string[][] {
  const { figures, activities, compare } = t.traces;
  function row(
    name: string,
    read: (run: TraceOverview) => number | undefined,
    format = formatNumber,
  ): string[] {
    const [from, to] = [read(a), read(b)];
    const show = (value?: number): string => (value === undefined ? NO_VALUE : format(value));
    if (from === undefined || to === undefined || from === to)
      return [name, show(from), show(to), ""];
    return [name, show(from), show(to), (to > from ? "+" : "−") + format(Math.abs(to - from))];
  }

  const modelsOf = ({ models }: TraceOverview): string =>
    models.map(({ model_id }) => model_id).join(", ");
  const [, , , costChange = ""] = row(
    "",
    ({ tally }) => (tally.unpricedTokens ? undefined : knownCost(tally)),
    formatCost,
  );
  const tools = new Set([...a.tools, ...b.tools].map(({ name }) => name));
  return [
    [compare.models, modelsOf(a), modelsOf(b), ""],
    row(figures.time, ({ time }) => durationOf(time), formatDuration),
    ...(["model", "approval", "tool"] as const).map((part) =>
      row(`${figures.time}: ${activities[part]}`, ({ time }) => time[part], formatDuration),
    ),
    [figures.cost, costText(a.tally), costText(b.tally), costChange],
    row(figures.tokens, ({ tally }) => tally.tokens.total, formatCount),
    row(figures.cacheHits, ({ tally }) => hitRate(tally.tokens), formatShare),
    row(figures.breaks, ({ breaks }) => breaks),
    row(figures.peak, ({ peak }) => peak?.contextTokens, formatCount),
    row(figures.turns, ({ turns }) => turns),
    row(figures.requests, ({ tally }) => tally.requests),
    row(figures.errors, ({ tally }) => tally.errors),
    ...[...tools].map((tool) =>
      row(compare.callsOf(tool), (run) => run.tools.find(({ name }) => name === tool)?.calls ?? 0),
    ),
  ];
}

/** Unified hunks from the first run's prompt and tools to the second's. Empty if they are the same. */
export function setupDiff(a: TraceOverview, b: TraceOverview): string {
  const textOf = ({ system, toolNames }: TraceOverview): string =>
    [system, "", ...toolNames, ""].join("\n");
  const [before, after] = [textOf(a), textOf(b)];
  const patch = structuredPatch("", "", before, after, "", "", {
    context: 1,
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (!patch) return `@@ -1 +1 @@\n${before.replace(/^/gm, "-")}\n${after.replace(/^/gm, "+")}`;
  return hunkLines(patch).join("\n");
}
