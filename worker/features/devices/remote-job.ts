import type { Process, Terminal, TerminalSize } from "../../ports.ts";
import { attempt, toFailure } from "../../protocol/failure.ts";
import type { JobEvent, JobInput, JobWork } from "../../protocol/runner.ts";
import type { CheckedOutGround } from "./checked-out-ground.ts";
import { ask, BRIEF_WAIT_MS, type Connection } from "./connection.ts";

const EXIT = { notStarted: 126, killed: 137, unknown: 255 };
/** Input past this is dropped while the runner is away. */
const MAX_UNSENT_LENGTH = 4 * 1024 * 1024;

const LOST =
  "The runner stopped while this ran, so its outcome is unknown. It was ended and not run again. " +
  "Check what it did before repeating it.";
const KILLED_EARLIER =
  "Floe stopped this as it was closed or reloaded, so it may have done only part of its work.";
const NEVER_STARTED = "This never reached the runner, and was not run.";
const KILL_PENDING = "It will be ended when the runner is back.";

/** What to follow. Without `work`, it is a job that was started earlier. */
export interface JobPlan {
  id: string;
  work?: JobWork;
  /** Of what was printed before now, only this many bytes are wanted. */
  backlog?: number;
}

export interface JobPlace {
  connection: Connection;
  checkout: CheckedOutGround;
  session: string;
}

/** A command or terminal on the runner, followed by offset through any number of connections. */
export class RemoteJob implements Process, Terminal {
  readonly exited: Promise<number>;
  jobs?: Promise<undefined>;
  /** Set once the runner may have heard of it. */
  id?: string;

  /** Aborts a little after a kill, so that a runner that is away cannot hold that up. */
  readonly #patience = new AbortController();
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #offset = 0;
  #isKilled = false;
  #isOver = false;
  #unsent: JobInput[] = [];
  #unsentLength = 0;
  #sending: Promise<unknown>;

  constructor(
    private readonly place: JobPlace,
    plan: (patience: AbortSignal) => JobPlan | Promise<JobPlan>,
    private readonly onOutput: (text: string) => void,
  ) {
    const started = this.#start(plan);
    this.#sending = started.catch(() => {});
    this.exited = this.#run(started);
  }

  write(text: string): void {
    if (this.#unsentLength + text.length > MAX_UNSENT_LENGTH) return;
    this.#unsentLength += text.length;
    this.#send({ type: "write", text });
  }

  endInput(): void {
    this.#send({ type: "endInput" });
  }

  interrupt(): void {
    this.#send({ type: "interrupt" });
  }

  resize(size: TerminalSize): void {
    this.#send({ type: "resize", size });
  }

  kill(): void {
    if (this.#isKilled || this.#isOver) return;
    this.#isKilled = true;
    if (this.id === undefined) return this.#patience.abort();
    this.#tellToKill(this.id);
    AbortSignal.timeout(BRIEF_WAIT_MS).onabort = () => this.#patience.abort();
  }

  async #start(plan: (patience: AbortSignal) => JobPlan | Promise<JobPlan>): Promise<JobPlan> {
    const { connection, checkout, session } = this.place;
    const { signal: patience } = this.#patience;
    const planned = await plan(patience);
    const { id, work } = planned;
    if (work) {
      await checkout.sync(patience);
      patience.throwIfAborted();
    }
    this.id = id;
    if (work) await connection.call("job.start", { id, session, work }, { patience });
    else if (this.#isKilled) this.#tellToKill(id);
    return planned;
  }

  async #run(started: Promise<JobPlan>): Promise<number> {
    let hasStarted = false;
    try {
      const { id, backlog } = await started;
      hasStarted = true;
      const event = await this.#follow(id, "exit", backlog);
      if (event.type === "exit" && event.lingers) this.jobs = this.#outlast(id);
      else this.#isOver = true;
      await this.#writeBack();
      return event.type === "exit" ? event.code : EXIT.unknown;
    } catch (thrown) {
      this.#giveUp(thrown);
      if (this.#isKilled) return EXIT.killed;
      return hasStarted ? EXIT.unknown : EXIT.notStarted;
    }
  }

  async #outlast(id: string): Promise<undefined> {
    await this.#follow(id, "end").catch((thrown: unknown) => this.#giveUp(thrown));
    this.#isOver = true;
    await this.#writeBack();
  }

  async #follow(id: string, until: "exit" | "end", backlog?: number): Promise<JobEvent> {
    const onData = (chunk: Uint8Array): void => {
      this.#offset += chunk.length;
      const text = this.#decoder.decode(chunk, { stream: true });
      if (text) this.onOutput(text);
    };
    for (; ; backlog = undefined) {
      const event = await this.place.connection.persist(
        (peer) => ask(peer, "job.read", { id, offset: this.#offset, until, backlog }, { onData }),
        this.#patience.signal,
      );
      if (event.type === "lost") this.#note(LOST);
      if (event.type === "exit" && event.killed && !this.#isKilled) this.#note(KILLED_EARLIER);
      if (event.type !== "gap") return event;
      this.#note(`${event.offset - this.#offset} bytes of output were left out.`);
      this.#offset = event.offset;
      this.#decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    }
  }

  async #writeBack(): Promise<void> {
    const synced = await attempt(() => this.place.checkout.sync(this.#patience.signal));
    if (synced.ok || this.#isKilled) return;
    this.#note(`Changes to the agent's own files are not saved yet: ${synced.error.message}`);
  }

  #giveUp(thrown: unknown): void {
    const { code, message } = toFailure(thrown);
    this.#isOver = true;
    if (code === "no_job") this.#note(NEVER_STARTED);
    else if (!this.#isKilled) this.#note(message);
    else if (this.id !== undefined) this.#note(`${message} ${KILL_PENDING}`);
  }

  #tellToKill(id: string): void {
    const { connection } = this.place;
    connection.call("job.kill", { id }, { patience: connection.closed }).catch(() => {});
    connection.probe();
  }

  /** One request at a time keeps input in order; what is typed meanwhile goes in the next. */
  #send(input: JobInput): void {
    if (this.#isOver || this.#unsent.push(input) > 1) return;
    this.#sending = this.#sending.then(() => {
      const { id } = this;
      const inputs = this.#unsent;
      [this.#unsent, this.#unsentLength] = [[], 0];
      if (id === undefined) return undefined;
      const [once, patience] = [crypto.randomUUID(), this.#patience.signal];
      return attempt(() =>
        this.place.connection.call("job.input", { once, id, inputs }, { patience }),
      );
    });
  }

  #note(text: string): void {
    this.onOutput(`\n[${text}]\n`);
  }
}
