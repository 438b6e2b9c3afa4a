import type { RouteDefinition } from "@solidjs/router";
import { lazy } from "solid-js";
import { Home } from "./Home.tsx";

export const routes: RouteDefinition[] = [
  { path: "/", component: Home },
  { path: "/agents", component: lazy(() => import("../features/agents/AgentsPage.tsx")) },
  { path: "/agents/:id/:tab?", component: lazy(() => import("../features/agents/AgentPage.tsx")) },
  { path: "/models", component: lazy(() => import("../features/models/ModelsPage.tsx")) },
  {
    path: ["/models/new", "/models/edit"],
    component: lazy(() => import("../features/models/ModelFormPage.tsx")),
  },
  {
    path: "/models/on-device",
    component: lazy(() => import("../features/models/on-device/OnDevicePage.tsx")),
  },
  {
    path: "/models/signed-in",
    component: lazy(() => import("../features/models/SignedInPage.tsx")),
  },
  { path: "/chat/:id", component: lazy(() => import("../features/chat/ChatPage.tsx")) },
  { path: "/replay/:id", component: lazy(() => import("../features/bundles/ReplayPage.tsx")) },
  {
    path: "/workspaces",
    component: lazy(() => import("../features/workspaces/WorkspacesPage.tsx")),
  },
  { path: "/schedules", component: lazy(() => import("../features/schedules/SchedulesPage.tsx")) },
  {
    path: "/benchmarks",
    component: lazy(() => import("../features/benchmarks/BenchmarksPage.tsx")),
  },
  {
    path: "/benchmarks/:agentId/:benchmarkId/:tab?",
    component: lazy(() => import("../features/benchmarks/BenchmarkPage.tsx")),
  },
  { path: "/traces", component: lazy(() => import("../features/traces/TracesPage.tsx")) },
  { path: "/traces/:id", component: lazy(() => import("../features/traces/TracePage.tsx")) },
  {
    path: "/traces/:id/compare/:other?",
    component: lazy(() => import("../features/traces/ComparePage.tsx")),
  },
  { path: "/usage", component: lazy(() => import("../features/usage/UsagePage.tsx")) },
  { path: "/skills", component: lazy(() => import("../features/skills/SkillsPage.tsx")) },
  { path: "/devices", component: lazy(() => import("../features/devices/DevicesPage.tsx")) },
  { path: "/conflicts", component: lazy(() => import("../features/conflicts/ConflictsPage.tsx")) },
  { path: "/mcp/callback", component: lazy(() => import("../features/mcp/CallbackPage.tsx")) },
  { path: "/pair", component: lazy(() => import("../features/devices/PairPage.tsx")) },
  { path: "/import", component: lazy(() => import("../features/import/ImportPage.tsx")) },
  { path: "/settings", component: lazy(() => import("../features/settings/SettingsPage.tsx")) },
  { path: "*", component: lazy(() => import("./NotFound.tsx")) },
];
