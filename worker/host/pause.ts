// The places at which a task can be left open for another engine: no request and no call runs.
import { Pulse } from "../../relay/link/pulse.ts";
import type { Task } from "../loop/task.ts";
import { FloeError } from "../protocol/failure.ts";

/** Thrown through the loop, which then leaves its task open. */
export const PAUSED = new FloeError("paused", "The task was paused between two turns.");

export class Pause {
  readonly #asked = new Pulse();

  constructor(private readonly isWanted: () => boolean) {}

  /** Tells a task that waits for an answer to look again whether a pause is wanted. */
  wake(): void {
    this.#asked.fire();
  }

  /** The same task, which throws `PAUSED` at the first such place once a pause is wanted. */
  applyTo(task: Task): Task {
    const check = (): void => {
      if (this.isWanted() && !task.signal.aborted) throw PAUSED;
    };
    return {
      ...task,
      async beforeRequest() {
        const ending = await task.beforeRequest();
        if (!ending) check();
        return ending;
      },
      async beforeEnd() {
        // It would wait for subagents that are paused themselves.
        if (task.journal.summary.subagents?.some(({ open }) => open)) check();
        return task.beforeEnd();
      },
      ask: async (call, byMode, signal) => {
        const over = new AbortController();
        const waiting = AbortSignal.any([signal, over.signal]);
        const answer = task.ask(call, byMode, waiting);
        // An answer that is there already wins the race.
        await Promise.race([answer, this.#untilDue(task, waiting)]);
        over.abort();
        const verdict = await answer;
        if (!verdict && !signal.aborted) throw PAUSED;
        return verdict;
      },
    };
  }

  /** The calls that were allowed ahead of the question have to end first. */
  async #untilDue({ context, journal }: Task, signal: AbortSignal): Promise<void> {
    const isAlone = (): boolean => context.unanswered.every(({ decision }) => !decision);
    while (!signal.aborted && !(this.isWanted() && isAlone())) {
      await (this.isWanted() ? journal.nextRecord(signal) : this.#asked.next(signal));
    }
  }
}
