import { extend, textOf, withText } from "../../../../worker/protocol/fragments.ts";
import type { ToolCall } from "../../../../worker/protocol/messages.ts";
import type { SessionSummary } from "../../../../worker/protocol/summary.ts";
import type { Fragment, TraceRecord } from "../../../../worker/protocol/trace.ts";
import type { OmniMessage } from "../../../sdk/messages.ts";
import type { Engine } from "../engine.ts";

/** What one session has open: the call that waits for approval, and the parts that stream. */
export class Activity {
  question?: OmniMessage<ToolCall>;
  #calls = new Map<string, OmniMessage<ToolCall>>();
  #parts = new Map<string, { whole: Fragment; stop?: Fragment }>();

  /** As of `summary`. */
  static async of(engine: Engine, summary: SessionSummary): Promise<Activity> {
    const activity = new Activity();
    if (!summary.task) return activity;
    const { id: sessionId, segmentStart: from, length: to } = summary;
    for (const record of await engine.query("session.records", { sessionId, from, to })) {
      activity.apply(record);
    }
    return activity;
  }

  /** A part that has stopped stays until its reply is stored, since no history has it before. */
  get fragments(): Fragment[] {
    return [...this.#parts.values()].flatMap(({ whole, stop }) => (stop ? [whole, stop] : [whole]));
  }

  apply(record: TraceRecord): void {
    if (record.type === "session_meta") return;
    const { payload } = record;
    switch (payload.type) {
      case "tool_call":
        this.#calls.set(payload.tool_call_id, { ...record, type: "model_msg", payload });
        break;
      case "approval_request":
        this.question = record.copy ? undefined : this.#calls.get(payload.tool_call_id);
        break;
      case "approval_decision":
        this.question = undefined;
        break;
      case "tool_call_output":
        this.#calls.delete(payload.tool_call_id);
        this.#parts.delete(payload.tool_call_id);
        break;
      case "request_end":
      case "task_end":
        this.question = undefined;
        this.#parts.clear();
        break;
      default:
    }
  }

  stream(fragment: Fragment): void {
    const key = "index" in fragment ? `\0${fragment.index}` : fragment.tool_call_id;
    const before = this.#parts.get(key)?.whole;
    const text = extend(before ? textOf(before) : "", fragment);
    const whole = { ...withText(before ?? fragment, text), event_type: "start" as const };
    this.#parts.set(key, { whole, stop: fragment.event_type === "stop" ? fragment : undefined });
  }
}
