import { existsSync } from "node:fs";
import { z } from "zod";
import { MAX_PAYLOAD_BYTES } from "../../../relay/link/channel.ts";
import type { Exchange } from "../../../relay/link/peer.ts";
import { Pulse } from "../../../relay/link/pulse.ts";
import type { JobEvent, JobInput, RunnerInput } from "../../../worker/protocol/runner.ts";
import type { Spool } from "./spool.ts";

const READ_BYTES = 4 * MAX_PAYLOAD_BYTES;

export const jobRecordSchema = z.object({
  version: z.literal(1),
  /** Of what was asked. Absent for an id that was barred before anything was. */
  hash: z.string().optional(),
  /** `at` is the length of the output when the line exited. */
  exit: z.object({ code: z.int(), lingers: z.boolean(), at: z.int() }).optional(),
  /** Its device asked for its end while it ran. */
  killed: z.boolean().optional(),
  /** The length of the output, once all has ended. */
  length: z.int().optional(),
});
export type JobRecord = z.infer<typeof jobRecordSchema>;

/** A command or a terminal. */
export interface Running {
  exited: Promise<number>;
  readonly jobs?: Promise<unknown>;
  take(input: JobInput): void;
  kill(): void;
}

/** A job as its readers see it, whether it is running or only recorded. */
export class Job {
  running?: Running;
  readonly #changed = new Pulse();
  #unspooled = false;

  constructor(
    readonly record: JobRecord,
    readonly spool: Spool,
  ) {}

  /** A command whose output cannot be kept is ended, since it would go on unseen. */
  readonly print = (text: string): void => {
    if (this.#unspooled || this.record.length !== undefined) return;
    try {
      this.spool.append(Buffer.from(text));
    } catch {
      this.#unspooled = true;
      this.running?.kill();
    }
    this.#changed.fire();
  };

  /** Follows the job to its end. `save` stores the record. */
  async follow(running: Running, save: () => Promise<void>): Promise<void> {
    this.running = running;
    const code = await running.exited;
    this.record.exit = { code, lingers: running.jobs !== undefined, at: this.spool.length };
    if (running.jobs) {
      this.#changed.fire();
      await save();
      await running.jobs;
    }
    this.record.length = this.spool.length;
    this.spool.close();
    this.running = undefined;
    this.#changed.fire();
    await save();
  }

  kill(): void {
    if (!this.running) return;
    this.record.killed = true;
    this.running.kill();
  }

  async read(
    { offset, until, backlog = Infinity }: RunnerInput<"job.read">,
    exchange: Exchange,
  ): Promise<JobEvent> {
    const { spool, record } = this;
    const buffer = Buffer.allocUnsafe(READ_BYTES);
    const wanted = spool.length - backlog;
    for (;;) {
      exchange.signal.throwIfAborted();
      const end = (until === "exit" ? record.exit?.at : undefined) ?? spool.length;
      if (offset < end) {
        const held = existsSync(spool.file) ? spool.heldFrom(Math.max(offset, wanted)) : end;
        if (held > offset) return { type: "gap", offset: Math.min(held, end) };
        const bytes = spool.read(offset, end, buffer);
        if (bytes.length === 0) return { type: "gap", offset: end };
        await exchange.send(bytes);
        offset += bytes.length;
      } else if (record.exit && (until === "exit" || record.length !== undefined)) {
        const { code, lingers } = record.exit;
        // A line that left jobs behind had exited before any kill.
        const killed = record.killed && (until === "end" || !lingers);
        return { type: "exit", code, lingers, ...(killed && { killed }) };
      } else if (this.running) {
        await this.#changed.next(exchange.signal);
      } else {
        return { type: "lost" };
      }
    }
  }
}
