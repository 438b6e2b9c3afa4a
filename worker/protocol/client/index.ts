import type { Failure, Result } from "../failure.ts";
import type { SessionSummary } from "../summary.ts";
import type { Fragment, TracePage } from "../trace.ts";
import { agentCommands, agentQueries } from "./agents.ts";
import { bundleQueries } from "./bundles.ts";
import { backupCommands, backupQueries, type Preferences } from "./backup.ts";
import { benchmarkCommands, benchmarkQueries, type BenchmarksTopic } from "./benchmarks.ts";
import { deviceCommands, deviceQueries, type DevicesTopic } from "./devices.ts";
import { correctionCommands, correctionQueries } from "./corrections.ts";
import { composerCommands, composerQueries } from "./composer.ts";
import {
  conflictCommands,
  conflictQueries,
  type ConflictsTopic,
  keyCommands,
  type KeysTopic,
} from "./conflicts.ts";
import { controlCommands, controlQueries } from "./control.ts";
import { extensionCommands, extensionQueries } from "./extensions.ts";
import { fileCommands, fileQueries } from "./files.ts";
import { importCommands } from "./imports.ts";
import { knowledgeCommands, knowledgeQueries, type KnowledgeTopic } from "./knowledge.ts";
import { memoryCommands, memoryQueries } from "./memory.ts";
import type { HomesTopic } from "./homes.ts";
import { handoverCommands, handoverQueries } from "./handover.ts";
import { hookCommands, hookQueries } from "./hooks.ts";
import { mcpCommands, mcpQueries } from "./mcp.ts";
import { modelCommands, modelQueries } from "./models.ts";
import type { InputOf, OutputOf } from "./operation.ts";
import { type OptimisationsTopic, optimiseCommands, optimiseQueries } from "./optimise.ts";
import { permissionCommands, permissionQueries } from "./permissions.ts";
import { perProject } from "./place.ts";
import { processCommands, type ProcessesTopic } from "./processes.ts";
import { runtimeCommands, type RuntimesTopic } from "./runtimes.ts";
import { rewindCommands, rewindQueries } from "./rewind.ts";
import {
  scheduleCommands,
  scheduleMoveCommands,
  type ScheduleDelivered,
  type SchedulesTopic,
} from "./schedules.ts";
import { sessionCommands, sessionQueries, titleCommands } from "./sessions.ts";
import { skillCommands, skillQueries } from "./skills.ts";
import { syncCommands, syncQueries, type SyncTopic } from "./sync.ts";
import { terminalCommands, type TerminalTopic } from "./terminal.ts";
import { traceQueries } from "./traces.ts";
import { vaultCommands, vaultQueries } from "./vault.ts";
import { webCommands, webQueries } from "./web.ts";
import { workspaceCommands, workspaceQueries } from "./workspaces.ts";

export const commands = {
  ...sessionCommands,
  ...titleCommands,
  ...controlCommands,
  ...composerCommands,
  ...agentCommands,
  ...extensionCommands,
  ...perProject(modelCommands),
  ...correctionCommands,
  ...rewindCommands,
  ...permissionCommands,
  ...vaultCommands,
  ...mcpCommands,
  ...hookCommands,
  ...skillCommands,
  ...memoryCommands,
  ...knowledgeCommands,
  ...processCommands,
  ...runtimeCommands,
  ...terminalCommands,
  ...workspaceCommands,
  ...fileCommands,
  ...deviceCommands,
  ...syncCommands,
  ...handoverCommands,
  ...conflictCommands,
  ...keyCommands,
  ...scheduleCommands,
  ...scheduleMoveCommands,
  ...benchmarkCommands,
  ...optimiseCommands,
  ...webCommands,
  ...importCommands,
  ...backupCommands,
};
export const queries = {
  ...sessionQueries,
  ...controlQueries,
  ...composerQueries,
  ...agentQueries,
  ...extensionQueries,
  ...perProject(modelQueries),
  ...correctionQueries,
  ...rewindQueries,
  ...permissionQueries,
  ...vaultQueries,
  ...mcpQueries,
  ...hookQueries,
  ...skillQueries,
  ...memoryQueries,
  ...knowledgeQueries,
  ...workspaceQueries,
  ...fileQueries,
  ...deviceQueries,
  ...syncQueries,
  ...conflictQueries,
  ...handoverQueries,
  ...webQueries,
  ...traceQueries,
  ...benchmarkQueries,
  ...optimiseQueries,
  ...bundleQueries,
  ...backupQueries,
};

export type Commands = typeof commands;
export type Queries = typeof queries;

/** Storing failed. The sessions named have records that are only in memory. */
export interface StorageFault extends Failure {
  sessionIds: string[];
}

export type AppEvent =
  /** Sent first, and again by each new engine: it replaces whatever the client holds. */
  | { type: "snapshot"; sessions: SessionSummary[]; storageFault?: StorageFault }
  | { type: "session"; session: SessionSummary }
  | { type: "session_deleted"; sessionId: string }
  | { type: "agents_changed" }
  | { type: "models_changed" }
  | { type: "workspaces_changed" }
  | ScheduleDelivered
  /** A backup has replaced everything, and this engine can no longer write. */
  | { type: "restored"; preferences: Preferences }
  | { type: "storage"; fault?: StorageFault };

export type SessionEvent =
  /** In order and without gaps. They are stored, unless a `StorageFault` left them `unsaved`. */
  | ({ type: "records"; unsaved?: boolean } & TracePage)
  | { type: "fragments"; fragments: Fragment[] };

/** What names each topic, and what it sends. */
interface Topics {
  app: { key: unknown; event: AppEvent };
  benchmarks: BenchmarksTopic;
  conflicts: ConflictsTopic;
  devices: DevicesTopic;
  homes: HomesTopic;
  keys: KeysTopic;
  knowledge: KnowledgeTopic;
  optimisations: OptimisationsTopic;
  processes: ProcessesTopic;
  runtimes: RuntimesTopic;
  schedules: SchedulesTopic;
  sync: SyncTopic;
  terminal: TerminalTopic;
  session: { key: { sessionId: string; from: number }; event: SessionEvent };
}

export type Topic = { [Name in keyof Topics]: { name: Name } & Topics[Name]["key"] }[keyof Topics];
export type EventOf<T extends Topic> = Topics[T["name"]]["event"];

/** The one way to talk to an engine, from a page, another tab or another process. */
export interface Client {
  /** A command sent again under the same id takes effect once. */
  submit<Name extends keyof Commands>(
    name: Name,
    input: InputOf<Commands[Name]>,
    id?: string,
  ): Promise<Result<OutputOf<Commands[Name]>>>;

  query<Name extends keyof Queries>(
    name: Name,
    input: InputOf<Queries[Name]>,
  ): Promise<Result<OutputOf<Queries[Name]>>>;

  /** A session's topic sends its records from sequence number `from` on, then what is streaming. */
  subscribe<T extends Topic>(topic: T, listener: (event: EventOf<T>) => void): () => void;
}
