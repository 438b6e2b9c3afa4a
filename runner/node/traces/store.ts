import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { TraceStore } from "../../../worker/index.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { TraceRecord } from "../../../worker/protocol/trace.ts";
import { type Lock, takeLock } from "../lock.ts";
import { forgetSummary } from "./catalogue.ts";
import { findTraces, findUnfinished, tracesFolder } from "./segments.ts";
import { DiskTrace } from "./trace.ts";

export type ClosableStore = TraceStore & { close(): void };

interface Claim {
  lock: Lock;
  trace: DiskTrace;
}

/**
 * Traces as JSON lines in a data root that other processes use too. The store shows its engine only
 * the sessions whose locks it holds: those that it made, and those that were claimed for it.
 */
export class DiskTraceStore implements TraceStore {
  #claims = new Map<string, Claim>();
  #closed = false;

  constructor(private readonly root: string) {}

  /** Fails with `busy` or `no_session`. */
  async claim(sessionId: string): Promise<DiskTrace> {
    const lock = await takeLock(this.root, sessionId);
    try {
      const files = (await findTraces(this.root)).find(({ id }) => id === sessionId);
      if (!files) throw new FloeError("no_session", `There is no session ${sessionId}.`);
      const trace = await DiskTrace.load(files);
      if (this.#closed) throw new FloeError("not_owner", "This engine has been closed.");
      this.#claims.set(sessionId, { lock, trace });
      return trace;
    } catch (thrown) {
      lock.release();
      throw thrown;
    }
  }

  async append(summary: SessionSummary, records: TraceRecord[]): Promise<void> {
    const isNew = !this.#closed && summary.length === records.length;
    const claim = this.#claims.get(summary.id) ?? (isNew ? await this.#create(summary) : undefined);
    if (!claim?.lock.isHeld()) {
      throw new FloeError("not_owner", `This process no longer holds the lock of ${summary.id}.`);
    }
    await claim.trace.append(summary, records);
  }

  async read(sessionId: string, from: number, to: number): Promise<TraceRecord[]> {
    return (await this.#claims.get(sessionId)?.trace.read(from, to)) ?? [];
  }

  list(): Promise<SessionSummary[]> {
    const summaries = [...this.#claims.values()].map(({ trace }) => trace.summary);
    return Promise.resolve(summaries.filter(({ length }) => length > 0));
  }

  async remove(sessionId: string): Promise<void> {
    const claim = this.#claims.get(sessionId);
    if (!claim) return this.#removeUnfinished(sessionId);
    await claim.trace.remove();
    await forgetSummary(this.root, sessionId);
    this.#claims.delete(sessionId);
    claim.lock.release();
  }

  /** Only of a session whose lock it holds. */
  traceOf(sessionId: string): DiskTrace | undefined {
    return this.#claims.get(sessionId)?.trace;
  }

  release(sessionId: string): void {
    this.#claims.get(sessionId)?.lock.release();
    this.#claims.delete(sessionId);
  }

  /** Gives up every lock. Later writes fail. */
  close(): void {
    this.#closed = true;
    for (const { lock } of this.#claims.values()) lock.release();
    this.#claims.clear();
  }

  /** What a dead process had begun to import is nobody's, and may not even be readable. */
  async #removeUnfinished(sessionId: string): Promise<void> {
    for (const { id, segments } of await findUnfinished(this.root)) {
      for (const { path } of id === sessionId ? segments : []) await rm(path, { force: true });
    }
  }

  async #create(summary: SessionSummary): Promise<Claim> {
    const lock = await takeLock(this.root, summary.id);
    const folder = join(tracesFolder(this.root, summary), dayOf(summary));
    const claim = { lock, trace: new DiskTrace({ ...summary, length: 0 }, folder) };
    this.#claims.set(summary.id, claim);
    return claim;
  }
}

/** An id holds the local day on which its session began. */
function dayOf({ id, createdAt }: SessionSummary): string {
  return /\d{4}-\d\d-\d\d/.exec(id)?.[0] ?? new Date(createdAt).toISOString().slice(0, 10);
}
