// A record as a line that can be filtered and searched, whether or not Floe knows its type.
import type { TraceRecord } from "../../protocol/trace.ts";
import type { RecordKind, RecordRow } from "../../protocol/trace-views.ts";

const KINDS = new Map<string, RecordKind>([
  ["session_meta", "setup"],
  ["tool_list_ready", "setup"],
  ["session_update", "setup"],
  ["thinking", "thinking"],
  ["inline_thinking", "thinking"],
  ["tool_call", "call"],
  ["tool_call_output", "result"],
  ["approval_request", "approval"],
  ["approval_decision", "approval"],
  ["request_begin", "request"],
  ["token_usage", "request"],
  ["request_end", "request"],
]);
/** Fields that every record has, or whose bytes mean nothing to a reader. */
const UNREAD = new Set(["type", "role", "stop_reason", "fidelity", "images", "data", "session"]);
/** Fields that hold what was said, and need no name. */
const SAID = new Set(["text", "thinking", "output", "name", "arguments"]);
const MAX_DEPTH = 8;
const EXCERPT = { before: 40, after: 200 };

export function typeOf(record: TraceRecord): string {
  return record.type === "model_msg" || record.type === "event_msg"
    ? record.payload.type
    : record.type;
}

export function kindOf(record: TraceRecord): RecordKind {
  return KINDS.get(typeOf(record)) ?? (record.type === "model_msg" ? record.payload.role : "event");
}

export function hasFailed({ type, payload }: TraceRecord): boolean {
  const isBad = (reason: string): boolean => reason !== "completed" && reason !== "aborted";
  if (type === "model_msg" && payload.type === "tool_call_output") {
    return isBad(payload.stop_reason) || Boolean(payload.exit_code);
  }
  if (type !== "event_msg") return false;
  if (payload.type === "task_end") return payload.outcome === "failed";
  return (
    (payload.type === "request_end" || payload.type === "compaction_end") && isBad(payload.status)
  );
}

function textOf(record: TraceRecord): string {
  const [said, named]: [string[], string[]] = [[], []];
  function gather(value: unknown, key: string, depth: number): void {
    if (value === undefined || value === null || UNREAD.has(key) || depth > MAX_DEPTH) return;
    if (typeof value === "object") {
      for (const [inner, item] of Object.entries(value)) gather(item, inner, depth + 1);
    } else if (typeof value === "string") {
      if (key === "image_url" && value.startsWith("data:")) return;
      if (key === "arguments") said.push(unescaped(value));
      else if (SAID.has(key)) said.push(value);
      else named.push(`${key}: ${value}`);
    } else {
      named.push(`${key}: ${JSON.stringify(value)}`);
    }
  }
  gather(record.payload, "", 0);
  return [...said, ...named].join(" · ");
}

/** Arguments are JSON text, in which `print("é")` may be spelled `print(\"\u00e9\")`. */
function unescaped(json: string): string {
  return json.replace(/\\(?:["\\/nrt]|u[\da-fA-F]{4})/g, (code) => String(JSON.parse(`"${code}"`)));
}

/** What a search asks for, in lower case. */
export function termsOf(search: string): string[] {
  const found = foldCase(search).matchAll(/"([^"]+)"|\S+/g);
  return [...found].map(([word, phrase]) => phrase ?? word);
}

/** Lower case of the same length, so that a place in it is a place in the original. */
function foldCase(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");
}

/** All of a record that a search looks at. */
export function searchedText(record: TraceRecord): string {
  return foldCase(`${textOf(record)}\n${typeOf(record)}`);
}

export function excerptOf(record: TraceRecord, terms: string[]): RecordRow["excerpt"] {
  const text = textOf(record);
  const folded = terms.length > 0 ? foldCase(text) : "";
  const term = terms.find((one) => folded.includes(one)) ?? "";
  const at = folded.indexOf(term);
  const [start, end] = [Math.max(0, at - EXCERPT.before), at + term.length];
  const line = (from: number, to: number): string =>
    text
      .slice(from, to)
      .replace(/\p{Surrogate}/gu, "")
      .replace(/\s+/g, " ");
  return [(start > 0 ? "…" : "") + line(start, at), line(at, end), line(end, end + EXCERPT.after)];
}
