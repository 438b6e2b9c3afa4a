import type { TraceStore } from "../../../worker/index.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { TraceRecord } from "../../../worker/protocol/trace.ts";
import { lockedNames } from "../lock.ts";
import { readCatalogue } from "./catalogue.ts";
import { findTraces, type TraceFiles } from "./segments.ts";
import { DiskTraceStore } from "./store.ts";
import { DiskTrace } from "./trace.ts";

/** Writes come in bursts, and taking a lock again means reading the trace again. */
const LINGER_MS = 2000;

interface Hold {
  /** Settles once the lock is taken, with the trace as it was found. */
  taken: Promise<SessionSummary | undefined>;
  users: number;
  linger?: NodeJS.Timeout;
}

/**
 * Every session of a data root, for an engine that lives long. It locks a session only while that
 * works or is in use, so other processes can have it in between.
 */
export class SharedTraceStore implements TraceStore {
  readonly #disk: DiskTraceStore;
  /** Each session as the engine last saw it. */
  #known = new Map<string, SessionSummary>();
  #holds = new Map<string, Hold>();
  #files = new Map<string, TraceFiles>();
  #unlocked = new Map<string, DiskTrace>();

  constructor(
    private readonly root: string,
    /** Unset for an engine that takes up no open task by itself, and so need not lock those. */
    private readonly recovers = true,
  ) {
    this.#disk = new DiskTraceStore(root);
  }

  /** Without the sessions that another process holds. Those with an open task are locked. */
  async list(): Promise<SessionSummary[]> {
    for (const summary of (await this.survey()).changed) this.#known.set(summary.id, summary);
    for (const { id, task } of this.recovers ? [...this.#known.values()] : []) {
      const held = task && (await this.hold(id).catch(() => void this.#known.delete(id)));
      held?.release();
    }
    return [...this.#known.values()];
  }

  /** What other processes have made, written or deleted, and let go of. */
  async survey(): Promise<{ changed: SessionSummary[]; gone: string[] }> {
    const before = new Map(this.#known);
    const { sessions } = await readCatalogue(this.root);
    this.#files = new Map((await findTraces(this.root)).map((files) => [files.id, files]));
    const locked = lockedNames(this.root);
    const isQuiet = (id: string): boolean =>
      !locked.has(id) && before.get(id) === this.#known.get(id);
    return {
      changed: sessions.filter(
        ({ id, length }) => isQuiet(id) && length !== before.get(id)?.length,
      ),
      gone: [...before.keys()].filter((id) => isQuiet(id) && !this.#files.has(id)),
    };
  }

  /**
   * Locks a session until `release`, or fails with `busy` or `no_session`. `changed` is set if it is
   * not as the engine last saw it, and the engine must then take that in its place.
   */
  async hold(id: string): Promise<{ changed?: SessionSummary; release: (now?: boolean) => void }> {
    const { found, release } = await this.#use(id, true);
    const isChanged = found !== undefined && found.length > (this.#known.get(id)?.length ?? 0);
    if (isChanged) this.#known.set(id, found);
    return { changed: isChanged ? found : undefined, release };
  }

  async append(summary: SessionSummary, records: TraceRecord[]): Promise<void> {
    const { id } = summary;
    const known = this.#known.get(id);
    const { found, release } = await this.#use(id, known !== undefined);
    try {
      if (found && found.length > (this.#known.get(id)?.length ?? 0)) {
        throw new FloeError("not_owner", `Another process has written ${id} in the meantime.`);
      }
      await this.#disk.append(summary, records);
      this.#known.set(id, summary);
    } finally {
      release();
    }
  }

  async read(id: string, from: number, to: number): Promise<TraceRecord[]> {
    const length = this.#known.get(id)?.length ?? 0;
    const trace = this.#disk.traceOf(id) ?? (await this.#readUnlocked(id, length));
    return (await trace?.read(from, Math.min(to, length))) ?? [];
  }

  async remove(id: string): Promise<void> {
    const used = await this.#use(id, true).catch((thrown: unknown) => {
      if (thrown instanceof FloeError && thrown.code === "no_session") return undefined;
      throw thrown;
    });
    try {
      await this.#disk.remove(id);
      for (const map of [this.#known, this.#files, this.#unlocked]) map.delete(id);
    } finally {
      used?.release(true);
    }
  }

  /** Gives up every lock. Later writes fail. */
  close(): void {
    for (const { linger } of this.#holds.values()) clearTimeout(linger);
    this.#disk.close();
  }

  async #readUnlocked(id: string, length: number): Promise<DiskTrace | undefined> {
    const cached = this.#unlocked.get(id);
    if (length === 0 || (cached && cached.summary.length >= length)) return cached;
    const files = this.#files.get(id) ?? (await findTraces(this.root)).find((one) => one.id === id);
    if (files) this.#unlocked.set(id, await DiskTrace.load(files));
    return this.#unlocked.get(id);
  }

  /** A session that is not stored yet is locked by its first write. */
  async #use(
    id: string,
    isStored: boolean,
  ): Promise<{ found?: SessionSummary; release: (now?: boolean) => void }> {
    const take = async (): Hold["taken"] =>
      isStored ? (await this.#disk.claim(id)).summary : undefined;
    const hold = this.#holds.get(id) ?? { taken: take(), users: 0 };
    this.#holds.set(id, hold);
    clearTimeout(hold.linger);
    hold.users++;
    const found = await hold.taken.catch((thrown: unknown) => {
      if (this.#holds.get(id) === hold) this.#holds.delete(id);
      throw thrown;
    });
    const release = (now = false): void => {
      if (--hold.users > 0) return;
      if (now) this.#rest(id);
      else hold.linger = setTimeout(() => this.#rest(id), LINGER_MS).unref();
    };
    return { found, release };
  }

  #rest(id: string): void {
    const { task, jobs = [] } = this.#known.get(id) ?? {};
    if (task || jobs.length > 0) return;
    const trace = this.#disk.traceOf(id);
    // An engine may see thousands of sessions come to rest.
    trace?.forgetRecent();
    if (trace) this.#unlocked.set(id, trace);
    this.#files.delete(id);
    this.#holds.delete(id);
    this.#disk.release(id);
  }
}
