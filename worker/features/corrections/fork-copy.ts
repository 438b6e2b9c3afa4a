// A fork of a session that runs on another device, which may have gone away at any moment.
import type { FeatureHost } from "../../feature.ts";
import { attempt } from "../../protocol/failure.ts";
import type { ModelRef } from "../../protocol/model.ts";
import { runnerIdOf } from "../../protocol/runner-runtime.ts";
import { OFFLINE } from "../../protocol/runtime-offers.ts";
import type { SessionSummary } from "../../protocol/summary.ts";
import { eventOf, type Numbered } from "./history.ts";

/** All but the reply or the compaction that an open task had come to. */
export function beforeOpenStep(standing: Numbered[]): Numbered[] {
  const last = standing.findLastIndex((numbered) => {
    const event = eventOf(numbered);
    if (event?.type === "request_begin") return !event.aside;
    return ["task_begin", "task_end", "compaction_begin"].includes(event?.type ?? "");
  });
  const step = standing[last];
  return step && !eventOf(step)?.type.startsWith("task_") ? standing.slice(0, last) : standing;
}

/** Its model and its runtime, or the usual ones where this device lacks them. */
export async function meansHere(
  { models, routing }: FeatureHost,
  { settings, projectId, runtime }: SessionSummary,
): Promise<{ model?: ModelRef; runtime: string }> {
  const opened = await attempt(() => models.open(settings.model, projectId));
  const isMissing = !opened.ok && opened.error.code === "model_missing";
  const runner = runnerIdOf(runtime);
  const paired: string[] = [];
  if (runner !== undefined) {
    const note = ({ runners }: { runners: { id: string }[] }): void =>
      void paired.push(...runners.map(({ id }) => id));
    routing.local.subscribe({ name: "devices" }, note)();
  }
  return {
    model: isMissing ? await models.defaultRef(projectId) : undefined,
    runtime: runner === undefined || paired.includes(runner) ? runtime : OFFLINE,
  };
}
