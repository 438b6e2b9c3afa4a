import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import { FloeError } from "../../protocol/failure.ts";
import { formatMarker } from "../../protocol/markers.ts";
import { userMessage, type UserText } from "../../protocol/messages.ts";
import { runWithinLimits } from "../../tools/run.ts";

const LIMITS = { timeoutMs: 60_000, maxOutputLength: 16_000 };
/** A client sends a command again only to the next engine, so its record is among the last. */
const RECENT_RECORDS = 200;

/** `!command`. It needs no approval, and the model is told of it but not asked to answer. */
export function userCommands({ sessions, clock }: FeatureHost): Feature {
  const running = new WeakMap<LiveSession, AbortController>();
  /** Results that wait, since nothing may come between a call and its output. */
  const untold = new WeakMap<LiveSession, UserText[]>();

  function take(session: LiveSession): UserText[] {
    const results = untold.get(session) ?? [];
    untold.delete(session);
    return results;
  }

  async function tellIfIdle(session: LiveSession): Promise<void> {
    if (!session.journal.summary.task && untold.has(session))
      await session.record(...take(session));
  }

  async function run(session: LiveSession, line: string, stop: AbortSignal): Promise<UserText> {
    const { runtime } = session;
    const { output, stop_reason: status } = await runWithinLimits(
      async ({ print, signal }) => {
        const command = { line, cwd: runtime.ground.workspace, env: {}, byPerson: true };
        const process = runtime.start(command, print);
        signal.addEventListener("abort", () => process.kill());
        const exit_code = await process.exited;
        if (!process.jobs) return { exit_code };
        process.kill();
        return { exit_code, note: "[what it started with & was ended]" };
      },
      { ...LIMITS, runtime, clock: runtime.clock ?? clock, signal: stop, onOutput: () => {} },
    );
    const body = `$ ${line}\n${output}`;
    const fields = { status, lines: line.split("\n").length };
    return userMessage(formatMarker("user_command", { fields, body }), "harness");
  }

  return {
    // The model has nothing to answer here, so this does not lengthen a task that is done.
    beforeRequest(session) {
      session.journal.append(...take(session));
      return Promise.resolve(undefined);
    },
    // A failed write is announced by the session.
    onTaskEnd: (session) => void tellIfIdle(session).catch(() => {}),
    onLeave: (session) => running.get(session)?.abort(),

    commands: {
      async "shell.run"({ sessionId, line }, commandId) {
        const session = sessions.get(sessionId);
        if (running.has(session))
          throw new FloeError("busy", "Your last command is still running.");
        const stop = new AbortController();
        running.set(session, stop);
        try {
          await requireNew(session, commandId);
          session.keepConfinement();
          await session.record({ type: "user_command_begin", command_id: commandId });
          const result = await run(session, line, AbortSignal.any([stop.signal, session.closing]));
          untold.set(session, [...take(session), result]);
          await tellIfIdle(session);
        } finally {
          running.delete(session);
        }
      },
      "shell.stop": ({ sessionId }) => running.get(sessions.get(sessionId))?.abort(),
    },
  };
}

async function requireNew({ journal }: LiveSession, commandId: string): Promise<void> {
  const { length } = journal.summary;
  const recent = await journal.read(Math.max(0, length - RECENT_RECORDS), length);
  const wasBegun = recent.some(
    ({ type, payload }) =>
      type === "event_msg" &&
      payload.type === "user_command_begin" &&
      payload.command_id === commandId,
  );
  if (wasBegun) {
    throw new FloeError(
      "interrupted",
      "The command was interrupted, and is not run again unasked.",
    );
  }
}
