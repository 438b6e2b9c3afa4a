import { z } from "zod";
import type { UsageRow } from "../tally.ts";
import type { TraceRecord } from "../trace.ts";
import {
  type ContextBlock,
  type ContextView,
  type PlacedStep,
  RECORD_KINDS,
  type RecordRow,
  type RequestStep,
  type Slice,
  type TraceHit,
  type TraceOverview,
  type TurnView,
} from "../trace-views.ts";
import { ofAgent } from "./agents.ts";
import { session } from "./fields.ts";
import { takes } from "./operation.ts";

const sequence = z.int().min(0);
const slice = session.extend({ from: sequence.default(0), count: sequence.default(100) });
/** Words that must all be in one record, in any case. Quotes hold a phrase together. */
const words = z.string().max(500, "A search holds at most 500 characters.");

/** One segment on a disk. */
export interface TraceFile {
  sessionId: string;
  number: number;
  /** Its folder, as yyyy-mm-dd. */
  day: string;
  path: string;
  size: number;
  modifiedAt: number;
}

export const traceQueries = {
  /** In order, and with their real paths. A browser has none. */
  "trace.files": takes(ofAgent.extend({ sessionId: z.string().optional() })).returns<TraceFile[]>(),
  "trace.overview": takes(session).returns<TraceOverview>(),
  "trace.turns": takes(slice).returns<Slice<TurnView>>(),
  "trace.steps": takes(slice.extend({ turn: z.int().min(1) })).returns<Slice<PlacedStep>>(),
  /** The requests at which the cached prefix broke. */
  "trace.breaks": takes(slice).returns<Slice<RequestStep>>(),
  "trace.records": takes(
    slice.extend({
      kind: z.enum(RECORD_KINDS).optional(),
      text: words.default(""),
      onlyFailed: z.boolean().default(false),
    }),
  ).returns<Slice<RecordRow>>(),
  "trace.record": takes(session.extend({ sequence })).returns<TraceRecord>(),
  /** `sequence` is that of a `request_begin`, here and in `trace.context`. */
  "trace.request": takes(session.extend({ sequence })).returns<ContextView>(),
  /** What the model was sent, in the order in which providers cache it. */
  "trace.context": takes(slice.extend({ sequence })).returns<Slice<ContextBlock>>(),
  /** Looks through the sessions in order, each with its subagents, until `limit` of them have matched. */
  "trace.search": takes(
    z.object({ text: words, sessionIds: z.array(z.string()), limit: z.int().min(1).default(50) }),
  ).returns<TraceHit[]>(),
  /** A project's spending from the time `since` on. */
  "usage.rows": takes(z.object({ projectId: z.string(), since: z.number().default(0) })).returns<
    UsageRow[]
  >(),
};
