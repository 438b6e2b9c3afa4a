import { EventEmitter, on } from "node:events";
import type { Client, SessionEvent } from "../../worker/protocol/client/index.ts";

type Events = AsyncIterable<[sessionId: string, event: SessionEvent]>;

/** The events of a session and of the subagents that it starts, each from its place in `starts`. */
export function followFamily(
  client: Client,
  rootId: string,
  starts: Map<string, number>,
  lost?: AbortSignal,
): { events: Events; end: () => void } {
  const feed = new EventEmitter();
  const events = on(feed, "event", { signal: lost }) as Events;
  const subscriptions = new Map<string, () => void>();

  function follow(sessionId: string): void {
    if (subscriptions.has(sessionId)) return;
    const topic = { name: "session", sessionId, from: starts.get(sessionId) ?? 0 } as const;
    const unsubscribe = client.subscribe(topic, (event) => {
      feed.emit("event", sessionId, event);
      for (const { type, payload } of event.type === "records" ? event.records : []) {
        if (type === "event_msg" && payload.type === "subagent") follow(payload.session_id);
      }
    });
    subscriptions.set(sessionId, unsubscribe);
  }

  follow(rootId);
  return { events, end: () => subscriptions.forEach((unsubscribe) => unsubscribe()) };
}
