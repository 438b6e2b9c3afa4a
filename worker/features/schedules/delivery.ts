// Hands a schedule's prompt to a session.
import type { FeatureHost, LiveSession } from "../../feature.ts";
import type { ScheduleAddress, ScheduleFields } from "../../protocol/client/schedules.ts";
import { FloeError } from "../../protocol/failure.ts";
import { formatMarker } from "../../protocol/markers.ts";
import { userMessage } from "../../protocol/messages.ts";
import { parentOf, resolvePath } from "../../protocol/paths.ts";
import { agentDirectory, projectDirectory } from "../../state/layout.ts";
import { keyOf } from "./folder.ts";

const PREFIX = "schedule:";
const NOTE = "This is a scheduled run. The user may be away, so do not wait for an answer.";

type Placed = ScheduleAddress & { projectId: string };

export interface Run extends Placed {
  fields: ScheduleFields;
  slot: number;
}

export function isScheduled({ journal }: LiveSession): boolean {
  return journal.summary.lastCommandId?.startsWith(PREFIX) ?? false;
}

/** Whether an earlier run still works, or waits behind another task. */
export function isUnderWay({ sessions }: FeatureHost, address: Placed): boolean {
  return sessions.all.some(({ journal }) => {
    const { task, lastCommandId = "", queue = [] } = journal.summary;
    const ids = [lastCommandId, ...queue.map(({ id }) => id)];
    return task !== undefined && ids.some((id) => id.startsWith(prefixOf(address)));
  });
}

/** Gives the session's id. Repeating it after a crash starts nothing twice. */
export async function deliver(host: FeatureHost, run: Run): Promise<string> {
  const id = `${prefixOf(run)}${run.slot}`;
  const reached = host.sessions.all
    .map(({ journal }) => journal.summary)
    .find(({ lastCommandId, lastQueuedId }) => [lastCommandId, lastQueuedId].includes(id));
  if (reached) return reached.id;

  const { describeTime } = await import("./format.ts");
  const fields = { schedule: run.name, due: describeTime(run.slot, run.fields.timezone) };
  const text = `${formatMarker("scheduled_task", { fields, body: NOTE })}\n\n${run.fields.prompt}`;
  const session = await sessionFor(host, run);
  const { task, queue = [] } = session.journal.summary;
  // A stop leaves the queue waiting, and this run takes the place of one that is left there.
  const replaced = queue
    .filter((message) => message.id.startsWith(prefixOf(run)))
    .map((message) => ({ type: "message_unqueued", id: message.id, recalled: true }) as const);
  if (task) await session.record({ type: "message_queued", id, text, when: "after_task" });
  else await session.begin(id, [...replaced, userMessage(text)]);
  const { projectId, agentId, name } = run;
  const sessionId = session.journal.summary.id;
  const isQueued = task !== undefined;
  host.announce({ type: "schedule_delivered", projectId, agentId, name, sessionId, isQueued });
  return sessionId;
}

function prefixOf(address: Placed): string {
  return `${PREFIX}${address.projectId}/${keyOf(address)}/`;
}

async function sessionFor(
  host: FeatureHost,
  { projectId, agentId, name, fields }: Run,
): Promise<LiveSession> {
  const { session_id, workspace, provider, model_id } = fields;
  const agent = { projectId, agentId };
  if (session_id) {
    const session = host.sessions.find(session_id);
    const summary = session?.journal.summary;
    const isOwn = summary?.projectId === projectId && summary.agentId === agentId;
    if (session && isOwn && !summary.parentId) return session;
    throw new FloeError("no_session", "Its conversation is gone, or is another agent's.");
  }
  if (workspace && host.rootPath === undefined) {
    // Named workspaces are shared by all projects. Any other folder may hold keys.
    const homes = [projectDirectory(host.agent.projectId), agentDirectory(agent)];
    const isWorkspace =
      workspace === resolvePath("/", workspace) &&
      homes.some((home) => parentOf(workspace) === `${home}/workspaces`);
    if (!isWorkspace || !(await host.files.stat(workspace))) {
      throw new FloeError("no_workspace", `There is no workspace ${workspace} in this browser.`);
    }
  }
  const model = provider && model_id ? { provider, model_id } : undefined;
  const origin = { source: "schedule" } as const;
  return host.sessions.create({ agent, origin, model, workspace, title: name });
}
