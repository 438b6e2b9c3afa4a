// An imported session is read as it came, and made this engine's own only when it goes on.
import type { LiveSession } from "../feature.ts";
import { FloeError } from "../protocol/failure.ts";
import { userMessage } from "../protocol/messages.ts";
import { nextSegmentMeta, repeatableRecords } from "./equip.ts";
import type { Services } from "./services.ts";

const NOTE =
  "The conversation above was imported from elsewhere. You now work in the workspace that your " +
  "instructions name, and files or processes mentioned above may not exist here. Look first.";
const MOVED =
  "This conversation has moved to another device. You now work in the workspace that your " +
  "instructions name. Its files came along, except .git and those that git ignores; processes did not.";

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
  const begin = records.findLastIndex(
    ({ type, payload }) => type === "event_msg" && payload.type === "task_begin",
  );
  // A task that came along has had turns, and is told after the last.
  const opening = begin < 0 || journal.summary.task?.turns ? records.length : begin;
  // Where requests do not name their model, the segment says whose reasoning it holds.
  const { provider, model_id } = old?.type === "session_meta" ? old.payload : meta;
  journal.append({ ...meta, provider, model_id });
  journal.appendCopies(records.slice(0, opening), "kept");
  journal.append(userMessage(hasMoved ? MOVED : NOTE, "harness"));
  journal.appendCopies(records.slice(opening), "kept");
}
