import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import { FloeError } from "../../protocol/failure.ts";
import { parseMarkers } from "../../protocol/markers.ts";
import { isSameModel, TOUR_MODEL } from "../../protocol/model.ts";
import type { TraceRecord } from "../../protocol/trace.ts";
import { writeTitle } from "./title.ts";

/** The first message is among a session's opening records. */
const OPENING_RECORDS = 16;

/**
 * A title is asked for when a task ends, not at its start, so that it never queues ahead of the
 * answer on a local model. Each session gets one try.
 */
export function titles({ models }: FeatureHost): Feature {
  const tried = new WeakSet<LiveSession>();

  return {
    onTaskEnd(session) {
      const { titled, lastOutcome, settings } = session.journal.summary;
      if (titled || lastOutcome !== "completed" || tried.has(session)) return;
      if (isSameModel(settings.model, TOUR_MODEL)) return;
      tried.add(session);
      // The start of the first message stays as the title if this fails.
      entitle(models, session).catch(() => {});
    },
  };
}

/** For programs, whose sessions get no title unless they ask. */
export function titlesOnRequest({ models, sessions }: FeatureHost): Feature {
  return {
    commands: {
      async "session.entitle"({ sessionId }) {
        const session = sessions.get(sessionId);
        const title = await entitle(models, session, { replaces: true });
        if (title !== undefined) return title;
        throw new FloeError("no_title", "There is no message yet, or the model gave no title.");
      },
    },
  };
}

async function entitle(
  models: FeatureHost["models"],
  session: LiveSession,
  { replaces = false } = {},
): Promise<string | undefined> {
  const { journal } = session;
  const opening = await journal.read(0, OPENING_RECORDS);
  const text = opening.map(wordsOf).find(Boolean);
  if (!text) return undefined;
  const model = await models.open(journal.summary.settings.model, journal.summary.projectId);
  const { title, usage } = await writeTitle(model, text, session.closing);
  const stillWanted = title !== undefined && (replaces || !journal.summary.titled);
  await session.record(
    ...(usage ? [usage] : []),
    ...(stillWanted ? [{ type: "session_update", title } as const] : []),
  );
  return title;
}

/** A `!` command, or a message of files alone, has none. */
function wordsOf({ type, payload }: TraceRecord): string {
  const isSaid = type === "model_msg" && payload.type === "text" && payload.role === "user";
  return isSaid ? parseMarkers(payload.text).text : "";
}
