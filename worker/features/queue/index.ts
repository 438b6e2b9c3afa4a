import { composeMessage, storeUploads } from "../../compose/index.ts";
import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import { thinkingAt } from "../../protocol/events.ts";
import { FloeError } from "../../protocol/failure.ts";
import { formatMarker } from "../../protocol/markers.ts";
import { userMessage } from "../../protocol/messages.ts";
import type { QueuedMessage } from "../../protocol/queue.ts";

const MAX_QUEUED = 20;

/** Messages sent during a task. Each leaves the queue in the same write that delivers it. */
export function queue(host: FeatureHost): Feature {
  const { sessions } = host;

  function find(sessionId: string, id: string): [LiveSession, QueuedMessage] {
    const session = sessions.get(sessionId);
    const message = session.journal.summary.queue?.find((one) => one.id === id);
    if (message) return [session, message];
    throw new FloeError("delivered", "That message has left the queue already.");
  }

  /** After a stop or a failure the queue waits, since the person may have changed their mind. */
  function followUp(session: LiveSession): void {
    const { task, queue: waiting } = session.journal.summary;
    const next = waiting?.find(({ held }) => !held);
    // A failed write is announced by the session.
    if (next && !task && session.isHere) startWith(session, next).catch(() => {});
  }

  async function startWith(
    session: LiveSession,
    { id, text, sender, thinking_level }: QueuedMessage,
  ): Promise<void> {
    const parts = sender ? [userMessage(text, sender)] : await composeMessage(host, session, text);
    if (isWaiting(session, id))
      await session.begin(id, [
        ...thinkingAt(thinking_level),
        { type: "message_unqueued", id },
        ...parts,
      ]);
  }

  return {
    async betweenTurns(session, stopped) {
      const { journal } = session;
      const next = (): QueuedMessage | undefined =>
        journal.summary.queue?.find(({ when }) => when === "next_turn");
      for (let message = next(); message && !stopped.aborted; message = next()) {
        const { id, text, sender } = message;
        const parts = sender
          ? [userMessage(formatMarker("user_steering", { body: text }), sender)]
          : await composeMessage(host, session, text, { steers: true });
        if (isWaiting(session, id)) journal.append({ type: "message_unqueued", id }, ...parts);
      }
    },
    onTaskEnd: followUp,
    onArrive: followUp,
    onStart: () => sessions.all.forEach(followUp),

    commands: {
      async "queue.add"({ sessionId, when, thinking_level, ...sent }, id) {
        const session = sessions.get(sessionId);
        const { task, queue: waiting = [], lastQueuedId, lastCommandId } = session.journal.summary;
        if ([lastQueuedId, lastCommandId, ...waiting.map((one) => one.id)].includes(id)) return;
        if (task && waiting.length >= MAX_QUEUED) {
          throw new FloeError("queue_full", `${MAX_QUEUED} messages are waiting already.`);
        }
        const text = await storeUploads(session, sent);
        const parts = session.journal.summary.task ? [] : await composeMessage(host, session, text);
        // A task may have begun meanwhile.
        if (!session.journal.summary.task)
          return session.begin(id, [...thinkingAt(thinking_level), ...parts]);
        await session.record({
          type: "message_queued",
          id,
          text,
          when,
          ...(thinking_level && { thinking_level }),
        });
      },

      async "queue.recall"({ sessionId, id }) {
        const [session, { text }] = find(sessionId, id);
        await session.record({ type: "message_unqueued", id, recalled: true });
        return text;
      },

      async "queue.send"({ sessionId, id }) {
        const [session, message] = find(sessionId, id);
        if (!session.journal.summary.task) return startWith(session, message);
        const { text, sender } = message;
        await session.record({ type: "message_queued", id, text, sender, when: "next_turn" });
      },
    },
  };
}

/** A message can be recalled while its files are being read. */
function isWaiting({ journal }: LiveSession, id: string): boolean {
  return journal.summary.queue?.some((message) => message.id === id) ?? false;
}
