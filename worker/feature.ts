// The seam between the engine and its features. The host calls a feature; the loop knows none.
import type { HistoryEntry } from "./loop/context.ts";
import type { Entry, Journal } from "./loop/journal.ts";
import type { Ending } from "./loop/loop.ts";
import type { Judgement, Verdict } from "./loop/task.ts";
import type { ReadyCall, ToolResult } from "./loop/toolbox.ts";
import type {
  Clock,
  Fetch,
  Files,
  Ground,
  LinkPorts,
  Models,
  OpenRuntime,
  Runtime,
  ShrinkImage,
  TraceStore,
  Variables,
} from "./ports.ts";
import type {
  AppEvent,
  Client,
  Commands,
  EventOf,
  Queries,
  Topic,
} from "./protocol/client/index.ts";
import type { Handlers } from "./protocol/client/operation.ts";
import type { ScheduleDevice } from "./protocol/client/schedules.ts";
import type { SessionSettings } from "./protocol/events.ts";
import type { HomeSettled, Labels } from "./protocol/home.ts";
import type { ToolCall } from "./protocol/messages.ts";
import type { RunnerInput, RunnerMethod, RunnerOutput } from "./protocol/runner.ts";
import type { RuntimeOffers } from "./protocol/runtime-offers.ts";
import type { WholeStore } from "./protocol/stored-data.ts";
import type { SessionSummary } from "./protocol/summary.ts";
import type { SessionMeta, TracePage } from "./protocol/trace.ts";
import type { SendWeb } from "./protocol/web.ts";
import type { AgentConfig } from "./state/agent.ts";
import type { AgentRef } from "./state/layout.ts";
import type { Runnable } from "./state/trust.ts";
import type { Tool } from "./tools/index.ts";

export interface LiveSession {
  readonly journal: Journal;
  readonly runtime: Runtime;
  /** False for a copy whose home is another device. Its journal and runtime refuse all change. */
  readonly isHere: boolean;
  /** Aborts when the session is being deleted; nothing may be appended after that. */
  readonly closing: AbortSignal;
  /** Whether a task runs and has not been told to stop. */
  readonly isWorking: boolean;
  /** Resolves once the running task, if there is one, has ended. */
  readonly idle: Promise<void>;
  stop(): Promise<void>;
  /** Decides on a call in the place of the person, unless they already have. */
  answer(callId: string, verdict: Verdict): void;
  /** Appends and stores. */
  record(...entries: Entry[]): Promise<void>;
  /** Fails with `busy` while a task is open, and also for a copy or a deleted session. */
  requireIdle(): void;
  /** Comes before any command. A session that was once confined fails with `confined` if it is not now. */
  keepConfinement(): void;
  /** Starts a task, once for each `commandId`. Fails with `busy` while one is open. */
  begin(commandId: string, entries: Entry[]): Promise<void>;
  /** Ends as interrupted a task that the last engine left open, so that another can begin. */
  closeAbandoned(): Promise<void>;
}

/** How sessions come to this device and leave it. */
export interface Homes {
  /** Sessions whose home is `device` are this data root's to write, from now on. */
  identify(device: string): Promise<void>;
  /**
   * Adds its home's records to a copy, and gives the number that are then stored. It passes over
   * known records, a page after a gap, and a session that is unknown or this device's own.
   */
  receive(id: string, page: TracePage): Promise<number>;
  /**
   * As `receive`, for records whose author is proven. It makes a session that is missing. Only
   * with `isOwn` may they leave the session this device's to write.
   */
  restore(id: string, page: TracePage, isOwn: boolean): Promise<void>;
  /** Lists a session with labels that its trace does not have yet. */
  showWished(id: string, labels: Labels | undefined): void;
  /**
   * Waits for a gap between turns, and there leaves the task open and names the next home. Once
   * that is appended nothing takes it back. Until then `signal` does, and the task goes on.
   * So it does if `check`, which runs in that gap, throws.
   */
  giveAway(
    id: string,
    device: string,
    signal: AbortSignal,
    check?: () => Promise<void>,
  ): Promise<void>;
  /** For a session that was given to this device: its task, goal and queue go on here. */
  takeUp(id: string, settled: HomeSettled, notes?: Entry[]): Promise<void>;
}

/** A runner that this device has paired with. A call fails soon if it is away. */
export interface PairedRunner {
  readonly record: { id: string; key: string; relay: string };
  call<Name extends RunnerMethod>(
    method: Name,
    input: RunnerInput<Name>,
  ): Promise<RunnerOutput<Name>>;
}

/** What is left out takes its default. */
export interface NewSession extends Partial<SessionSettings> {
  agent?: AgentRef;
  origin?: Pick<SessionMeta, "source" | "parent_session_id" | "scratchpad" | "frozen_state">;
  workspace?: string;
  runtime?: string;
}

/** Lets a feature answer operations and topics in the engine's place. Not for use while it is made. */
export interface Routing {
  /** The engine's own answers. */
  readonly local: Client;
  /** What the engine's clients talk to. */
  readonly client: Client;
  /** Sends clients through `detour`, or through none. Topics that are open begin again there. */
  divert(detour: Client | undefined): void;
}

/** What a feature is made with. */
export interface FeatureHost {
  /** The agent that new sessions belong to. */
  agent: AgentRef;
  /** The data root. */
  files: Files;
  /** Where the data root is, if it is a real folder. */
  rootPath?: string;
  /** For traces that no live session writes. */
  store: TraceStore;
  /** Only a browser has it. A data root on a disk is backed up as any folder is. */
  wholeStore?: WholeStore;
  models: Models;
  clock: Clock;
  fetch: Fetch;
  /** Set on a machine that has an environment. */
  variables?: Variables;
  /** Set where the engine is not bound by CORS. */
  sendWeb?: SendWeb;
  webThrough: NonNullable<Feature["webThrough"]>;
  shrinkImage: ShrinkImage;
  openRuntime: OpenRuntime;
  link?: LinkPorts;
  runtimeOffers?: RuntimeOffers;
  sessions: {
    readonly all: LiveSession[];
    readonly homes: Homes;
    /** Fails with `no_session`. */
    get(id: string): LiveSession;
    find(id: string): LiveSession | undefined;
    /** Its opening records are stored by whatever it writes next. */
    create(choices: NewSession): Promise<LiveSession>;
    /** Lists a session that was put straight into the store. */
    adopt(summary: SessionSummary): void;
    remove(id: string): Promise<void>;
  };
  /** Where other processes share the data root. Fails with `busy`. */
  takeLock?: (name: string) => Promise<{ release(): void }>;
  /** Every session of the data root, where other processes share it. */
  otherSessions?: () => Promise<SessionSummary[]>;
  /**
   * Makes a session with another's agent and model, by default in a temporary workspace. It is
   * listed once something is recorded, which must begin with `meta`.
   */
  newSession(
    like: SessionSummary,
    place: { workspace?: string; runtime: string },
  ): Promise<{ session: LiveSession; meta: SessionMeta }>;
  announce: (event: AppEvent) => void;
  routing: Routing;
  /** Empty until all have been made. */
  features: readonly Feature[];
}

/** The session that a prompt is being built for. It may not be listed yet. */
export interface PromptPlace {
  session: AgentRef & Pick<SessionSummary, "id" | "workspace">;
  runtime: Runtime;
  config: AgentConfig;
}

export interface Stock {
  /** By their paths in the data root. */
  files: Map<string, Uint8Array>;
  /** Whether the agent has had them, so that one which is missing was deleted. */
  wasGiven: boolean;
}

/** A schedule as this device has it. It cannot fire here while its post is asked for. */
export interface Duty {
  /** `project/agent/name` */
  key: string;
  /** All that decides what it does, and whether that may run here. */
  content: string;
  isApproved: boolean;
  /** No slot up to this time may fire again. */
  handled: number;
  sessionId?: string;
}

export interface Post {
  firesHere: boolean;
  /** As far as its earlier devices had got. */
  handled: number;
  view?: ScheduleDevice;
}

/** Feeds `listener` until `signal` aborts. */
export type Publisher<T extends Topic> = (
  topic: T,
  listener: (event: EventOf<T>) => void,
  signal: AbortSignal,
) => void;

export interface Feature {
  commands?: Partial<Handlers<Commands>>;
  queries?: Partial<Handlers<Queries>>;
  topics?: { [T in Topic as T["name"]]?: Publisher<T> };
  /** What an agent's file would run by itself, so that edits, copies and imports settle its trust. */
  runnables?: {
    kind: string;
    /** `path` is relative to agent_state/. It may throw for a file that cannot be read. */
    inFile(agent: AgentRef, file: { path: string; text: string }): Runnable[] | Promise<Runnable[]>;
  };
  /** The files that it gives this agent unasked, so that sync can tell them from the person's. */
  stock?(agent: AgentRef): Promise<Stock | undefined>;
  /** Decides which device fires a schedule. Where no feature does, it is this one. */
  postOf?(schedule: Duty): Promise<Post | undefined>;
  /** Called when another device has changed agents' files, or which device fires a schedule. */
  onSynced?(): Promise<void>;
  /** Called once, before any session is opened. The engine starts even if it fails. */
  load?(): Promise<void>;
  /** Called with the default agent of a project that was made empty. */
  onNewProject?(agent: AgentRef): Promise<void>;
  /** Called once, when the sessions are open and their tasks have been taken up. */
  onStart?(): void;
  /** Opens a runtime that is this feature's. Any other id gives nothing. */
  openRuntime?(ground: Ground, id?: string): Runtime | undefined;
  pairedRunners?(): PairedRunner[];
  /** For a model whose entry names a runner. */
  fetchThrough?(runner: string): Fetch | undefined;
  /** For the web tools: through this runner, or else through any that can be asked now. */
  webThrough?(runner?: string): SendWeb | undefined;
  /** Called before a task does anything, also when it is taken up after a crash. */
  onTaskStart?(session: LiveSession, stopped: AbortSignal): void;
  /** Values for the prompt's placeholders, such as `SKILLS`. Asked as each segment opens. */
  promptSections?(place: PromptPlace): Promise<Record<string, string>>;
  /** Asked as each task begins. The model is offered a segment's first, and any that `joinsLate`. */
  tools?(session: LiveSession, stopped: AbortSignal): Tool[] | Promise<Tool[]>;
  /** Asked after `tools`: values besides the vault's to mask in all that tools return. */
  secrets?(session: LiveSession): Promise<Record<string, string>>;
  /** All that it keeps for the agent and that an export must not hold, by name. */
  storedSecrets?(agent: AgentRef): Promise<Record<string, string>>;
  /** Asked before each call is approved. Once one feature forbids it, no other is asked. */
  judge?(session: LiveSession, call: ToolCall, ready: ReadyCall): Promise<Judgement>;
  /**
   * Called whenever a task has no request and no tool call under way: before its first request,
   * after each reply's calls, and before it ends. A user message appended here gets an answer.
   */
  betweenTurns?(session: LiveSession, stopped: AbortSignal): void | Promise<void>;
  /** Surrounds each approved call that can change something. It runs it once, and never rejects. */
  aroundChange?(session: LiveSession, run: () => Promise<ToolResult>): Promise<ToolResult>;
  /** Called once a call has run, and still within `aroundChange`. It never rejects. */
  afterCall?(
    session: LiveSession,
    call: ToolCall,
    ready: ReadyCall,
    result: ToolResult,
  ): Promise<void>;
  /** Called when the model is about to be asked. An ending ends the task instead. */
  beforeRequest?(
    session: LiveSession,
    history: readonly HistoryEntry[],
  ): Promise<Ending | undefined>;
  /** Called when the model has nothing left to answer. `again` keeps the task open. */
  beforeEnd?(session: LiveSession, stopped: AbortSignal): Promise<Ending | "again" | undefined>;
  /** Called however the task ends, before its end is appended. */
  windUp?(session: LiveSession, ending: Ending): void | Promise<void>;
  /** Called once the task's end is stored. */
  onTaskEnd?(session: LiveSession): void;
  /** Called after each write to a trace, a copy's too, and for a session that is adopted. */
  onWrite?(session: LiveSession): void;
  /** Called when the person may have changed files in this folder, with no record to tell of it. */
  onEdit?(workspace: string): void;
  /** Keeps the labels that the person gives to a copy, for its home. */
  onWish?(session: LiveSession, labels: Labels): Promise<void>;
  /** Called, with no task running, before the session is given away. That may yet be called off. */
  onLeave?(session: LiveSession): void | Promise<void>;
  /** Called once a session that was given to this device can be written here. */
  onArrive?(session: LiveSession): void;
  /** Called before the session's trace is removed. It may be called again if that fails. */
  onDelete?(session: LiveSession): void | Promise<void>;
}
