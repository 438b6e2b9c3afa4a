// Records that another device wrote are its word, and they name folders of this one.
import { FloeError } from "../protocol/failure.ts";
import { DEFAULT_AGENT, DEFAULT_PROJECT } from "../protocol/summary.ts";
import type { SessionMeta, TraceRecord } from "../protocol/trace.ts";
import { faultOfRecord } from "./record-shapes.ts";

const NAME = String.raw`[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,79}`;
export const PLAIN_NAME = new RegExp(`^${NAME}$`, "u");
const SCRATCHPAD = new RegExp(`^/${NAME}/agents/${NAME}/scratchpad/(${NAME})$`, "u");

/** Fails with `bad_trace` unless no fold can trip over them, and they lead to no other folder. */
export function checkForeign(sessionId: string, records: unknown[]): TraceRecord[] {
  for (const value of records) {
    const record = value as TraceRecord;
    const fault =
      faultOfRecord(value) ??
      (record.type === "session_meta" ? faultOfPlace(sessionId, record.payload) : undefined);
    if (fault) throw new FloeError("bad_trace", `A record of ${sessionId} was refused. ${fault}`);
  }
  return records as TraceRecord[];
}

function faultOfPlace(sessionId: string, meta: SessionMeta): string | undefined {
  const { session_id, project_id = DEFAULT_PROJECT, agent_id = DEFAULT_AGENT, scratchpad } = meta;
  const names: unknown[] = [session_id, project_id, agent_id];
  const isPlain =
    session_id === sessionId &&
    names.every((name) => typeof name === "string" && PLAIN_NAME.test(name)) &&
    (scratchpad === undefined || SCRATCHPAD.exec(scratchpad)?.[1] === meta.parent_session_id) &&
    (scratchpad === undefined || meta.parent_session_id !== undefined) &&
    meta.frozen_state === undefined;
  return isPlain ? undefined : "It names a folder that is not the session's own.";
}
