import type { TraceFile } from "../../../../worker/protocol/client/traces.ts";
import type { TraceRecord } from "../../../../worker/protocol/trace.ts";
import type { Engine } from "../engine.ts";
import { notFound } from "../errors.ts";
import { AGENT, route, SESSION } from "../route.ts";
import {
  agentTraces,
  paging,
  sessionTraces,
  traceEvents,
  type TraceEventsResponse,
  type TraceFileInfo,
} from "../schemas/files.ts";
import { isoTime } from "../session-info.ts";
import { sendFile } from "../untrusted.ts";

const PAGE_RECORDS = 200;

interface Segment {
  sessionId: string;
  index: string;
}

function describe({ number, day, size, modifiedAt }: TraceFile): TraceFileInfo {
  return { index: number, date: day, sizeBytes: size, mtime: isoTime(modifiedAt) };
}

function filesOf(engine: Engine, sessionId: string): Promise<TraceFile[]> {
  return engine.query("trace.files", { agent: engine.session(sessionId), sessionId });
}

/** Each file begins with a `session_meta`. */
async function readSegment(
  engine: Engine,
  { sessionId, index }: Segment,
): Promise<{ path: string; records: TraceRecord[] }> {
  const files = await filesOf(engine, sessionId);
  const nth = files.findIndex(({ number }) => number === Number(index));
  const file = files[nth];
  if (!file) throw notFound("trace", index);
  const all = await engine.query("session.records", { sessionId });
  const starts = all.flatMap(({ type }, at) => (type === "session_meta" ? [at] : []));
  return { path: file.path, records: all.slice(starts[nth] ?? all.length, starts[nth + 1]) };
}

async function readPage(call: {
  engine: Engine;
  params: Segment;
  query: { offset: number; limit?: number };
}): Promise<TraceEventsResponse> {
  const { offset, limit = PAGE_RECORDS } = call.query;
  const { records } = await readSegment(call.engine, call.params);
  return { events: records.slice(offset, offset + limit), offset, limit, total: records.length };
}

const page = { summary: "Read a trace file", query: paging, reply: traceEvents, handle: readPage };

export const traceRoutes = [
  route("listSessionTraces", `GET ${SESSION}/traces`, {
    summary: "List a session's trace files",
    reply: sessionTraces,
    handle: async ({ engine, params }) => ({
      files: (await filesOf(engine, params.sessionId)).map(describe),
    }),
  }),

  route("readSessionTrace", `GET ${SESSION}/traces/:index`, page),

  route("listAgentTraces", `GET ${AGENT}/traces`, {
    summary: "List the agent's trace files by day and session, the newest first",
    reply: agentTraces,
    async handle({ engine, params: agent }) {
      const days = new Map<string, Map<string, TraceFileInfo[]>>();
      for (const file of await engine.query("trace.files", { agent })) {
        const sessions = days.get(file.day) ?? new Map<string, TraceFileInfo[]>();
        sessions.set(file.sessionId, [...(sessions.get(file.sessionId) ?? []), describe(file)]);
        days.set(file.day, sessions);
      }
      const newestFirst = <Value>(map: Map<string, Value>): [string, Value][] =>
        [...map].sort(([a], [b]) => b.localeCompare(a));
      return {
        dates: newestFirst(days).map(([date, sessions]) => ({
          date,
          sessions: newestFirst(sessions).map(([sessionId, files]) => ({ sessionId, files })),
        })),
      };
    },
  }),

  route("readAgentTrace", `GET ${AGENT}/traces/:sessionId/:index`, page),

  route("downloadTrace", `GET ${AGENT}/traces/:sessionId/:index/download`, {
    summary: "Download a trace file, unredacted",
    reply: "application/x-ndjson",
    async handle({ engine, params, http }) {
      const { path, records } = await readSegment(engine, params);
      const bytes = Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
      return sendFile(http, { path, bytes, type: "application/x-ndjson" }, "download");
    },
  }),
];
