// The SDK: the package's main export.
export type {
  Command,
  Files,
  Ground,
  Model,
  ModelDelta,
  ModelReply,
  ModelRequest,
  Process,
  Runtime,
  Turn,
} from "../worker/index.ts";
export type { TaskEnd, TraceEvent } from "../worker/protocol/events.ts";
export { FloeError } from "../worker/protocol/failure.ts";
export type {
  FileChange,
  ModelMessage,
  ToolCall as ToolCallPayload,
  ToolDefinition,
  ToolOutput as ToolCallOutputPayload,
} from "../worker/protocol/messages.ts";
export type {
  ApprovalMode,
  ThinkingLevel as ThinkingLevelName,
} from "../worker/protocol/settings.ts";
export type { SessionSummary } from "../worker/protocol/summary.ts";
export type { SessionMeta as SessionMetaPayload } from "../worker/protocol/trace.ts";
export type { Launch } from "./node/processes/spawn.ts";
export { createLocalRuntime } from "./node/runtime.ts";
export { type Agent, type AgentOptions, createAgent, type SessionOptions } from "./sdk/agent.ts";
export {
  type CustomTool,
  defineTool,
  type ToolDefinitionConfig,
  type ToolExecutionContext,
} from "./sdk/custom-tool.ts";
export {
  Environment,
  type EnvironmentConfig,
  type ToolConfig,
  type ToolExecutionRequest,
} from "./sdk/environment.ts";
export {
  isCompleteModelMessage,
  isEventMessage,
  isModelMessage,
  isPartialModelMessage,
  isSessionMeta,
  type OmniMessage,
  userText,
} from "./sdk/messages.ts";
export { type Goal, userImage } from "./sdk/prompt.ts";
export type { Approval, ApproveFn, CompactOptions, RunOptions, Session } from "./sdk/session.ts";
