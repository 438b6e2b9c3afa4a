import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import { Jobs } from "./jobs.ts";
import { processTools } from "./tools.ts";

/** A chatty job changes the list no more often than this. */
const PUBLISH_MS = 200;

/** Commands, and the jobs that they become when they outlast their call. */
export function processes({ clock, sessions }: FeatureHost): Feature {
  const tables = new WeakMap<LiveSession, Jobs>();

  function jobsOf(session: LiveSession): Jobs {
    if (!tables.has(session)) session.journal.requireWriter();
    const jobs = tables.get(session) ?? new Jobs(session, session.runtime.clock ?? clock);
    tables.set(session, jobs);
    return jobs;
  }

  return {
    tools: (session) => processTools(jobsOf(session)),

    betweenTurns(session, stopped) {
      if (!stopped.aborted) jobsOf(session).tell();
    },
    onTaskEnd(session) {
      // The next task may have begun while this one's end was being stored.
      if (!session.journal.summary.task && session.isHere) jobsOf(session).tell();
    },
    async onLeave(session) {
      const jobs = tables.get(session);
      await jobs?.stopAll();
      jobs?.tell();
      tables.delete(session);
    },
    onDelete: (session) => tables.get(session)?.stopAll(),

    commands: {
      "process.stop": ({ sessionId, processId }) =>
        jobsOf(sessions.get(sessionId)).find(processId)?.stop(),
    },

    topics: {
      processes({ sessionId }, listener, signal) {
        const session = sessions.find(sessionId);
        if (!session) return;
        if (!session.isHere) {
          listener({ type: "processes", processes: [] });
          return;
        }
        const jobs = jobsOf(session);
        let due = false;

        function publish(): void {
          due = false;
          if (!signal.aborted) listener({ type: "processes", processes: jobs.list });
        }
        function publishSoon(): void {
          if (!due) void clock.sleep(PUBLISH_MS, signal).then(publish);
          due = true;
        }

        publish();
        jobs.listeners.add(publishSoon);
        signal.addEventListener("abort", () => jobs.listeners.delete(publishSoon));
      },
    },
  };
}
