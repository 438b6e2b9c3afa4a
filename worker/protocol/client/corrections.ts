import { z } from "zod";
import type { SessionSummary } from "../summary.ts";
import { model } from "./fields.ts";
import { takes } from "./operation.ts";
import { id } from "./place.ts";
import { rewindChoice, type Rewound } from "./rewind.ts";
import { messageText } from "./sessions.ts";

/** `at` is the sequence number of any record of the exchange. Without it, the last one is meant. */
const exchange = z.object({ sessionId: z.string(), at: z.int().min(0).optional() });
/** Without `files`, the files stay as they are. */
const correction = exchange.extend({ files: rewindChoice.optional() });

/** A message from the person, and all that follows it up to their next one that starts a task. */
export interface Exchange {
  at: number;
  /** The person's own words, without markers. */
  text: string;
  /** How many exchanges follow, and would be dropped with it. */
  later: number;
  /** The files just before it or, failing that, at the first checkpoint since. */
  checkpoint?: number;
}

export interface Corrected {
  /** The message that was dropped. */
  text: string;
  files?: Rewound;
}

/** Undo, retry and edit drop the exchange and those after it, and fail with `busy` during a task. */
export const correctionCommands = {
  "exchange.undo": takes(correction).returns<Corrected>(),
  /** Sends the same message again. */
  "exchange.retry": takes(correction).returns<Corrected>(),
  /** Sends `text` in the message's place. Its markers, attachments and images stay. */
  "exchange.edit": takes(correction.extend({ text: messageText })).returns<Corrected>(),
  /**
   * Makes a session that holds this one up to the reply at `at`, or the last, in a workspace of
   * its own with the files as they were then.
   */
  "session.fork": takes(exchange).returns<SessionSummary>(),
  /** Likewise up to the replay's step at `at`, and with another model. */
  "session.continueFrom": takes(exchange.required().extend({ model })).returns<SessionSummary>(),
  /** A new session of another agent of the project, with this one's history and workspace. */
  "session.handOver": takes(z.object({ sessionId: z.string(), to: id })).returns<SessionSummary>(),
};

export const correctionQueries = {
  /** Fails with `no_exchange`. */
  "exchange.find": takes(exchange).returns<Exchange>(),
};
