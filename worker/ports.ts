import type { Handler } from "../relay/link/peer.ts";
import type { Dial } from "../relay/link/socket.ts";
import type { Right } from "../relay/link/terms.ts";
import type { Checkpoints } from "./protocol/checkpoints.ts";
import type { AssistantPart, ToolDefinition, ToolOutput, UserPart } from "./protocol/messages.ts";
import type { ModelRef, Pricing, ReplyEnding } from "./protocol/model.ts";
import type { RunnerDescription } from "./protocol/runner.ts";
import type { ThinkingLevel } from "./protocol/settings.ts";
import type { SessionSummary } from "./protocol/summary.ts";
import type { TraceRecord } from "./protocol/trace.ts";
import type { TokenCounts } from "./protocol/usage.ts";

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** As much of `fetch` as a model's API needs. */
export type ModelFetch = (
  url: string | URL,
  init: {
    method?: string;
    headers: Record<string, string>;
    body?: string | Uint8Array<ArrayBuffer>;
    /** A redirect would take the key to another address. */
    redirect: "manual";
    signal?: AbortSignal;
  },
) => Promise<Response>;

export interface Clock {
  now(): number;
  /** Resolves after `ms`, or as soon as `signal` aborts. It never rejects. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

/**
 * History in a form that any provider accepts: strings are well formed, tools' names are plain,
 * arguments are JSON objects, a `tool` turn answers each call of the turn before it in order, and
 * `fidelity` and thinking appear only if they came from the model being asked. Two `user` turns may
 * follow each other. A turn is never changed, since protocols remember what they wrote for it.
 */
export type Turn =
  | { role: "user"; parts: UserPart[] }
  | { role: "assistant"; parts: AssistantPart[] }
  | { role: "tool"; results: (ToolOutput & { name: string })[] };

export interface ModelRequest {
  system: string;
  tools: ToolDefinition[];
  turns: Turn[];
  thinkingLevel: ThinkingLevel;
  /** Includes reasoning. */
  maxOutputTokens: number;
  temperature?: number;
  /** How long the stream may go without content; keep-alives do not count. 0 is no limit. */
  idleTimeoutMs: number;
  /** The same for requests that share a prefix, for providers that route their cache by a key. */
  cacheKey?: string;
}

/** More text for the part at `index` of the reply. A part's first delta may be empty. */
export type ModelDelta = { index: number; text: string } & (
  { type: "text" | "thinking" } | { type: "tool_call"; name: string }
);

export interface ModelReply {
  /** All that arrived, also after a failure. A call's id is empty if the provider sent none. */
  parts: AssistantPart[];
  usage?: TokenCounts;
  /** US dollars. */
  cost?: number;
  ending: ReplyEnding;
}

export interface Model {
  ref: ModelRef;
  contextWindow: number;
  /** The most that the model can write in one reply, where known. */
  maxOutputTokens?: number;
  /** False if it reads only text. Where that is unknown, it is sent images until it refuses them. */
  vision?: boolean;
  pricing?: Pricing;
  /** Told of a request while its record is being stored, and so before `generate`. It sends nothing. */
  encodeAhead?(request: ModelRequest): void;
  /**
   * Makes one try, which may resend at once without a setting or signature that was refused.
   * It never rejects: a failure or a stop is the reply's `ending`.
   */
  generate(
    request: ModelRequest,
    signal: AbortSignal,
    onDelta: (delta: ModelDelta) => void,
  ): Promise<ModelReply>;
}

/** Models belong to a project: the engine's own, unless another is named. */
export interface Models {
  /** Fails with `model_missing` if there is no such entry. */
  open(ref: ModelRef, projectId?: string): Promise<Model>;
  defaultRef(projectId?: string): Promise<ModelRef | undefined>;
  /** The project's `embedding_model`, if it has one. */
  embedder(projectId?: string): Promise<Embedder | undefined>;
}

export interface Embedder {
  ref: ModelRef;
  /** One vector of unit length for each text. Fails with a `FloeError` whose code is a `ModelFault`. */
  embed(texts: string[], signal: AbortSignal): Promise<Float32Array[]>;
}

/** Runs a GGUF file that is stored on this device, behind OpenAI's chat and embedding routes. */
export type ServeOnDevice = (model: { file: string; contextWindow: number }) => Fetch;

/** Makes an upright JPEG of this size, on white. `orientation` is the source's, as in Exif. */
export type ShrinkImage = (
  bytes: Uint8Array,
  target: { width: number; height: number; orientation: number },
) => Promise<Uint8Array>;

/** A machine's named values, in which keys are looked for. */
export interface Variables {
  /** Where `get` looks, in order, in words for the person. */
  places: string[];
  get(name: string): Promise<string | undefined>;
}

export interface FileInfo {
  kind: "file" | "directory";
  size: number;
  /** Permission bits, such as 0o644. */
  mode: number;
  modifiedAt: number;
}

/**
 * Files by absolute, normalised POSIX path. Failures are `FloeError`s with POSIX codes (`ENOENT`,
 * `EISDIR`, `ENOTDIR`, `EACCES`), or `storage_full` and `storage_lost`.
 */
export interface Files {
  stat(path: string): Promise<FileInfo | undefined>;
  read(path: string): Promise<Uint8Array>;
  /** Replaces the file whole or not at all, makes parent folders, and keeps an existing mode. */
  write(path: string, bytes: Uint8Array, options?: { mode?: number }): Promise<void>;
  list(path: string): Promise<(FileInfo & { name: string })[]>;
  /** Makes parent folders too; an existing folder is no error. */
  makeDirectory(path: string): Promise<void>;
  /** Removes a file or a whole tree; a missing one is no error. */
  remove(path: string): Promise<void>;
  /** As `rename(2)`: it replaces a file or an empty folder at `to`. Makes parent folders. */
  move(from: string, to: string): Promise<void>;
  setAttributes(path: string, attributes: { mode?: number; modifiedAt?: number }): Promise<void>;
  /** Writes or removes a file only if it still holds `before`, as one step. A disk cannot. */
  swap?(path: string, change: Swap): Promise<boolean>;
  /** Tells of every path that changes, before its writer hears. A disk cannot. */
  watch?(listener: (path: string) => void): void;
}

/** No bytes stand for nothing at the path, or an empty folder. */
export interface Swap {
  before?: Uint8Array;
  after?: Uint8Array;
  mode?: number;
}

/** The three folders that are an agent's own ground. */
export interface Ground {
  workspace: string;
  agentState: string;
  scratchpad: string;
  /** The session's id, if the scratchpad is that of another agent's session, its parent. */
  guest?: string;
}

export interface Command {
  /** Names it within its session, for `Runtime.attach`. */
  id?: string;
  line: string;
  cwd: string;
  env: Record<string, string>;
  /** The names in `env` whose values come from the vault. A third party gets those only by choice. */
  secrets?: string[];
  /** Keeps stdin open for `Process.write`. Otherwise a read finds its end at once. */
  interactive?: boolean;
  /** The person typed it, so a rewind leaves what it does alone. */
  byPerson?: boolean;
}

/** One command line and all that it starts. Once those have ended, the methods do nothing. */
export interface Process {
  /** The line's exit code, once its output is delivered and its file changes are stored. */
  exited: Promise<number>;
  /**
   * Set by the time of `exited` if jobs started with `&` still run; their output keeps arriving.
   * It resolves when the last one ends, with that one's exit code where the runtime can tell.
   */
  readonly jobs?: Promise<number | undefined>;
  /** Set by the time of `exited` where the runtime can tell: its last state, and input not read. */
  readonly leftWith?: Pick<Command, "cwd" | "env"> & { unread?: string };
  write(text: string): void;
  /** Ctrl-D. */
  endInput(): void;
  /** Ctrl-C. A program may catch it; otherwise the line ends with code 130, even in a hot loop. */
  interrupt(): void;
  /** Ends the line and its jobs, even in a hot loop. */
  kill(): void;
}

export interface TerminalSize {
  columns: number;
  rows: number;
}

/** An interactive shell in the workspace. It takes keys, and does its own echo and editing. */
export interface Terminal {
  exited: Promise<number>;
  write(keys: string): void;
  resize(size: TerminalSize): void;
  kill(): void;
}

/** Where one session's tools work. */
export interface Runtime {
  id: string;
  /** For the prompt: what this runtime truthfully is, has and lacks. */
  about: { platform: string; osVersion: string; shell: string };
  /** The agent's folders, by the paths that its tools and commands use. */
  ground: Ground;
  /** The files as the agent sees them; its commands see the same. */
  files: Files;
  /** The same files, where the runtime tells a person's own changes from the agent's. */
  filesAsPerson?: Files;
  /** Without them, the workspace's files cannot be rewound. */
  checkpoints?: Checkpoints;
  /** Follows links. A runtime has it if its files reach beyond `ground`, as a real disk does. */
  realPath?(path: string): Promise<string>;
  /** Set where such a runtime keeps its commands and file tools to `ground` all the same. */
  isConfined?: boolean;
  start(command: Command, onOutput: (text: string) => void): Process;
  /**
   * For a runtime whose commands outlive the engine: follows one that was started under `id`, and
   * never starts it. Of what it has printed so far, at most `backlog` bytes are delivered.
   */
  attach?(id: string, onOutput: (text: string) => void, backlog?: number): Process;
  /** For time limits, where time should not run out while the runtime cannot be reached. */
  clock?: Clock;
  /** For a runtime with a pty. Without it, the engine edits lines and gives each to `start`. */
  openTerminal?(size: TerminalSize, onOutput: (text: string) => void): Terminal;
}

/** One stay of a session, with its subagents, at one home. */
export interface Tenancy {
  session: string;
  epoch: number;
}

/** A runner, as the engine that lives in it reaches it. */
export interface OwnRunner {
  /** Fails unless a device that may run commands there answers for the session. */
  requireSponsor(tenancy: Tenancy): Promise<void>;
  /** Gives the runtime's id, the workspace's real path, and the methods as the sponsor has them. */
  open(
    tenancy: Tenancy,
    workspace: string,
    runtime?: string,
  ): { id: string; workspace: string; description: RunnerDescription; handle: Handler };
}

/** What an engine needs to pair with a runner. */
export interface LinkPorts {
  dial: Dial;
  /** This device's secret key, made on first use. */
  deviceKey(): Promise<Uint8Array>;
  /** Set for an engine that lives in a runner. All of its sessions work there. */
  runner?: OwnRunner;
  /** Ends syncing, for an engine that is closed while its process goes on. */
  closing?: AbortSignal;
  /** On a runner: what its own list grants the device with this key. Sync can only narrow it. */
  rightsOf?(key: string): Promise<Right[]>;
  /** Returns the way to stop listening. */
  onRightsChange?(listener: () => void): () => void;
}

/** Opens the runtime `id`, or the default one, on folders of the data root. It starts nothing. */
export type OpenRuntime = (ground: Ground, id?: string) => Runtime;

/** Failures are `FloeError`s: `storage_full`, `storage_lost`, or `not_owner` for a stale writer. */
export interface TraceStore {
  /** Stores the records and the summary that ends with them, all or nothing. Safe to repeat. */
  append(summary: SessionSummary, records: TraceRecord[]): Promise<void>;
  /** The records from sequence number `from` up to, but not including, `to`. */
  read(sessionId: string, from: number, to: number): Promise<TraceRecord[]>;
  list(): Promise<SessionSummary[]>;
  remove(sessionId: string): Promise<void>;
}
