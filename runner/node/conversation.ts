import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { ApprovalRule } from "../../worker/protocol/approval-rules.ts";
import type { Commands } from "../../worker/protocol/client/index.ts";
import type { InputOf } from "../../worker/protocol/client/operation.ts";
import type { ApprovalRequest } from "../../worker/protocol/events.ts";
import { FloeError, type Result, unwrap } from "../../worker/protocol/failure.ts";
import type { ToolCall } from "../../worker/protocol/messages.ts";
import type { SessionSummary } from "../../worker/protocol/summary.ts";
import type { Fragment, TraceRecord } from "../../worker/protocol/trace.ts";
import { endWork } from "./end-work.ts";
import { followFamily } from "./family-feed.ts";
import type { LocalEngine } from "./engine.ts";

export type CallRecord = Extract<TraceRecord, { type: "model_msg" }> & { payload: ToolCall };
export type Verdict = Pick<InputOf<Commands["session.approve"]>, "decision" | "reason"> & {
  /** Rules to save first. */
  always?: ApprovalRule[];
};
export type Settings = Input<"session.update">;

type Input<Name extends keyof Commands> = Omit<InputOf<Commands[Name]>, "sessionId">;

/** A message, a goal, a compaction, or nothing, which goes on from where the last task stopped. */
export type Prompt =
  | string
  | Input<"session.send">
  | Input<"goal.start">
  | { compaction: Input<"session.compact"> }
  | undefined;
/** What a subagent does has its session's id as `origin`. */
export type Happening = (TraceRecord | Fragment) & { origin?: [string] };

export interface TaskOptions {
  ask: (call: CallRecord & Pick<Happening, "origin">, request: ApprovalRequest) => Promise<Verdict>;
  signal?: AbortSignal;
}

/** One session and its engine, as the command line and the SDK drive them. */
export class Conversation {
  readonly id: string;
  #closing = new AbortController();
  #isRunning = false;
  /** By session and call, since each subagent numbers its own. */
  #calls = new Map<string, CallRecord>();
  #lengths = new Map<string, number>();

  constructor(
    private readonly engine: LocalEngine,
    /** As of the engine's last write. */
    public summary: SessionSummary,
  ) {
    this.id = summary.id;
    engine.client.subscribe({ name: "app" }, (event) => {
      if (event.type === "snapshot") {
        for (const { id, length } of event.sessions) this.#lengths.set(id, length);
      }
      if (event.type !== "session") return;
      this.#lengths.set(event.session.id, event.session.length);
      if (event.session.id === this.id) this.summary = event.session;
    });
  }

  /** Stores those settings that are given and differ. */
  async update(settings: Settings): Promise<void> {
    const current: Record<string, unknown> = { ...this.summary.settings };
    const differs = Object.entries<unknown>(settings).some(
      ([key, value]) =>
        value !== undefined && JSON.stringify(value) !== JSON.stringify(current[key]),
    );
    if (!differs) return;
    unwrap(await this.engine.client.submit("session.update", { ...settings, sessionId: this.id }));
  }

  /**
   * Runs a task. It yields the records from number `from` on, and the fragments between them, but
   * not the messages that a compaction exchanges or copies. Leaving early stops the task.
   */
  async *run(
    prompt: Prompt,
    { ask, signal: given }: TaskOptions,
    from = this.summary.length,
  ): AsyncGenerator<Happening, void> {
    this.#expectOpen();
    if (this.#isRunning) throw new FloeError("busy", "This session is already running a task.");
    const { client } = this.engine;
    const session = { sessionId: this.id };
    const signal = AbortSignal.any(
      [this.#closing.signal, given ?? [], this.engine.lost ?? []].flat(),
    );
    const stop = (): void => void client.submit("session.stop", session);
    const commandId = randomUUID();
    // A task that a crash left open has calls from before, which are now answered or asked about.
    const { task, segmentStart } = this.summary;
    const starts = new Map(this.#lengths).set(this.id, task ? Math.min(from, segmentStart) : from);
    const feed = followFamily(client, this.id, starts, this.engine.lost);
    let isOurs = task !== undefined && prompt === undefined;
    const compacting = new Set<string>();

    this.#isRunning = true;
    try {
      unwrap(await this.#begin(prompt, commandId));
      if (signal.aborted) stop();
      signal.addEventListener("abort", stop);

      for await (const [sessionId, event] of feed.events) {
        const isOwn = sessionId === this.id;
        const tag = isOwn ? {} : { origin: [sessionId] as [string] };
        if (event.type === "fragments") {
          yield* event.fragments.map((fragment) => ({ ...fragment, ...tag }));
          continue;
        }
        for (const [offset, record] of event.records.entries()) {
          if (isCall(record)) {
            this.#calls.set(`${sessionId} ${record.payload.tool_call_id}`, { ...record, ...tag });
          }
          if (record.copy || (compacting.has(sessionId) && record.type === "model_msg")) continue;
          const payload = record.type === "event_msg" ? record.payload : undefined;
          if (payload?.type === "compaction_begin") compacting.add(sessionId);
          if (payload?.type === "compaction_end") compacting.delete(sessionId);
          if (isOwn && event.start + offset < from) continue;

          yield { ...record, ...tag };
          if (payload?.type === "approval_request")
            await this.#answer(sessionId, payload, ask, signal);
          isOurs ||= payload?.type === "task_begin" && payload.command_id === commandId;
          if (!isOwn || !isOurs || payload?.type !== "task_end") continue;
          // A task whose end is not on the disk must not look like a success.
          if (event.unsaved) unwrap(await client.submit("storage.retry", {}));
          return;
        }
      }
    } catch (thrown) {
      throw this.engine.lost?.aborted ? this.engine.lost.reason : thrown;
    } finally {
      signal.removeEventListener("abort", stop);
      feed.end();
      await client.submit("session.stop", session);
      this.#calls.clear();
      this.#isRunning = false;
    }
  }

  async generateTitle(): Promise<string> {
    this.#expectOpen();
    return unwrap(await this.engine.client.submit("session.entitle", { sessionId: this.id }));
  }

  /** A call of the task that is running. */
  callOf(id: string, sessionId = this.id): ToolCall | undefined {
    return this.#calls.get(`${sessionId} ${id}`)?.payload;
  }

  /** Stops the task, ends the background jobs, and lets another process have the session. */
  async close(): Promise<void> {
    this.#closing.abort();
    await endWork(this.engine.client, this.id);
    await this.engine.close();
  }

  #expectOpen(): void {
    if (this.#closing.signal.aborted) throw new FloeError("no_session", "This session is closed.");
  }

  async #answer(
    sessionId: string,
    request: ApprovalRequest,
    ask: TaskOptions["ask"],
    signal: AbortSignal,
  ): Promise<void> {
    const { client } = this.engine;
    const toolCallId = request.tool_call_id;
    const call = this.#calls.get(`${sessionId} ${toolCallId}`);
    if (!call || signal.aborted) return;
    const answered = new AbortController();
    const stopped = once(signal, "abort", { signal: answered.signal }).then(() => undefined);
    const verdict = await Promise.race([stopped, ask(call, request)]).finally(() =>
      answered.abort(),
    );
    if (!verdict) return;
    const { always, ...answer } = verdict;
    if (always) unwrap(await client.submit("rules.change", { add: always }));
    unwrap(await client.submit("session.approve", { sessionId, toolCallId, ...answer }));
  }

  #begin(prompt: Prompt, commandId: string): Promise<Result<unknown>> {
    const { client } = this.engine;
    const sessionId = this.id;
    if (prompt === undefined) return client.submit("session.continue", { sessionId }, commandId);
    if (typeof prompt === "string") return this.#begin({ text: prompt }, commandId);
    if ("compaction" in prompt)
      return client.submit("session.compact", { sessionId, ...prompt.compaction }, commandId);
    return "objective" in prompt
      ? client.submit("goal.start", { sessionId, ...prompt }, commandId)
      : client.submit("session.send", { sessionId, ...prompt }, commandId);
  }
}

function isCall(record: TraceRecord): record is CallRecord {
  return record.type === "model_msg" && record.payload.type === "tool_call";
}
