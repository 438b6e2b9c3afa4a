import { z } from "zod";
import { version } from "../../../../package.json";
import { describeApi } from "../openapi.ts";
import { type Route, route } from "../route.ts";
import { versionResponse } from "../schemas/account.ts";
import { accountRoutes } from "./account.ts";
import { agentConfigRoutes } from "./agent-config.ts";
import { agentRoutes } from "./agents.ts";
import { benchmarkRoutes } from "./benchmarks.ts";
import { fileRoutes } from "./files.ts";
import { memoryRoutes } from "./memory.ts";
import { messageRoutes } from "./messages.ts";
import { modelRoutes } from "./models.ts";
import { previewRoutes } from "./previews.ts";
import { projectRoutes } from "./projects.ts";
import { scheduleRoutes } from "./schedules.ts";
import { sessionRoutes } from "./sessions.ts";
import { skillRoutes } from "./skills.ts";
import { taskRoutes } from "./tasks.ts";
import { traceRoutes } from "./traces.ts";
import { usageRoutes } from "./usage.ts";
import { vaultRoutes } from "./vault.ts";

/** The build sets it. */
declare const FLOE_BUILD_DATE: string | undefined;

let description: Record<string, unknown> | undefined;

const serverRoutes = [
  route("getVersion", "GET /api/version", {
    summary: "The running version",
    isOpen: true,
    reply: versionResponse,
    handle: () => ({
      version,
      buildDate: typeof FLOE_BUILD_DATE === "string" ? FLOE_BUILD_DATE : null,
    }),
  }),
  route("getOpenApi", "GET /api/openapi.json", {
    summary: "This description",
    isOpen: true,
    reply: z.looseObject({}),
    handle: () => (description ??= describeApi(GROUPS)),
  }),
];

const GROUPS: Record<string, Route[]> = {
  Server: serverRoutes,
  Account: accountRoutes,
  Projects: projectRoutes,
  Models: modelRoutes,
  Agents: [...agentRoutes, ...agentConfigRoutes, ...vaultRoutes],
  Skills: skillRoutes,
  Memory: memoryRoutes,
  Schedules: scheduleRoutes,
  Benchmarks: benchmarkRoutes,
  Sessions: sessionRoutes,
  Tasks: taskRoutes,
  Messages: messageRoutes,
  Files: [...fileRoutes, ...previewRoutes],
  Traces: traceRoutes,
  Usage: usageRoutes,
};

export const ROUTES = Object.values(GROUPS).flat();
