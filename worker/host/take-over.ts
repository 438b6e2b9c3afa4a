// An imported session is read as it came, and made this engine's own only when it goes on.
import type { LiveSession } from "../feature.ts";
import { Context } from "../loop/context.ts";
import { FloeError } from "../protocol/failure.ts";
import { userMessage } from "../protocol/messages.ts";
import type { TraceRecord } from "../protocol/trace.ts";
import { nextSegmentMeta, repeatableRecords } from "./equip.ts";
import type { Services } from "./services.ts";

const NOTE =
  "The conversation above was imported from elsewhere. You now work in the workspace that your " +
  "instructions name, and files or processes mentioned above may not exist here. Look first.";
const MOVED =
  "This conversation has moved to another device, and no process came along. Your instructions " +
  "describe the shell that you have now, and name the present paths of your workspace, your " +
  "scratchpad and your own folder: use those, in place of any other paths above. If the workspace " +
  "has another path, its files were copied there, except .git and those that git ignores.";

/** Opens a session's model. One that was imported takes the default where its own is missing. */
export async function ensureModel({ models }: Services, { journal }: LiveSession): Promise<void> {
  const { settings, projectId, hasForeignPrompt } = journal.summary;
  try {
    await models.open(settings.model, projectId);
  } catch (thrown) {
    const isMissing = thrown instanceof FloeError && thrown.code === "model_missing";
    const model = isMissing && hasForeignPrompt && (await models.defaultRef(projectId));
    if (!model) throw thrown;
    await models.open(model, projectId);
    journal.append({ type: "session_update", model });
  }
}

/** Its prompt and tools describe another machine, so its context is repeated under this one's. */
export async function takeOver(services: Services, session: LiveSession): Promise<void> {
  const { journal } = session;
  if (!journal.summary.hasForeignPrompt) return;
  await ensureModel(services, session);
  const { imported: _imported, ...meta } = await nextSegmentMeta(services, session);
  const [old] = await journal.read(journal.summary.segmentStart, journal.summary.segmentStart + 1);
  const records = await repeatableRecords(journal);
  const hasMoved = journal.summary.hasForeignPrompt === "moved";
  const note = hasMoved ? [MOVED, ...newsOfArrival(records)].join("\n\n") : NOTE;
  const opening = placeForNote(records, journal.summary.task?.turns);
  // Where requests do not name their model, the segment says whose reasoning it holds.
  const { provider, model_id } = old?.type === "session_meta" ? old.payload : meta;
  journal.append({ ...meta, provider, model_id });
  journal.appendCopies(records.slice(0, opening), "kept");
  journal.append(userMessage(note, "harness"));
  journal.appendCopies(records.slice(opening), "kept");
}

/** What sync has said about the files since the session settled here. */
function newsOfArrival(records: TraceRecord[]): string[] {
  const events = records.flatMap(({ type, payload }) => (type === "event_msg" ? [payload] : []));
  return events
    .slice(events.findLastIndex(({ type }) => type === "home_settled"))
    .flatMap((one) =>
      one.type === "extension_notice" && one.source === "sync" ? one.message : [],
    );
}

/** A task that came along is told after its last turn, but never between a call and its result. */
function placeForNote(records: TraceRecord[], turns = 0): number {
  const context = new Context();
  for (const record of records) context.apply(record);
  const last = (kind: string): number =>
    records.findLastIndex(({ type, payload }) => type === "event_msg" && payload.type === kind);
  if (context.unanswered.length > 0 && turns > 0) return last("request_begin");
  return turns > 0 || last("task_begin") < 0 ? records.length : last("task_begin");
}
