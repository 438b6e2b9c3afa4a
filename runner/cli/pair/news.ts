import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { Attendance, Device } from "../../pair/devices.ts";
import type { WorkEvent } from "../../pair/spaces/news.ts";
import { oneLine } from "../printable.ts";

export function describeAttendance(
  { name, rights }: Device,
  event: Parameters<Attendance>[1],
): string {
  if (event === "introduced")
    return `"${name}" was let in by a paired device: ${rights.join(", ")}.`;
  return `"${name}" ${event === "revoked" ? "was revoked" : event}.`;
}

export function describeWork({ settings, lastOutcome }: SessionSummary, event: WorkEvent): string {
  const what = {
    arrived: "was handed over to this runner",
    began: "is at work",
    waits: "waits for an approval from one of your devices",
    ended: `has ended its task: ${lastOutcome?.replace("_", " ")}`,
    left: "was taken back",
  };
  return oneLine(`"${settings.title || "A conversation"}" ${what[event]}.`);
}
