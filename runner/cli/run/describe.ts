import type { ToolCall } from "../../../worker/protocol/messages.ts";
import type { Style } from "../print.ts";

/** The argument that says most about a call, whichever tool it is for. */
const SUBJECTS = ["cmd", "file_path", "url", "query", "source", "prompt"];

export function describeCall(call: Pick<ToolCall, "arguments">): {
  subject: string;
  otherArguments: string;
} {
  const fields = parseFields(call.arguments);
  if (!fields) return { subject: call.arguments, otherArguments: "" };
  const key = SUBJECTS.find((name) => typeof fields[name] === "string");
  // The model's own words on a command are no evidence of what it does.
  const others = Object.entries(fields).filter(
    ([name]) => name !== key && !(name === "description" && key === "cmd"),
  );
  const otherArguments = others.length > 0 ? JSON.stringify(Object.fromEntries(others)) : "";
  return { subject: key ? String(fields[key]) : "", otherArguments };
}

/** The end of its id is how the model names a subagent too. */
export function subagentLabel(sessionId: string): string {
  return `↳ ${sessionId.slice(-8)}`;
}

function parseFields(json: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === "object" && value !== null ? { ...value } : undefined;
  } catch {
    return undefined;
  }
}

/** `colour` suits the stream that the lines go to. */
export function diffLines(diff: string, colour: (line: string, style: Style) => string): string[] {
  if (diff === "") return [];
  return diff
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => colour(line, line[0] === "+" ? "green" : line[0] === "-" ? "red" : "dim"));
}
