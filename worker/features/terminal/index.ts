import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import { SharedTerminal } from "./shared-terminal.ts";

/** A shell for the person, on the session's runtime. None of it enters the trace. */
export function terminal({ clock, sessions, features }: FeatureHost): Feature {
  const terminals = new WeakMap<LiveSession, SharedTerminal>();

  function terminalOf(session: LiveSession): SharedTerminal {
    // Whatever a command does to the files, a prompt follows it.
    const onOutput = (): void =>
      features.forEach((one) => one.onEdit?.(session.journal.summary.workspace));
    const shared = terminals.get(session) ?? new SharedTerminal(clock, onOutput);
    terminals.set(session, shared);
    return shared;
  }

  return {
    commands: {
      "terminal.open"({ sessionId, ...size }) {
        const session = sessions.get(sessionId);
        session.closing.throwIfAborted();
        session.journal.requireWriter();
        terminalOf(session).open(session.runtime, size);
      },
      "terminal.write": ({ sessionId, keys }) => terminalOf(sessions.get(sessionId)).write(keys),
      "terminal.close": ({ sessionId }) => terminalOf(sessions.get(sessionId)).close(),
    },
    topics: {
      terminal({ sessionId }, listener, signal) {
        const session = sessions.find(sessionId);
        if (session) terminalOf(session).subscribe(listener, signal);
      },
    },
    onLeave: (session) => terminals.get(session)?.close(),
    onDelete: (session) => terminals.get(session)?.close(),
  };
}
