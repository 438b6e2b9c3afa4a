import { Temporal } from "temporal-polyfill";
import type { AgentRef } from "../../../../worker/protocol/agent-ref.ts";
import type { SchedulesTopic, ScheduleView } from "../../../../worker/protocol/client/schedules.ts";
import type { Engine } from "../engine.ts";
import { notFound, Refusal } from "../errors.ts";
import { AGENT, route } from "../route.ts";
import {
  scheduleCreate,
  type ScheduleItem,
  scheduleItem,
  schedulesResponse,
  scheduleUpdate,
  type ScheduleUpsertRequest,
} from "../schemas/agent-state.ts";
import { isoTime } from "../session-info.ts";
import { modelIn } from "./models.ts";

const STATUSES = {
  active: "active",
  paused: "disabled",
  unapproved: "unapproved",
  finished: "done",
} as const;

type Named = AgentRef & { name: string };

async function viewsOf(engine: Engine, { projectId, agentId }: AgentRef): Promise<ScheduleView[]> {
  let unsubscribe = (): void => {};
  const { schedules, problem } = await new Promise<SchedulesTopic["event"]>((resolve) => {
    unsubscribe = engine.client.subscribe({ name: "schedules", projectId }, resolve);
  });
  unsubscribe();
  if (problem) throw new Refusal(500, "schedules_unreadable", problem);
  return schedules.filter((one) => one.agentId === agentId);
}

async function viewOf(engine: Engine, named: Named): Promise<ScheduleView> {
  const view = (await viewsOf(engine, named)).find(({ name }) => name === named.name);
  if (!view) throw notFound("schedule", named.name);
  return view;
}

function describe({ name, status, fields, problem = "", next, last }: ScheduleView): ScheduleItem {
  if (status === "broken") throw new Refusal(409, "schedule_invalid", problem);
  const { prompt = "", enabled = false, start_at = "", timezone = "UTC", end_at } = fields;
  const instant = (wall: string): string =>
    isoTime(Temporal.PlainDateTime.from(wall).toZonedDateTime(timezone).epochMilliseconds);
  return {
    ...{ name, prompt, enabled, timezone, period: fields.period, workspace: fields.workspace },
    ...{ sessionId: fields.session_id, provider: fields.provider, modelId: fields.model_id },
    startAt: instant(start_at),
    endAt: end_at && instant(end_at),
    status: STATUSES[status],
    nextFireAt: next === undefined ? undefined : isoTime(next),
    lastFiredAt: last && isoTime(last.at),
  };
}

async function save(
  engine: Engine,
  named: Named,
  { startAt, endAt, sessionId, modelId, timezone = "UTC", ...same }: ScheduleUpsertRequest,
  isNew: boolean,
): Promise<ScheduleItem> {
  const model = await modelIn(engine, named, { provider: same.provider, modelId });
  const renamed = { start_at: startAt, end_at: endAt, session_id: sessionId };
  const fields = { ...same, ...renamed, ...model, timezone };
  await engine.submit("schedule.save", { ...named, fields, isNew });
  return describe(await viewOf(engine, named));
}

export const scheduleRoutes = [
  route("listSchedules", `GET ${AGENT}/schedules`, {
    summary: "List the agent's schedules",
    reply: schedulesResponse,
    async handle({ engine, params }) {
      const all = await viewsOf(engine, params);
      return {
        schedules: all.filter(({ status }) => status !== "broken").map(describe),
        invalidFiles: all
          .filter(({ status }) => status === "broken")
          .map(({ name, problem = "" }) => ({ name, error: problem })),
      };
    },
  }),

  route("createSchedule", `POST ${AGENT}/schedules`, {
    summary: "Create a schedule",
    body: scheduleCreate,
    status: 201,
    reply: scheduleItem,
    async handle({ engine, params, body: { name, ...fields } }) {
      if ((await viewsOf(engine, params)).some((one) => one.name === name)) {
        throw new Refusal(409, "schedule_exists", "Another schedule has this name.");
      }
      return save(engine, { ...params, name }, fields, true);
    },
  }),

  route("getSchedule", `GET ${AGENT}/schedules/:name`, {
    summary: "Read a schedule",
    reply: scheduleItem,
    handle: async ({ engine, params }) => describe(await viewOf(engine, params)),
  }),

  route("replaceSchedule", `PUT ${AGENT}/schedules/:name`, {
    summary: "Replace a schedule, which also approves it",
    body: scheduleUpdate,
    reply: scheduleItem,
    async handle({ engine, params, body }) {
      await viewOf(engine, params);
      return save(engine, params, body, false);
    },
  }),

  route("deleteSchedule", `DELETE ${AGENT}/schedules/:name`, {
    summary: "Delete a schedule",
    async handle({ engine, params }) {
      await viewOf(engine, params);
      await engine.submit("schedule.delete", params);
    },
  }),
];
