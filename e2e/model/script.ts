import type { SeenRequest } from "./request.ts";

export interface ScriptedCall {
  name: string;
  /** A string is sent as it is, so it may be half of a JSON text. */
  args?: Record<string, unknown> | string;
  /** Made up when absent; Gemini then sends none. */
  id?: string;
}

export interface ScriptedUsage {
  /** All input, the cached part included. */
  input: number;
  output: number;
  cached?: number;
  /** The part of the input that was written to the cache. */
  cacheCreation?: number;
  /** US dollars, as OpenRouter reports it on the two OpenAI protocols. */
  cost?: number;
}

export interface ScriptedError {
  status: number;
  message?: string;
  /** Such as `insufficient_quota`. */
  code?: string;
  /** Seconds. Gemini gives it in the body, the others in a header. */
  retryAfter?: number;
}

export interface Reply {
  thinking?: string;
  text?: string;
  calls?: ScriptedCall[];
  /** Estimated from the request and the reply when absent. */
  usage?: ScriptedUsage;
  /** The protocol's usual reason when absent. */
  finish?: "stop" | "length" | "filter";
  /** Characters in a delta; 16 by default. */
  chunkSize?: number;
  /** A pause before each delta. */
  delayMs?: number;
  /** A pace that is too quick for pauses. */
  deltasPerSecond?: number;
  /** Puts keep-alives of several kinds before every event. */
  heartbeats?: boolean;

  /** Holds the stream until the test releases it. */
  gate?: Gate;
  /** Sends only pings from there on. */
  stall?: boolean;
  /**
   * Ends the stream with no finish, by closing it or by breaking the connection. A break discards
   * what the client has not read yet, so put a gate before it if that matters.
   */
  cut?: "close" | "reset";
  /** Ends the stream with an error event. */
  streamError?: ScriptedError;
  /** How many deltas come before those four take effect; all of them by default. */
  after?: number;

  /** Answers with an HTTP error instead of a stream. */
  error?: ScriptedError;
  /** Answers with exactly this. */
  raw?: { status?: number; headers?: Record<string, string>; body: string };
}

export type Responder = (request: SeenRequest) => Reply | string | Promise<Reply | string>;

/** A string is a reply of that text. */
export type Step = Reply | string | Responder;

/** A queue that gives one step to each request, or a function that answers them all. */
export type Script = Step[] | Responder;

export interface Gate {
  /** Resolves once a stream waits at the gate. */
  reached: Promise<void>;
  release(): void;
  /** For the server: waits for the release. */
  pass(): Promise<void>;
}

export function gate(): Gate {
  let arrive = (): void => {};
  let release = (): void => {};
  const reached = new Promise<void>((resolve) => (arrive = resolve));
  const released = new Promise<void>((resolve) => (release = resolve));
  return {
    reached,
    release,
    pass() {
      arrive();
      return released;
    },
  };
}
