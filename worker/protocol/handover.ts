// A move to another device that the person has asked for, and that waits for a gap between turns.
import type { Failure } from "./failure.ts";
import type { ApprovalMode } from "./settings.ts";

export interface HandoverBegin {
  type: "handover_begin";
  /** A member of the space. */
  device: string;
  /** It takes effect as the session leaves. */
  approval_mode?: ApprovalMode;
}

/** The session stays where it is. Without an error, the person called the move off. */
export interface HandoverCancelled {
  type: "handover_cancelled";
  error?: Failure;
}

export interface Handover extends Omit<HandoverBegin, "type"> {
  /** Why it did not come about. That is shown until the next task, or another try. */
  error?: Failure;
}

export function foldHandover(
  handover: Handover | undefined,
  event: HandoverBegin | HandoverCancelled,
): Handover | undefined {
  if (event.type === "handover_cancelled") {
    return handover && event.error && { ...handover, error: event.error };
  }
  return { device: event.device, approval_mode: event.approval_mode };
}
