// The bodies and events of the HTTP API, as "floe/api" exports them.
export type { OmniMessage } from "../../sdk/messages.ts";
export type * from "./schemas/account.ts";
export type * from "./schemas/agent-state.ts";
export type { ServerEvent } from "./schemas/events.ts";
export type * from "./schemas/files.ts";
export type * from "./schemas/models.ts";
export type * from "./schemas/projects.ts";
export type * from "./schemas/sessions.ts";
export type * from "./schemas/usage.ts";
