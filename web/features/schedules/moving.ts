// Moves a schedule to another device.
import type { Client } from "../../../worker/protocol/client/index.ts";
import type { ScheduleView } from "../../../worker/protocol/client/schedules.ts";
import { project } from "../../client/project.ts";
import { toastFailure } from "../../ui/toast.ts";
import { equipRunner } from "../handover/open.ts";
import { completed } from "./wording.ts";

/** Gives the runner the schedule's model and its approval, and resolves to the runner's id. */
export function approveOnRunner(
  { agentId, name, fields: { provider, model_id } }: ScheduleView,
  member?: string,
): Promise<string | undefined> {
  return equipRunner({
    agent: { projectId: project(), agentId },
    model: provider && model_id ? { provider, model_id } : undefined,
    approves: [{ kind: "schedules", key: `${agentId}/${name}` }],
    member,
  });
}

export async function moveToRunner(client: Client, schedule: ScheduleView): Promise<void> {
  const to = await approveOnRunner(schedule);
  if (to) await moveTo(client, schedule, to);
}

export async function moveTo(
  client: Client,
  { agentId, name }: ScheduleView,
  to: string,
): Promise<void> {
  await toastFailure(client.submit("schedule.move", { agentId, name, to }));
}

/** The person is looking at the schedule, so this also approves it here. */
export async function moveHere(
  client: Client,
  schedule: ScheduleView,
  force = false,
): Promise<void> {
  const { agentId, name, fields } = schedule;
  const saved = client.submit("schedule.save", { agentId, name, fields: completed(fields) });
  if (await toastFailure(saved))
    await toastFailure(client.submit("schedule.move", { agentId, name, force }));
}
