// An answer from elsewhere may come late, and some providers use the same call ids on every turn.
// So it is tied to the question that the device had seen, and the trace says what became of it.
import type { LiveSession } from "../../../feature.ts";
import type { Journal } from "../../../loop/journal.ts";
import type { ApprovalDecision } from "../../../protocol/events.ts";
import { FloeError } from "../../../protocol/failure.ts";

/** Little is recorded while a question is open, so it is among the last that a device has seen. */
const LOOK_BACK_RECORDS = 500;

export interface Answer {
  toolCallId: string;
  decision: "allow" | "deny";
  /** How many of the session's records the device had. */
  seen: number;
}

type Fate = ApprovalDecision["decision"] | "open" | "gone";

/** Resolves once the question is stored as decided this way, by whomever. `give` answers it. */
export async function answerOnce(
  session: LiveSession,
  { toolCallId, decision, seen }: Answer,
  give: () => Promise<void>,
): Promise<void> {
  const { journal, closing } = session;
  for (let isGiven = false; ;) {
    const { length } = journal.summary;
    const fate = await fateOf(journal, toolCallId, { seen, length });
    closing.throwIfAborted();
    if (fate === decision) return journal.save();
    if (fate !== "open") throw new FloeError("answered", TOO_LATE[fate]);
    if (journal.summary.length > length) continue;
    const news = journal.nextRecord(closing);
    if (!isGiven) await give();
    isGiven = true;
    await news;
  }
}

const TOO_LATE: Record<Exclude<Fate, "open">, string> = {
  allow: "This was allowed on another device first.",
  deny: "This was denied on another device first.",
  forbidden: "This call was refused by a rule.",
  gone: "This call no longer waits for an answer.",
};

async function fateOf(
  journal: Journal,
  callId: string,
  { seen, length }: { seen: number; length: number },
): Promise<Fate> {
  const from = Math.max(0, Math.min(seen, length) - LOOK_BACK_RECORDS);
  let fate: Fate = "gone";
  for (const [offset, { type, payload, copy }] of (await journal.read(from, length)).entries()) {
    if (type !== "event_msg" || copy) continue;
    const isThisCall = "tool_call_id" in payload && payload.tool_call_id === callId;
    if (payload.type === "approval_request" && isThisCall && from + offset < seen) fate = "open";
    if (fate !== "open") continue;
    if (payload.type === "approval_decision" && isThisCall) fate = payload.decision;
    if (payload.type === "task_end") fate = "gone";
  }
  return fate;
}
