import { z } from "zod";
import {
  APPROVAL_MODES,
  MAX_MESSAGE_LENGTH,
  MAX_TITLE_LENGTH,
  THINKING_LEVELS,
} from "../settings.ts";
import { objectionTo } from "../attachments.ts";
import type { SessionSettings } from "../events.ts";
import type { ModelRef } from "../model.ts";
import { resolvePath } from "../paths.ts";
import type { SessionSummary } from "../summary.ts";
import type { TracePage, TraceRecord } from "../trace.ts";
import { bytes, model, session } from "./fields.ts";
import { takes } from "./operation.ts";
import { forAgent } from "./place.ts";

const EMPTY = "The message is empty.";
const anyText = z
  .string()
  .max(MAX_MESSAGE_LENGTH, `A message holds at most ${MAX_MESSAGE_LENGTH} characters.`);
export const messageText = anyText.regex(/\S/, EMPTY);

/** What a person sends: words, files, or both. Extend it, since its `shape` has no limits. */
export const message = z
  .object({ text: anyText, uploads: z.array(z.object({ name: z.string(), bytes })).optional() })
  .superRefine(({ text, uploads = [] }, context) => {
    const objection =
      uploads.length === 0 && !/\S/.test(text)
        ? EMPTY
        : objectionTo(uploads.map(({ name, bytes }) => ({ name, size: bytes.length })));
    if (objection) context.addIssue(objection);
  });

/** A folder, as `SessionSummary.workspace` holds it. Without one a session gets a temporary one. */
const workspace = z
  .string()
  .refine((path) => path === resolvePath("/", path), "A workspace is a plain, absolute path.")
  .optional();

/** An id from the `runtimes` topic. Without one a session gets the default. */
const runtime = z.string().max(200).optional();

const runSettings = z
  .object({
    model,
    approval_mode: z.enum(APPROVAL_MODES),
    thinking_level: z.enum(THINKING_LEVELS),
  })
  .partial();

/** A level given here holds for the one task that the command starts. */
export const newTask = session.extend({ thinking_level: runSettings.shape.thinking_level });

const opening = runSettings.extend({ ...forAgent.shape, workspace, runtime });

export const sessionCommands = {
  /** Makes a session that waits for its first message. */
  "session.create": takes(opening).returns<SessionSummary>(),
  /** Makes a session and starts its first task. Settings left out take `session.defaults`. */
  "session.start": takes(message.extend(opening.shape)).returns<SessionSummary>(),
  /** Starts a task. Fails with `busy` while one is open. */
  "session.send": takes(message.extend(newTask.shape)).returns(),
  /** Starts a task with no new message, after a failure, a stop or a cap. */
  "session.continue": takes(session).returns(),
  /** Starts a task that only compacts: all of the context, or its oldest `exchanges`. */
  "session.compact": takes(
    session.extend({
      mode: z.enum(["summarize", "discard"]).optional(),
      exchanges: z.int().positive().optional(),
    }),
  ).returns(),
  "session.stop": takes(session).returns(),
  "session.retryNow": takes(session).returns(),
  /** The first answer to an approval wins; a later one changes nothing. */
  "session.approve": takes(
    session.extend({
      toolCallId: z.string(),
      decision: z.enum(["allow", "deny"]),
      reason: z.string().max(10_000).optional(),
      /** The session's length as the person answered, which ties it to that question on its way home. */
      seen: z.int().min(0).optional(),
    }),
  ).returns(),
  "session.update": takes(
    session.extend({
      ...runSettings.shape,
      title: z.string().trim().min(1, "The title is empty.").max(MAX_TITLE_LENGTH).optional(),
      pinned: z.boolean().optional(),
      archived: z.boolean().optional(),
    }),
  ).returns(),
  /** Stops the task, then removes the trace, the scratchpad and a temporary workspace. */
  "session.delete": takes(session).returns(),
  /** Tries again to store what a failed write left in memory. */
  "storage.retry": takes(z.object({})).returns(),
};

export const titleCommands = {
  /** Has the model name the session after its first message, and gives that title. */
  "session.entitle": takes(session).returns<string>(),
};

export interface SearchHit {
  sessionId: string;
  /** Text around the first match in a message; absent when the title matched. */
  excerpt?: string;
}

export const sessionQueries = {
  "session.list": takes(z.object({})).returns<SessionSummary[]>(),
  "session.get": takes(session).returns<SessionSummary>(),
  "session.defaults": takes(forAgent.extend({ runtime })).returns<
    Pick<SessionSettings, "approval_mode" | "thinking_level"> & { model?: ModelRef }
  >(),
  /** Looks in titles and in what the person and the model wrote. */
  "session.search": takes(z.object({ text: z.string().min(1).max(500) })).returns<SearchHit[]>(),
  /** The page that ends just ahead of `before`, or the last one. Each page folds on its own. */
  "session.page": takes(session.extend({ before: z.int().min(0).optional() })).returns<TracePage>(),
  /** The records from `from` up to, but not including, `to`: undone ones and copies too. */
  "session.records": takes(
    session.extend({ from: z.int().min(0).default(0), to: z.int().min(0).optional() }),
  ).returns<TraceRecord[]>(),
  /** The trace as JSON lines, unredacted, for when `export.file` cannot reach the storage. */
  "session.export": takes(session).returns<string>(),
};
