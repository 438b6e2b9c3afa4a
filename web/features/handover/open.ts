import { createSignal } from "solid-js";
import type { AgentRef } from "../../../worker/protocol/agent-ref.ts";
import type { RunnableView } from "../../../worker/protocol/client/handover.ts";
import type { ModelRef } from "../../../worker/protocol/model.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";

export interface Errand {
  agent: AgentRef;
  /** Without one, the project's default. */
  model?: ModelRef;
  /** The conversation that moves. Without one, the runner is only made ready for the agent. */
  sessionId?: string;
  /** The member that it is about, if that is settled. */
  member?: string;
  /** The name of the schedule that moves once the runner is ready. */
  schedule?: string;
  /** Ticked at first. */
  approves?: Pick<RunnableView, "kind" | "key">[];
  /** Is given the runner's id as a member, if it was only made ready. */
  onDone?(member?: string): void;
}

const [errand, setErrand] = createSignal<Errand>();
export { errand };

export function finishErrand(member?: string): void {
  errand()?.onDone?.(member);
  setErrand(undefined);
}

export function continueOnRunner({ id, projectId, agentId, settings }: SessionSummary): void {
  setErrand({ sessionId: id, agent: { projectId, agentId }, model: { ...settings.model } });
}

/** Resolves to the runner's id as a member, or to nothing if the person cancels. */
export function equipRunner(
  wanted: Omit<Errand, "sessionId" | "onDone">,
): Promise<string | undefined> {
  return new Promise((onDone) => setErrand({ ...wanted, onDone }));
}
