// Messages that were sent during a task, and that the model has not seen yet.
import type { ThinkingLevel } from "./settings.ts";

export interface QueuedMessage {
  /** The id of the command that queued it. */
  id: string;
  text: string;
  /** At the next gap between turns, or once the task is done. */
  when: "next_turn" | "after_task";
  sender?: "parent_agent";
  /** For the task that it starts. */
  thinking_level?: ThinkingLevel;
  /** Its task did not finish, so it starts none by itself until the model has been asked again. */
  held?: boolean;
}

/** With an id that is in the queue, it replaces that message. */
export interface MessageQueued extends Omit<QueuedMessage, "held"> {
  type: "message_queued";
}

/** Stored together with the delivered message, unless it was `recalled`. */
export interface MessageUnqueued {
  type: "message_unqueued";
  id: string;
  recalled?: true;
}

export function holdQueue(
  queue: QueuedMessage[] | undefined,
  held: boolean,
): QueuedMessage[] | undefined {
  return queue?.map((message) => ({ ...message, held }));
}

export function foldQueue(
  queue: QueuedMessage[] = [],
  event: MessageQueued | MessageUnqueued,
): QueuedMessage[] | undefined {
  const rest = queue.filter(({ id }) => id !== event.id);
  if (event.type === "message_unqueued") return rest.length > 0 ? rest : undefined;
  const { type: _type, ...message } = event;
  return [...rest, message];
}
