import type { LiveSession } from "../../feature.ts";
import type { Checkpoints } from "../../protocol/checkpoints.ts";
import { toFailure } from "../../protocol/failure.ts";

/** Takes one session's checkpoints. A failure is noted in the trace, and the task goes on. */
export class Recorder {
  #runningCalls = 0;
  #marked?: Promise<void>;
  /** The command whose task failed to take one. It is not slowed down by further tries. */
  #failedIn?: string;
  /** What the calls since the last checkpoint could do, if there were any. */
  #calls?: "read" | "change";
  /** The checkpoint that the store took as the last of them ended. */
  #taken?: number;

  constructor(private readonly session: LiveSession) {}

  /** The record shares a write with whatever the loop does next. */
  async checkpoint(): Promise<void> {
    const [calls, taken] = [this.#calls, this.#taken];
    this.forgetCalls();
    // On a disk a checkpoint looks at every file. What others changed meanwhile is in the next.
    if (calls === "read") return;
    await this.#try(async (checkpoints) => {
      const checkpoint = taken ?? (await checkpoints.take());
      this.session.journal.append({ type: "checkpoint", checkpoint });
    });
  }

  noteCall(): void {
    this.#calls ??= "read";
  }

  forgetCalls(): void {
    this.#calls = this.#taken = undefined;
  }

  /** Calls run together, and the agent is at work until the last has ended. */
  async during<Value>(call: () => Promise<Value>): Promise<Value> {
    this.#calls = "change";
    if (this.#runningCalls++ === 0) this.#marked = this.#setWorking(true);
    await this.#marked;
    try {
      return await call();
    } finally {
      if (--this.#runningCalls === 0) await this.#setWorking(false);
    }
  }

  #setWorking(working: boolean): Promise<void> {
    return this.#try(async (checkpoints) => {
      this.#taken = await checkpoints.setWorking(working);
    });
  }

  async #try(work: (checkpoints: Checkpoints) => Promise<void>): Promise<void> {
    const { journal, runtime } = this.session;
    const { lastCommandId } = journal.summary;
    const hasFailed = this.#failedIn !== undefined && this.#failedIn === lastCommandId;
    if (!runtime.checkpoints || hasFailed) return;
    try {
      await work(runtime.checkpoints);
    } catch (thrown) {
      this.#failedIn = lastCommandId;
      journal.append({ type: "checkpoint_failed", reason: toFailure(thrown).message });
    }
  }
}
