import { onCleanup } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import type { ConflictsTopic, DocumentName } from "../../../worker/protocol/client/conflicts.ts";
import { DEFAULT_AGENT, DEFAULT_PROJECT } from "../../../worker/protocol/summary.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";

/** `type` is unset until the engine has answered. A conflict keeps its identity as others change. */
export function useConflicts(): Partial<ConflictsTopic["event"]> {
  const [overview, setOverview] = createStore<Partial<ConflictsTopic["event"]>>({});
  onCleanup(
    useEngine().client.subscribe({ name: "conflicts" }, (event) =>
      setOverview(reconcile(event, { key: "path" })),
    ),
  );
  return overview;
}

export function titleOf({ name, isSetting }: DocumentName): string {
  if (!isSetting) return name;
  const [kind = "", ...model] = name.split(" ");
  return t.conflicts.settings[kind] ?? t.conflicts.model(model.join("/"));
}

export function ownerOf({ projectId, agentId }: DocumentName): string {
  const project = projectId === DEFAULT_PROJECT ? undefined : projectId;
  return [project, agentId === DEFAULT_AGENT ? t.agents.firstAgent : agentId]
    .filter(Boolean)
    .join(" · ");
}
