import type { Clock, Files, Ground, Runtime, TerminalSize } from "../../ports.ts";
import type { Checkpoints } from "../../protocol/checkpoints.ts";
import { nameOf } from "../../protocol/paths.ts";
import { runtimeIdOf } from "../../protocol/runner-runtime.ts";
import type { SessionSummary } from "../../protocol/summary.ts";
import { CheckedOutGround } from "./checked-out-ground.ts";
import type { Connection } from "./connection.ts";
import { remoteFiles } from "./remote-files.ts";
import { type JobPlace, type JobPlan, RemoteJob } from "./remote-job.ts";

const UNKNOWN_MACHINE = { platform: "a paired runner", osVersion: "unknown", shell: "bash" };
const TERMINAL_BACKLOG_BYTES = 128 * 1024;

/** One session's runtime on a runner. */
export class RemoteSession {
  readonly runtime: Runtime;
  /** The running task's Stop. The agent waits for a runner that is away until it aborts. */
  #task?: AbortSignal;
  readonly #place: JobPlace;
  readonly #followed = new Set<RemoteJob>();

  constructor(
    private readonly connection: Connection,
    private readonly ground: Ground,
    services: { files: Files; clock: Clock },
    id = runtimeIdOf(connection.record.id),
  ) {
    const session = nameOf(ground.scratchpad);
    const checkout = new CheckedOutGround(connection, services.files, ground);
    const { description, rights } = connection.record;
    const { workspace } = ground;
    this.#place = { connection, checkout, session };
    this.runtime = {
      id,
      about: description?.about ?? UNKNOWN_MACHINE,
      get ground() {
        return { workspace, ...checkout.folders };
      },
      files: remoteFiles(connection, checkout, () => this.#task),
      filesAsPerson: remoteFiles(connection, checkout, () => undefined),
      checkpoints: rights.includes("shell") ? this.#checkpoints() : undefined,
      // It fails only where the call that is being judged would fail too.
      realPath: (path) =>
        connection.call("file.realPath", { path }, { patience: this.#task }).catch(() => path),
      clock: reachableTime(connection, services.clock),
      start: ({ id = crypto.randomUUID(), line, cwd, env, interactive }, onOutput) => {
        const work = { kind: "command", line, cwd, env, interactive } as const;
        return this.#follow(() => ({ id: `${session}/${id}`, work }), onOutput);
      },
      attach: (id, onOutput, backlog) =>
        this.#follow(() => ({ id: `${session}/${id}`, backlog }), onOutput),
      ...(description?.hasTerminal && {
        openTerminal: (size, onOutput) => {
          const terminal = this.#follow((patience) => this.#planTerminal(size, patience), onOutput);
          terminal.resize(size);
          return terminal;
        },
      }),
    };
  }

  beginTask(stopped: AbortSignal): void {
    this.#task = stopped;
    stopped.addEventListener("abort", () => this.connection.probe());
  }

  /** Resolves once the runner is there or the task is stopped, and rejects if it never will be. */
  async reachable(stopped: AbortSignal): Promise<void> {
    await this.connection
      .persist(async () => {}, stopped)
      .catch((thrown: unknown) => {
        if (!stopped.aborted) throw thrown;
      });
  }

  endTask(): void {
    this.#task = undefined;
  }

  /** Whether it follows the runner's job of this id, or its session lists that. */
  owns(id: string, { jobs = [] }: Pick<SessionSummary, "jobs">): boolean {
    const isListed = jobs.some(({ commandId }) => `${this.#place.session}/${commandId}` === id);
    return isListed || [...this.#followed].some((job) => job.id === id);
  }

  /** Ends the commands that a dead engine left running. */
  async endStrays(isKept: (id: string) => boolean): Promise<void> {
    const { connection, session } = this.#place;
    const patience = connection.closed;
    if (!connection.record.rights.includes("shell")) return;
    for (const { id, isTerminal } of await connection.call("job.list", { session }, { patience })) {
      if (!isTerminal && !isKept(id)) await connection.call("job.kill", { id });
    }
  }

  get isGuest(): boolean {
    return this.ground.guest !== undefined;
  }

  /** It never waits: a runner that is away hears of it later. */
  release(): void {
    const { connection, checkout, session } = this.#place;
    const { guest, workspace } = this.ground;
    if (checkout.release()) connection.release({ session: guest ?? session, workspace });
  }

  #follow(
    plan: ConstructorParameters<typeof RemoteJob>[1],
    print: (text: string) => void,
  ): RemoteJob {
    const job = new RemoteJob(this.#place, plan, print);
    this.#followed.add(job);
    void job.exited.then(() => job.jobs).then(() => this.#followed.delete(job));
    return job;
  }

  /** A reloaded tab gets its shell back. */
  async #planTerminal(size: TerminalSize, patience: AbortSignal): Promise<JobPlan> {
    const { connection, session } = this.#place;
    const running = await connection.call("job.list", { session }, { patience });
    const kept = running.find((job) => job.isTerminal);
    if (kept) return { id: kept.id, backlog: TERMINAL_BACKLOG_BYTES };
    return {
      id: crypto.randomUUID(),
      work: { kind: "terminal", cwd: this.ground.workspace, size },
    };
  }

  #checkpoints(): Checkpoints {
    const { connection, session } = this.#place;
    const history = { session, workspace: this.ground.workspace };
    return {
      take: () => connection.call("checkpoint.take", history, { patience: this.#task }),
      setWorking: (working) =>
        connection.call("checkpoint.setWorking", { ...history, working }, { patience: this.#task }),
      revisions: (from, to) => connection.call("checkpoint.revisions", { ...history, from, to }),
      list: (checkpoint) => connection.call("checkpoint.list", { ...history, checkpoint }),
      read: (hash) => connection.download("checkpoint.read", { ...history, hash }),
      restore: (changes) =>
        connection.call("checkpoint.restore", { ...history, once: crypto.randomUUID(), changes }),
      release: async () => this.release(),
    };
  }
}

/** A sleep that ends while the runner is away starts again when it is back. */
function reachableTime(connection: Connection, clock: Clock): Clock {
  const isWaiting = (signal?: AbortSignal): boolean => connection.isAway && !signal?.aborted;
  return {
    now: () => clock.now(),
    async sleep(ms, signal) {
      for (;;) {
        await clock.sleep(ms, signal);
        if (!isWaiting(signal)) return;
        while (isWaiting(signal)) await connection.changed.next(signal);
      }
    },
  };
}
