// Traces in the shape that PenguinHarness writes.
const TOKENS = { cache_read: 0, cache_write: 90, output: 10, total: 100 };
const START = Date.UTC(2026, 0, 2);

export const event = (type: string, more = {}) => ({
  type: "event_msg",
  payload: { type, ...more },
});
export const message = (type: string, role: string, more = {}) => ({
  type: "model_msg",
  payload: { type, role, stop_reason: "completed", ...more },
});
export const said = (text: string) => message("text", "user", { text });
const reply = (...parts: object[]) => [
  event("request_begin"),
  ...parts,
  event("token_usage", { session: TOKENS, request: TOKENS, cost: 5 }),
  event("request_end", { status: "completed" }),
];
export const calling = (tool_call_id: string, cmd: string) => [
  ...reply(
    message("tool_call", "assistant", {
      name: "exec_command",
      arguments: JSON.stringify({ cmd }),
      tool_call_id,
    }),
  ),
  event("approval_decision", { decision: "allow", tool_call_id }),
];

export const exchange = (prompt: string, callId = "c1") => [
  said(prompt),
  ...calling(callId, "ls"),
  message("tool_call_output", "user", { tool_call_id: callId, output: "naïve.txt" }),
  ...reply(message("text", "assistant", { text: "There is one file." })),
];

export function traceFile({
  prompt = "List the files",
  id = `session-2026-01-02-00-00-00-${prompt.length.toString(16).padStart(8, "0")}`,
  meta = {},
  body = exchange(prompt),
  start = START,
}: { prompt?: string; id?: string; meta?: object; body?: object[]; start?: number } = {}) {
  const payload = {
    session_id: id,
    provider: "elsewhere",
    model_id: "gone",
    model_context_window: 100_000,
    system_prompt: "You work on another machine.",
    agent_state: "/home/u/.penguin/data/p/agents/a/agent_state",
    workspace: "/home/u/work",
    ...meta,
  };
  const records = [{ type: "session_meta", payload }, ...body].map((record, index) => ({
    timestamp: new Date(start + index).toISOString(),
    ...record,
  }));
  const text = records.map((record) => `${JSON.stringify(record)}\n`).join("");
  return { id, records, text, path: `${id}_001.jsonl`, bytes: new TextEncoder().encode(text) };
}
