import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import { formatMarker, listPaths } from "../../protocol/markers.ts";
import { userMessage } from "../../protocol/messages.ts";
import { oneEach } from "../../protocol/one-each.ts";
import { previewRewind } from "../../state/checkpoint-plan.ts";
import { checkpointsOf, rewindFiles } from "../../state/checkpoint-rewind.ts";
import { diffFile } from "./diff.ts";
import { Recorder } from "./recorder.ts";
import { Timeline } from "./timeline.ts";

/** Takes a checkpoint between turns, tells what each turn changed, and takes changes back. */
export function rewind({ sessions }: FeatureHost): Feature {
  const recorderOf = oneEach((session: LiveSession) => new Recorder(session));
  const timelineOf = oneEach((session: LiveSession) => new Timeline(session.journal));

  return {
    onTaskStart: (session) => recorderOf(session).forgetCalls(),
    afterCall: async (session) => recorderOf(session).noteCall(),
    betweenTurns: (session) => recorderOf(session).checkpoint(),
    aroundChange: (session, run) => recorderOf(session).during(run),
    async onDelete({ journal, runtime }) {
      // A subagent's checkpoints are its parent's.
      if (!journal.summary.parentId) await runtime.checkpoints?.release();
    },

    commands: {
      async "rewind.restore"({ sessionId, ...choice }) {
        const session = sessions.get(sessionId);
        session.requireIdle();
        const { rewound, paths } = await rewindFiles(session, choice);
        if (paths.length > 0) await session.record(userMessage(noticeOf(paths), "harness"));
        return rewound;
      },
    },

    queries: {
      "rewind.history"({ sessionId, limit }) {
        const session = sessions.get(sessionId);
        return timelineOf(session).history(checkpointsOf(session), limit);
      },

      async "rewind.preview"({ sessionId, checkpoint }) {
        const checkpoints = checkpointsOf(sessions.get(sessionId));
        const seen = await checkpoints.take();
        return { seen, ...previewRewind(await checkpoints.revisions(checkpoint, seen)) };
      },

      "rewind.diff": ({ sessionId, ...file }) =>
        diffFile(checkpointsOf(sessions.get(sessionId)), file),
    },
  };
}

/** The model remembers its edits, and would otherwise build on what is no longer there. */
function noticeOf(paths: string[]): string {
  const note = "The user put these files back to another state. Read them again before use:";
  return formatMarker("files_rewound", { body: `${note}\n${listPaths(paths)}` });
}
