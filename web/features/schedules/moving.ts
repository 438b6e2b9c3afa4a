// Moves a schedule to another device.
import type { Client } from "../../../worker/protocol/client/index.ts";
import type { ScheduleView } from "../../../worker/protocol/client/schedules.ts";
import { attempt, unwrap } from "../../../worker/protocol/failure.ts";
import { project } from "../../client/project.ts";
import type { Sessions } from "../../client/sessions.ts";
import type { Workspaces } from "../../client/workspaces.ts";
import { toast, toastFailure } from "../../ui/toast.ts";
import { continueOnRunner, equipRunner, type Errand } from "../handover/open.ts";
import { completed } from "./wording.ts";

/** Whether it can be brought to this device, and whether it can be sent to a runner. */
export function movesOf(
  { device, fields: { session_id } }: ScheduleView,
  sessions: Sessions,
): { canCome: boolean; canLeave: boolean } {
  const session = sessions.get(session_id ?? "");
  const canMove = device?.canMove !== false && (!session_id || session !== undefined);
  // Once its conversation is here, it follows by itself.
  const isAway = device?.isSelf === false && (!session || session.elsewhere === true);
  return { canCome: canMove && isAway, canLeave: canMove && device?.kind !== "runner" };
}

/** Gives the runner the schedule's model and its approval, and resolves to the runner's id. */
export function approveOnRunner(
  { agentId, name, fields: { provider, model_id } }: ScheduleView,
  purpose: Pick<Errand, "member" | "schedule">,
): Promise<string | undefined> {
  return equipRunner({
    agent: { projectId: project(), agentId },
    model: provider && model_id ? { provider, model_id } : undefined,
    approves: [{ kind: "schedules", key: `${agentId}/${name}` }],
    ...purpose,
  });
}

export async function moveToRunner(client: Client, schedule: ScheduleView): Promise<void> {
  const to = await approveOnRunner(schedule, { schedule: schedule.name });
  if (to) await moveTo(client, schedule, to);
}

/** Only a conversation takes files along, so a schedule that has a workspace gets one there. */
export async function moveWithFiles(client: Client, schedule: ScheduleView): Promise<void> {
  const { agentId, name } = schedule;
  const { workspace, provider, model_id, ...rest } = completed(schedule.fields);
  const model = provider && model_id ? { provider, model_id } : undefined;
  const bound = await attempt(async () => {
    const session = unwrap(await client.submit("session.create", { agentId, workspace, model }));
    unwrap(await client.submit("session.update", { sessionId: session.id, title: name }));
    const fields = { ...rest, session_id: session.id };
    unwrap(await client.submit("schedule.save", { agentId, name, fields }));
    return session;
  });
  if (bound.ok) continueOnRunner(bound.value);
  else toast(bound.error.message, { tone: "danger" });
}

export async function moveTo(
  client: Client,
  { agentId, name }: ScheduleView,
  to: string,
): Promise<void> {
  await toastFailure(client.submit("schedule.move", { agentId, name, to }));
}

export function isWorkspaceAway({ fields }: ScheduleView, workspaces: Workspaces): boolean {
  return !!fields.workspace && !!workspaces.list() && !workspaces.nameOf(fields.workspace);
}

/** The person is looking at the schedule, so this also approves it here. */
export async function moveHere(
  client: Client,
  schedule: ScheduleView,
  workspaces: Workspaces,
  force: boolean,
): Promise<void> {
  const { agentId, name } = schedule;
  const fields = completed(schedule.fields);
  // Every run would fail for want of a workspace that is not here.
  if (isWorkspaceAway(schedule, workspaces)) fields.workspace = undefined;
  const saved = client.submit("schedule.save", { agentId, name, fields });
  if (await toastFailure(saved))
    await toastFailure(client.submit("schedule.move", { agentId, name, force }));
}
