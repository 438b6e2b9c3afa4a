import { isUndone, type SessionSummary } from "../../../../worker/protocol/summary.ts";
import type { OmniMessage } from "../../../sdk/messages.ts";
import type { Engine } from "../engine.ts";
import { type Call, type HttpContext, route, SESSION } from "../route.ts";
import { messagesResponse } from "../schemas/sessions.ts";
import type { Channel } from "../stream/channel.ts";

/** Each record once, and a subagent's after the record that first names it. */
async function historyOf(engine: Engine, summary: SessionSummary): Promise<OmniMessage[]> {
  const range = { sessionId: summary.id, to: summary.length };
  const records = await engine.query("session.records", range);
  const waiting = new Set(summary.subagents?.map(({ id }) => id));
  const history: OmniMessage[] = [];
  for (const [sequence, record] of records.entries()) {
    if (record.copy === "kept" || isUndone(summary, sequence)) continue;
    history.push(record);
    if (record.type !== "event_msg" || record.payload.type !== "subagent") continue;
    const child =
      waiting.delete(record.payload.session_id) && engine.find(record.payload.session_id);
    if (!child || child.id === summary.id) continue;
    for (const message of await historyOf(engine, { ...child, subagents: [] })) {
      history.push({ ...message, origin: [child.id] });
    }
  }
  return history;
}

/** Aborts when the response has been sent, or the connection is lost. */
function endOf({ env: { outgoing } }: HttpContext): AbortSignal {
  const ended = new AbortController();
  if (outgoing.closed) ended.abort();
  outgoing.once("close", () => ended.abort());
  return ended.signal;
}

/** It is read only as fast as the connection takes it, and ends with the login. */
function send(
  { http, account, login }: Call<unknown, unknown, unknown>,
  channel: Channel,
  signal: AbortSignal,
): Response {
  const frames = channel.open(http.req.header("Last-Event-ID"), signal);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      // A reader whose trace cannot be read connects again, and is then told why.
      const next = await frames.next().catch(() => undefined);
      if (signal.aborted) return;
      if (next?.value && login && account.isLoggedIn(login.digest)) controller.enqueue(next.value);
      else controller.close();
    },
  });
  return http.body(body, 200, {
    "Content-Type": "text/event-stream",
    "Transfer-Encoding": "chunked",
    "X-Accel-Buffering": "no",
  });
}

export const messageRoutes = [
  route("getMessages", `GET ${SESSION}/messages`, {
    summary: "The history and, during a task, what is streaming",
    reply: messagesResponse,
    async handle({ engine, streams, params: { sessionId }, http }) {
      const stored = engine.session(sessionId);
      if (!stored.task) return { messages: await historyOf(engine, stored) };
      // All three are taken at one moment.
      const { summary, channel, fragments } = await streams.of(sessionId, endOf(http));
      const live = summary.task && { cursor: channel.cursor, fragments };
      return { messages: await historyOf(engine, summary), live };
    },
  }),

  route("streamSession", `GET ${SESSION}/stream`, {
    summary: "Follow a session. Last-Event-ID resumes.",
    reply: "text/event-stream",
    async handle(call) {
      const ended = endOf(call.http);
      return send(call, (await call.streams.of(call.params.sessionId, ended)).channel, ended);
    },
  }),

  route("streamEvents", "GET /api/events", {
    summary: "Follow new sessions and the runs of schedules",
    reply: "text/event-stream",
    handle: (call) => send(call, call.streams.user, endOf(call.http)),
  }),
];
