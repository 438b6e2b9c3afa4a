import type { FileChange, ToolCall, ToolDefinition, ToolOutput } from "../protocol/messages.ts";

export type ToolResult = Pick<
  ToolOutput,
  "output" | "stop_reason" | "images" | "change" | "exit_code" | "process_id"
>;

/** A call whose tool exists and whose arguments are valid. */
export interface ReadyCall {
  kind: "ready";
  permission: "r" | "rw";
  /** It only looks, and streams nothing, so it need not wait for its call to be stored. */
  isGlance?: boolean;
  /** Its arguments, as the tool gets them. */
  input: Record<string, unknown>;
  /** The absolute path of the one file that it works on, if there is one. */
  file?: string;
  /** The shell line that it runs, if there is one. */
  command?: { line: string; cwd: string };
  /** What it would do to that file, for the person who approves it. It never rejects. */
  preview(): Promise<FileChange | undefined>;
  /** It never rejects, and returns promptly, as `aborted`, once `signal` aborts. */
  run(signal: AbortSignal, onOutput: (text: string) => void): Promise<ToolResult>;
  /** As `run`, for a call that a dead engine began: it follows that work and starts none. */
  rejoin?: ReadyCall["run"];
}

/** All that the loop knows of tools. */
export interface Toolbox {
  definitions: ToolDefinition[];
  /** Those of them that are also added to a segment which began without them. */
  late: ToolDefinition[];
  /** A call that the output limit cut off arrives with the `stop_reason` `malformed`. */
  prepare(call: ToolCall): ReadyCall | { kind: "invalid"; result: ToolResult };
}
