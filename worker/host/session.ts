import type { LiveSession } from "../feature.ts";
import { Context } from "../loop/context.ts";
import { type Entry, Journal } from "../loop/journal.ts";
import { type Ending, runTask } from "../loop/loop.ts";
import { closeTask, repairAfterCrash } from "../loop/recovery.ts";
import type { Verdict } from "../loop/task.ts";
import type { Runtime } from "../ports.ts";
import { needsConfinement } from "../protocol/confinement.ts";
import { attempt, type Failure, FloeError, toFailure } from "../protocol/failure.ts";
import { type HomeChanged, type HomeSettled, isHomedAt, type Labels } from "../protocol/home.ts";
import type { SessionSummary } from "../protocol/summary.ts";
import type { TracePage } from "../protocol/trace.ts";
import { joinCheckpoints } from "../state/instalments/joined-checkpoints.ts";
import { readVault, type Vault } from "../state/vault.ts";
import { isVaultShared } from "../state/vault-sharing.ts";
import { overriding, runtimeWithSecrets } from "../tools/secrets.ts";
import { Controls } from "./controls.ts";
import { openCopyRuntime } from "./copy-runtime.ts";
import { equipTask, groundOf, nextSegmentMeta } from "./equip.ts";
import { Feed, type Listener } from "./feed.ts";
import { hooksOf } from "./hooks.ts";
import { Pause, PAUSED } from "./pause.ts";
import type { Services } from "./services.ts";
import { takeOver } from "./take-over.ts";

/** A subscriber cannot skip records, so it waits out a database that cannot be read. */
const REREAD_MS = 1000;

type Work = (context: Context, controls: Controls) => Promise<Ending>;

/** One session in a live engine: its trace's only writer, its subscribers and its task. */
export class Session implements LiveSession {
  readonly journal: Journal;
  /** Why the last write failed, if it did. */
  writeFailure?: Failure;
  /** Present while a task runs. */
  controls?: Controls;

  #written: SessionSummary;
  #wished?: Labels;
  readonly #feed: Feed;
  readonly #closing = new AbortController();
  #idle: Promise<void> = Promise.resolve();
  #runtime?: { opened: Runtime; isHere: boolean };
  readonly #pause = new Pause(() => this.homes.isLeaving(this.journal.summary));
  #isPaused = false;
  /** As it was when the last task began. */
  #vault: Vault = {};
  #isVaultShared = false;

  constructor(
    summary: SessionSummary,
    private readonly services: Services,
    private readonly homes: { device?: string; isLeaving(summary: SessionSummary): boolean },
    /** Called after each write, whether or not it succeeded. */
    private readonly onWrite: () => void,
  ) {
    this.#written = summary;
    this.#feed = new Feed(summary.length, services.clock);
    this.journal = new Journal(summary, {
      store: services.store,
      clock: services.clock,
      isWriter: ({ home }) => isHomedAt(home, homes.device),
      onWrite: (records, written, error) => {
        this.#written = written;
        this.writeFailure = error === undefined ? undefined : toFailure(error);
        this.#feed.publish(
          { start: written.length - records.length, records },
          error !== undefined,
        );
        onWrite();
      },
    });
  }

  /** The summary as far as subscribers have the records. */
  get published(): SessionSummary {
    const summary = this.#written;
    const isHere = isHomedAt(summary.home, this.homes.device);
    if (isHere && !this.#wished) return summary;
    const settings = { ...summary.settings, ...this.#wished };
    return { ...summary, settings, ...(!isHere && { elsewhere: true }) };
  }

  showWished(labels: Labels | undefined): void {
    if (!labels && !this.#wished) return;
    this.#wished = labels;
    this.onWrite();
  }

  get runtime(): Runtime {
    const { isHere } = this;
    if (this.#runtime?.isHere !== isHere) this.#runtime = { opened: this.#openRuntime(), isHere };
    return this.#runtime.opened;
  }

  get isHere(): boolean {
    return this.journal.isWriter;
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  get isWorking(): boolean {
    return this.controls?.signal.aborted === false;
  }

  get idle(): Promise<void> {
    return this.#idle;
  }

  async record(...entries: Entry[]): Promise<void> {
    this.closing.throwIfAborted();
    this.journal.append(...entries);
    await this.journal.save();
  }

  /** Resolves once the task's beginning is stored; the task goes on by itself. */
  async begin(commandId: string, entries: Entry[]): Promise<void> {
    const { journal } = this;
    if (journal.summary.lastCommandId === commandId) return;
    this.requireIdle();
    this.keepConfinement();
    const begun = this.record({ type: "task_begin", command_id: commandId }, ...entries);
    this.#run((context, controls) => begun.then(() => this.#work(context, controls)));
    await begun;
  }

  requireIdle(): void {
    this.closing.throwIfAborted();
    this.journal.requireWriter();
    if (!this.journal.summary.task) return;
    throw new FloeError("busy", "The agent is still working. Stop it, or wait for it to finish.");
  }

  keepConfinement(): void {
    const { id, settings } = this.journal.summary;
    const { isConfined } = this.runtime;
    if (settings.confined && !isConfined) throw needsConfinement(id);
    if (isConfined && !settings.confined) {
      this.journal.append({ type: "session_update", confined: true });
    }
  }

  /** Whether the last engine left a task open that this one has not dealt with. */
  get isAbandoned(): boolean {
    return this.journal.summary.task !== undefined && !this.controls && this.isHere;
  }

  /** Takes up, or closes, such a task. */
  recover(resumes: boolean): void {
    const { journal } = this;
    const { summary } = journal;
    if (!this.isAbandoned) return;
    this.#isPaused = false;
    this.#run(async (context, controls) => {
      repairAfterCrash({ journal, context });
      if (!resumes) return { outcome: "interrupted" };
      if (summary.task?.state !== "awaiting_approval") journal.append({ type: "task_resumed" });
      return this.#work(context, controls);
    });
  }

  async closeAbandoned(): Promise<void> {
    if (this.#isPaused) this.requireIdle();
    if (!this.isAbandoned) return;
    this.recover(false);
    await this.stop();
  }

  /** For a session that is leaving. Resolves once its task has ended, or is left open. */
  async pause(signal: AbortSignal): Promise<void> {
    const cancelled = new Promise((resolve) => signal.addEventListener("abort", resolve));
    this.#pause.wake();
    while (this.controls && !signal.aborted) await Promise.race([this.#idle, cancelled]);
  }

  resume(): void {
    if (this.#isPaused) this.recover(true);
  }

  /** Gathers the record that ends or begins this device's time as the home. */
  move(payload: HomeChanged | HomeSettled): void {
    const { journal } = this;
    const timestamp = new Date(this.services.clock.now()).toISOString();
    const records = [{ timestamp, type: "event_msg", payload } as const];
    journal.receive({ start: journal.summary.length, records });
    this.#isPaused = false;
    this.#runtime = undefined;
  }

  async receive(page: TracePage): Promise<void> {
    if (this.closing.aborted) return;
    this.journal.receive(page);
    await this.journal.save();
  }

  /** Resolves once the task has ended, and all that can be stored is. */
  async stop(): Promise<void> {
    this.resume();
    this.controls?.stop();
    await this.#idle;
    await this.journal.save().catch(() => {});
  }

  answer(callId: string, verdict: Verdict): void {
    this.resume();
    this.controls?.answer(callId, verdict);
  }

  /** Ends all writing, so that the session can be removed. */
  async close(): Promise<void> {
    this.#closing.abort(new FloeError("no_session", "This conversation was deleted."));
    await this.stop();
  }

  /** Sends the records from `from` on, and then follows the session until `signal` aborts. */
  async subscribe(from: number, listener: Listener, signal: AbortSignal): Promise<void> {
    for (let start = from; start < this.#feed.length;) {
      const end = this.#feed.length;
      const records = await this.journal.read(start, end).catch(() => undefined);
      if (!records) await this.services.clock.sleep(REREAD_MS, signal);
      if (signal.aborted) return;
      if (!records) continue;
      listener({ type: "records", start, records, ...(this.writeFailure && { unsaved: true }) });
      start = end;
    }
    this.#feed.join(listener, signal);
  }

  #openRuntime(): Runtime {
    const { summary } = this.journal;
    if (!this.isHere) return openCopyRuntime(this.services.files, summary);
    const { id, parentId = id, seam } = summary;
    const own = this.services.openRuntime(groundOf(summary), summary.runtime);
    const checkpoints = seam && joinCheckpoints(this.services.files, parentId, seam, own);
    return runtimeWithSecrets(
      checkpoints ? overriding(own, { checkpoints }) : own,
      () => this.#vault,
      () => this.#isVaultShared,
    );
  }

  #run(work: Work): void {
    const isQuestionOpen = this.journal.summary.task?.state === "awaiting_approval";
    this.controls = new Controls(this.services.clock, isQuestionOpen);
    this.#idle = this.#runToEnd(work, this.controls);
  }

  async #runToEnd(work: Work, controls: Controls): Promise<void> {
    const { journal } = this;
    const { activeAt } = journal.summary;
    const context = new Context();
    const ended = new AbortController();
    const ending = await journal
      .follow((record) => context.apply(record), ended.signal)
      .then(() => work(context, controls))
      .catch((thrown: unknown): Ending | undefined =>
        thrown === PAUSED ? undefined : { outcome: "failed", error: toFailure(thrown) },
      );
    if (!ending) {
      ended.abort();
      this.controls = undefined;
      this.#isPaused = true;
      return;
    }

    for (const feature of this.services.features)
      await attempt(() => feature.windUp?.(this, ending));
    const at = ending.outcome === "interrupted" ? activeAt : this.services.clock.now();
    // A Stop that came with the last word must still hold back the queue.
    const isOvertaken = ending.outcome === "completed" && controls.signal.aborted;
    const hasQueue = journal.summary.queue !== undefined;
    closeTask({ journal, context }, isOvertaken && hasQueue ? { outcome: "aborted" } : ending, at);
    ended.abort();
    this.controls = undefined;
    // A failed write is announced, and the journal keeps the records for another try.
    await journal.save().catch(() => {});
    for (const feature of this.services.features) feature.onTaskEnd?.(this);
  }

  async #work(context: Context, controls: Controls): Promise<Ending> {
    const { journal, services } = this;
    // A task that was left open comes here without `begin`.
    this.keepConfinement();
    for (const feature of services.features) feature.onTaskStart?.(this, controls.signal);
    await takeOver(services, this);
    this.#vault = await readVault(services.files, journal.summary);
    this.#isVaultShared = await isVaultShared(services.files, journal.summary);
    const { problem, ...equipment } = await equipTask(services, this, this.#vault, controls.signal);
    if (problem) journal.append({ type: "config_ignored", reason: problem });
    const task = this.#pause.applyTo({
      ...equipment,
      journal,
      context,
      clock: services.clock,
      signal: controls.signal,
      ask: controls.ask,
      pause: controls.pause,
      openModel: () =>
        services.models.open(journal.summary.settings.model, journal.summary.projectId),
      nextSegment: () => nextSegmentMeta(services, this),
      emit: (fragment) => this.#feed.stream(fragment),
      ...hooksOf(services.features, this, context, controls.signal),
    });
    return runTask(task);
  }
}
