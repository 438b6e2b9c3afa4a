import type { LiveSession } from "../../feature.ts";
import type { Corrected } from "../../protocol/client/corrections.ts";
import type { RewindChoice } from "../../protocol/client/rewind.ts";
import { FloeError } from "../../protocol/failure.ts";
import { rewindFiles } from "../../state/checkpoint-rewind.ts";
import { findExchange, type FoundExchange, lastEvent, noExchange, textOf } from "./history.ts";

export interface Correction {
  at?: number;
  files?: RewindChoice;
  /** Starts the task that takes the exchange's place. It appends before it first waits. */
  resend?: (dropped: FoundExchange) => Promise<void>;
}

/**
 * Drops an exchange and all after it. The new segment repeats the one that the exchange began in,
 * as it was then, so a later compaction is dropped too and the provider's cache still hits.
 */
export async function dropExchange(
  session: LiveSession,
  { at, files, resend }: Correction,
): Promise<Corrected> {
  const { journal } = session;
  session.requireIdle();
  const { lastCommandId, segmentStart } = journal.summary;

  const exchange = await findExchange(journal, at);
  const { at: from, prompt, earlier } = exchange;
  const opening = earlier.findLastIndex(({ record }) => record.type === "session_meta");
  const [meta, ...kept] = earlier.slice(opening).map(({ record }) => record);
  if (meta?.type !== "session_meta") throw noExchange();

  const restored = files && (await rewindFiles(session, files));
  session.closing.throwIfAborted();
  const now = journal.summary;
  if (now.lastCommandId !== lastCommandId || now.segmentStart !== segmentStart) {
    throw new FloeError("busy", "The conversation has moved on meanwhile. Try again.");
  }

  // One write holds it all, so that a crash cannot drop a message and fail to send it again.
  journal.append(meta.payload);
  journal.appendCopies(kept, "kept");
  journal.append({ type: "undo", from, last_outcome: lastEvent(earlier, "task_end")?.outcome });
  await (resend ? resend(exchange) : journal.save());
  return { text: textOf(prompt), files: restored?.rewound };
}
