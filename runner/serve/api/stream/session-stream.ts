import type { Clock } from "../../../../worker/index.ts";
import type { SessionEvent } from "../../../../worker/protocol/client/index.ts";
import { tokensUsed } from "../../../../worker/protocol/goal.ts";
import {
  foldSummary,
  openSummary,
  type SessionSummary,
} from "../../../../worker/protocol/summary.ts";
import type { TraceRecord } from "../../../../worker/protocol/trace.ts";
import { modelMessage, type OmniMessage, partialMessages } from "../../../sdk/messages.ts";
import type { Engine } from "../engine.ts";
import type { ServerEvent } from "../schemas/events.ts";
import { followUpsOf, sessionCreated, statusOf } from "../session-info.ts";
import { Activity } from "./activity.ts";
import { Channel } from "./channel.ts";

/** Turns the topics of a session and its subagents into one channel. */
export class SessionStream {
  readonly channel: Channel;
  readonly #members = new Map<string, Activity>();
  readonly #subscriptions: (() => void)[] = [];
  #toldState: string;

  private constructor(
    private readonly engine: Engine,
    clock: Clock,
    /** As far as the channel has got. */
    public summary: SessionSummary,
  ) {
    const sessionId = summary.id;
    this.#toldState = JSON.stringify(this.#state());
    this.channel = new Channel(
      {
        present: () => [this.#state(), ...[...this.#members.keys()].flatMap(this.#questionOf)],
        underWay: () => this.#each(({ fragments }) => fragments.flatMap(partialMessages)),
        async stored(from, to) {
          const records = await engine.query("session.records", { sessionId, from, to });
          return records.map((record) => (record.copy === "kept" ? undefined : record));
        },
      },
      clock,
      summary.length,
    );
  }

  static async open(engine: Engine, clock: Clock, sessionId: string): Promise<SessionStream> {
    const stream = new SessionStream(engine, clock, engine.session(sessionId));
    const members = await Promise.all(
      engine.familyOf(sessionId).map(async (one) => [one, await Activity.of(engine, one)] as const),
    );
    for (const [{ id, length }, activity] of members) stream.#follow(id, length, activity);
    return stream;
  }

  /** Each part that is not stored yet, as one `start` that holds all of it. */
  get fragments(): OmniMessage[] {
    return this.#each(({ fragments }) =>
      fragments.map((one) => modelMessage({ ...one, role: "index" in one ? "assistant" : "user" })),
    );
  }

  close(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.channel.end();
  }

  #follow(sessionId: string, from: number, activity = new Activity()): void {
    if (this.#members.has(sessionId)) return;
    this.#members.set(sessionId, activity);
    const take = (event: SessionEvent): void => this.#take(sessionId, activity, event);
    this.#subscriptions.push(
      this.engine.client.subscribe({ name: "session", sessionId, from }, take),
    );
  }

  #take(sessionId: string, activity: Activity, event: SessionEvent): void {
    const origin = this.#originOf(sessionId);
    if (event.type === "fragments") {
      for (const fragment of event.fragments) {
        activity.stream(fragment);
        for (const part of partialMessages(fragment)) this.channel.publish({ ...part, ...origin });
      }
      return;
    }
    const isOwn = sessionId === this.summary.id;
    for (const [offset, record] of event.records.entries()) {
      // What a dying engine could not store is sent again by the next.
      if (isOwn && event.start + offset < this.summary.length) continue;
      activity.apply(record);
      if (isOwn) this.summary = foldSummary(this.summary, record);
      if (record.copy === "kept") continue;
      if (record.type === "session_meta" && event.start + offset === 0) {
        this.channel.publish(sessionCreated(openSummary(record.payload, 0)));
      }
      this.channel.publish({ ...record, ...origin }, isOwn ? event.start + offset : undefined);
      if (record.type === "event_msg" && record.payload.type === "approval_request") {
        for (const question of this.#questionOf(sessionId)) this.channel.publish(question);
      }
      if (isOwn && !record.copy) this.#announce(record);
    }
    this.#tellState();
  }

  #announce({ type, payload }: TraceRecord): void {
    if (type !== "event_msg") return;
    const { id: sessionId, goal, spending } = this.summary;
    const tell = (event: ServerEvent): void => this.channel.publish(event);
    const budget = goal?.budget ?? -1;
    const used = goal ? tokensUsed(goal, spending) : 0;
    switch (payload.type) {
      // A follow-up may begin in the same write.
      case "task_end":
        return this.#tellState();
      case "session_update":
        if (payload.title) tell({ type: "session_title", sessionId, title: payload.title });
        return;
      case "goal_begin":
        return tell({ type: "goal_started", sessionId, objective: payload.objective, budget });
      case "goal_round":
        return tell({ type: "goal_round", sessionId, round: goal?.rounds ?? 0, used, budget });
      case "goal_finished": {
        const { outcome, rounds } = payload;
        return tell({ type: "goal_finished", sessionId, outcome, rounds, used });
      }
      case "subagent":
        return this.#follow(payload.session_id, 0);
      default:
    }
  }

  #state(): ServerEvent {
    const queued = followUpsOf(this.summary);
    return { type: "task_state", state: statusOf(this.summary), ...(queued > 0 && { queued }) };
  }

  #tellState(): void {
    const state = this.#state();
    if (JSON.stringify(state) !== this.#toldState) this.channel.publish(state);
    this.#toldState = JSON.stringify(state);
  }

  #questionOf = (sessionId: string): ServerEvent[] => {
    const call = this.#members.get(sessionId)?.question;
    const origin = this.#originOf(sessionId);
    return call ? [{ type: "approval_request", toolCall: { ...call, ...origin }, ...origin }] : [];
  };

  #each(messagesOf: (activity: Activity) => OmniMessage[]): OmniMessage[] {
    return [...this.#members].flatMap(([id, activity]) =>
      messagesOf(activity).map((message) => ({ ...message, ...this.#originOf(id) })),
    );
  }

  #originOf(sessionId: string): Pick<OmniMessage, "origin"> {
    return sessionId === this.summary.id ? {} : { origin: [sessionId] };
  }
}
