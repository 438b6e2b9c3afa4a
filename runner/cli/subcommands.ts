import type { Command } from "commander";

export interface Subcommand {
  name: string;
  summary: string;
  /** Only the one that is asked for is loaded. `define` adds its arguments, options and action. */
  load(): Promise<{ define(command: Command): void }>;
}

/** In the order of `floe --help`. */
export const SUBCOMMANDS: Subcommand[] = [
  {
    name: "run",
    summary: "give an agent one task in this folder",
    load: () => import("./run/index.ts"),
  },
  {
    name: "chat",
    summary: "talk with an agent in this folder",
    load: () => import("./chat/index.ts"),
  },
  {
    name: "sessions",
    summary: "list the sessions, newest first",
    load: () => import("./sessions.ts"),
  },
  {
    name: "export",
    summary: "write sessions to a file, without their secrets",
    load: () => import("./export.ts"),
  },
  {
    name: "import",
    summary: "take in bundles, traces, snapshots or a data root",
    load: () => import("./import.ts"),
  },
  {
    name: "config",
    summary: "set up models, secrets, MCP servers, hooks and tools",
    load: () => import("./config/index.ts"),
  },
  {
    name: "agents",
    summary: "list, create, copy and export agents",
    load: () => import("./agents.ts"),
  },
  {
    name: "knowledge",
    summary: "give an agent documents to search",
    load: () => import("./knowledge.ts"),
  },
  {
    name: "skills",
    summary: "list, install and uninstall skills",
    load: () => import("./skills.ts"),
  },
  {
    name: "bench",
    summary: "run benchmarks and compare their scores",
    load: () => import("./bench/index.ts"),
  },
  { name: "server", summary: "serve the engine's HTTP API", load: () => import("./server.ts") },
  { name: "web", summary: "serve the app, with a relay", load: () => import("./web.ts") },
  {
    name: "pair",
    summary: "give the app this machine's shell",
    load: () => import("./pair/index.ts"),
  },
  {
    name: "devices",
    summary: "list, rename and revoke paired devices",
    load: () => import("./devices.ts"),
  },
  { name: "relay", summary: "run a relay alone", load: () => import("./relay.ts") },
];
