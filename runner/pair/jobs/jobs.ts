// Each job runs once: its id is on disk before it starts, and stays there long after.
import { createHash } from "node:crypto";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { oneAtATime } from "../../../worker/protocol/one-at-a-time.ts";
import type { JobWork, RunnerOutput } from "../../../worker/protocol/runner.ts";
import { ignoreMissing } from "../../node/disk-error.ts";
import { readRecord, writeRecord } from "../home.ts";
import { Job, jobRecordSchema, type Running } from "./job.ts";
import { HALF_SPOOL_BYTES, Spool } from "./spool.ts";

const MAX_RUNNING = 128;
const DAY_MS = 86_400_000;
const KEEP_RECORD_MS = 30 * DAY_MS;
const KEEP_OUTPUT_MS = DAY_MS;
const KEEP_OUTPUT_BYTES = 512 * 1024 * 1024;
const PRUNE_EVERY_MS = DAY_MS / 24;

/** Ids are the device's own choice, so one device cannot name another's job. */
export interface JobName {
  device: string;
  id: string;
}

export interface JobRequest extends JobName {
  session: string;
  work: JobWork;
}

interface Live extends JobRequest {
  job: Job;
  ended: Promise<void>;
}

export class Jobs {
  readonly #live = new Map<string, Live>();
  /** Whatever may create a record goes one at a time. */
  readonly #inTurn = oneAtATime();
  #prunedAt = 0;
  #spooledSince = 0;

  constructor(private readonly folder: string) {}

  /** `prepare` may refuse, which records nothing. What it returns starts the work. */
  start(
    request: JobRequest,
    prepare: () => Promise<(print: (text: string) => void) => Running>,
  ): Promise<void> {
    const key = keyOf(request);
    const hash = hashOf(request.work);
    return this.#inTurn(async () => {
      const known = await this.#find(key);
      if (known && (known.record.hash ?? hash) === hash) return;
      if (known) throw new FloeError("job_conflict", "This id was used for another command.");
      if (this.#live.size >= MAX_RUNNING) {
        throw new FloeError("busy", `The runner has ${MAX_RUNNING} commands running. Stop some.`);
      }
      const launch = await prepare();
      const job = new Job({ version: 1, hash }, new Spool(this.#file(key, "out")));
      const save = (): Promise<void> => writeRecord(this.#file(key, "json"), job.record);
      await save();
      // An outcome that cannot be stored is later read as unknown, which is safe.
      const ended = job.follow(launch(job.print), () => save().catch(() => {}));
      this.#live.set(key, { ...request, job, ended });
      void ended.then(() => this.#retire(key, job));
    });
  }

  /** `no_job` means that it never started, and never will. */
  async get(name: JobName): Promise<Job> {
    const job = await this.#findOrBar(keyOf(name));
    if (job?.record.hash !== undefined) return job;
    throw new FloeError("no_job", "The runner never started this command.");
  }

  async kill(name: JobName): Promise<void> {
    (await this.#findOrBar(keyOf(name)))?.kill();
  }

  list(device: string, session: string): RunnerOutput<"job.list"> {
    return this.#of(device, session).map(({ id, work }) => ({
      id,
      isTerminal: work.kind === "terminal",
    }));
  }

  /** Whether a command line of the session has yet to exit. */
  isBusy(device: string, session: string): boolean {
    return this.#of(device, session).some(
      ({ work, job }) => work.kind === "command" && !job.record.exit,
    );
  }

  /** Resolves once they are gone. `why` ends their output. */
  async end(chosen: (request: JobRequest) => boolean, why: string): Promise<void> {
    // After any start that is under way.
    const doomed = await this.#inTurn(async () => [...this.#live.values()].filter(chosen));
    for (const { job } of doomed) {
      job.print(`\n[${why}]\n`);
      job.running?.kill();
    }
    await Promise.all(doomed.map(({ ended }) => ended));
  }

  #of(device: string, session: string): Live[] {
    return [...this.#live.values()].filter(
      (one) => one.device === device && one.session === session && one.job.running,
    );
  }

  /** Waits for a start that is under way. An unknown id is barred, since its start may yet come. */
  async #findOrBar(key: string): Promise<Job | undefined> {
    return (
      this.#live.get(key)?.job ??
      this.#inTurn(async () => {
        const known = await this.#find(key);
        if (!known) await writeRecord(this.#file(key, "json"), { length: 0 });
        return known;
      })
    );
  }

  async #find(key: string): Promise<Job | undefined> {
    const live = this.#live.get(key);
    if (live) return live.job;
    const record = await readRecord(this.#file(key, "json"), jobRecordSchema);
    if (!record) return undefined;
    const file = this.#file(key, "out");
    const size = (await stat(file).catch(ignoreMissing))?.size ?? 0;
    // After a crash, nothing says where a full ring begins.
    const length = record.length ?? (size < 2 * HALF_SPOOL_BYTES ? size : HALF_SPOOL_BYTES);
    return new Job(record, new Spool(file, length));
  }

  #retire(key: string, job: Job): void {
    this.#live.delete(key);
    this.#spooledSince += job.spool.length;
    const isDue = Date.now() - this.#prunedAt > PRUNE_EVERY_MS;
    if (!isDue && this.#spooledSince < KEEP_OUTPUT_BYTES / 4) return;
    [this.#prunedAt, this.#spooledSince] = [Date.now(), 0];
    // The next one tries again.
    this.#prune().catch(() => {});
  }

  async #prune(): Promise<void> {
    const files = [];
    for (const name of await readdir(this.folder)) {
      const stats = await stat(join(this.folder, name)).catch(ignoreMissing);
      if (stats && !this.#live.has(name.replace(/\..*/, ""))) files.push({ name, stats });
    }
    let kept = 0;
    for (const { name, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      const age = Date.now() - stats.mtimeMs;
      const isSpent = name.endsWith(".out")
        ? age > KEEP_OUTPUT_MS || (kept += stats.size) > KEEP_OUTPUT_BYTES
        : age > KEEP_RECORD_MS;
      if (isSpent) await rm(join(this.folder, name), { force: true });
    }
  }

  #file(key: string, kind: "json" | "out"): string {
    return join(this.folder, `${key}.${kind}`);
  }
}

function keyOf({ device, id }: JobName): string {
  return createHash("sha256").update(`${device} ${id}`).digest("hex");
}

/** Variables are left out, since a vault may change between a command and a reload. */
function hashOf(work: JobWork): string {
  const asked = [work.cwd, work.kind === "command" ? work.line : null];
  return createHash("sha256").update(JSON.stringify(asked)).digest("hex");
}
