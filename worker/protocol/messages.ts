export type StopReason = "completed" | "failed" | "aborted" | "timeout" | "malformed" | "auth";

/** The provider's opaque data, sent back unchanged to the model that made it. */
export type Fidelity = Record<string, unknown>;

interface Message {
  stop_reason: StopReason;
  fidelity?: Fidelity;
}

export interface UserText extends Message {
  type: "text";
  role: "user";
  text: string;
  /** Absent when the person wrote it. */
  sender?: "parent_agent" | "harness" | "server";
}

export interface UserImage extends Message {
  type: "image_url";
  role: "user";
  image_url: string;
  /** The file that the text before it names. */
  path?: string;
  /** What it is removed by. */
  key?: string;
}

export interface AssistantText extends Message {
  type: "text";
  role: "assistant";
  text: string;
}

export interface Thinking extends Message {
  type: "thinking";
  role: "assistant";
  thinking: string;
}

export interface ToolCall extends Message {
  type: "tool_call";
  role: "assistant";
  name: string;
  /** JSON text exactly as the model sent it, so it may be invalid. */
  arguments: string;
  tool_call_id: string;
}

export interface ToolOutput extends Message {
  type: "tool_call_output";
  role: "user";
  tool_call_id: string;
  output: string;
  /** Data URLs. */
  images?: string[];
  /** For people only; the model sees `output`. */
  change?: FileChange;
  exit_code?: number;
  /** The job that the call left running. */
  process_id?: string;
  duration_ms?: number;
}

export interface FileChange {
  path: string;
  kind: "created" | "modified";
  /** Unified hunks (`@@ … @@`), without file headers. */
  diff: string;
  added: number;
  removed: number;
  /** Set when `diff` was too long to keep whole. */
  truncated?: boolean;
}

export interface ToolDefinition {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters?: Record<string, unknown>;
}

export type UserPart = UserText | UserImage;
export type AssistantPart = AssistantText | Thinking | ToolCall;
export type ModelMessage = UserPart | AssistantPart | ToolOutput;

export function userMessage(text: string, sender?: UserText["sender"]): UserText {
  return { type: "text", role: "user", text, stop_reason: "completed", ...(sender && { sender }) };
}

/** A model can call a tool by a name that its own provider would not take back. */
export function acceptableToolName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";
}
