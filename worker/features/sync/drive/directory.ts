import { z } from "zod";
import type { FeatureHost } from "../../../feature.ts";
import type { AppEvent } from "../../../protocol/client/index.ts";
import type { SessionSummary } from "../../../protocol/summary.ts";

const outline = z.object({
  id: z.string(),
  length: z.int(),
  activeAt: z.number(),
  settings: z.object({ title: z.string(), model: z.object({}) }),
  spending: z.object({}),
});
const summarySchema = z.custom<SessionSummary>((value) => outline.safeParse(value).success);
const newsSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("snapshot"), sessions: z.array(summarySchema) }),
  z.object({ type: z.literal("session"), session: summarySchema }),
  z.object({ type: z.literal("session_deleted"), sessionId: z.string() }),
]);

/**
 * The sessions as this device knows them: its copies, and what their homes have said since. A copy
 * alone says where its home is. Nothing here is stored.
 */
export class Directory {
  /** By member, and then by session. */
  readonly #told = new Map<string, Map<string, SessionSummary>>();
  /** Deleted here, which their homes may not have heard yet. */
  readonly #deleted = new Set<string>();
  readonly #listeners = new Set<(event: AppEvent) => void>();

  constructor(
    private readonly host: FeatureHost,
    private readonly self: string,
    private readonly onChange: (sessionId: string) => void,
  ) {}

  copyOf(sessionId: string): SessionSummary | undefined {
    return this.host.sessions.find(sessionId)?.journal.summary;
  }

  /** A subagent names its home only once it is sent to the mailbox, and may have a question sooner. */
  homeNamedBy({ home, parentId = "" }: SessionSummary): SessionSummary["home"] {
    return home ?? this.copyOf(parentId)?.home;
  }

  /** The device that writes a session, unless it is this one. */
  homeOf(sessionId: string): string | undefined {
    const copy = this.copyOf(sessionId);
    if (copy) return copy.home?.device === this.self ? undefined : copy.home?.device;
    if (this.#deleted.has(sessionId)) return undefined;
    return [...this.#told].find(([, sessions]) => sessions.has(sessionId))?.[0];
  }

  /** What the home has said, if that is newer than `copy`. */
  #newerThan(copy: SessionSummary | undefined, sessionId: string): SessionSummary | undefined {
    const told = this.#told.get(this.homeOf(sessionId) ?? "")?.get(sessionId);
    return told && told.length > (copy?.length ?? 0) ? told : undefined;
  }

  latestOf(sessionId: string): SessionSummary | undefined {
    const copy = this.copyOf(sessionId);
    return this.#newerThan(copy, sessionId) ?? copy;
  }

  isArriving(sessionId: string): boolean {
    return this.latestOf(sessionId)?.home?.arriving === true;
  }

  merge(copies: SessionSummary[]): SessionSummary[] {
    const all = new Map(copies.map((copy) => [copy.id, copy]));
    for (const id of [...this.#told.values()].flatMap((sessions) => [...sessions.keys()])) {
      const newer = this.#newerThan(all.get(id), id);
      if (newer) all.set(id, newer);
    }
    return [...all.values()].sort((a, b) => b.activeAt - a.activeAt);
  }

  /** The `app` topic. */
  subscribe(listener: (event: AppEvent) => void): () => void {
    const unsubscribe = this.host.routing.local.subscribe({ name: "app" }, (event) => {
      if (event.type === "snapshot")
        return listener({ ...event, sessions: this.merge(event.sessions) });
      if (event.type !== "session") return listener(event);
      listener({
        ...event,
        session: this.#newerThan(event.session, event.session.id) ?? event.session,
      });
    });
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
      unsubscribe();
    };
  }

  /** Takes an event of this engine's own `app` topic. */
  note(event: AppEvent): void {
    if (event.type === "session") this.onChange(event.session.id);
    if (event.type === "session_deleted") this.#deleted.add(event.sessionId);
  }

  /** Takes an event of a member's. */
  hear(member: string, event: unknown): void {
    const news = newsSchema.parse(event);
    if (news.type === "session") return this.#put(member, news.session);
    if (news.type === "session_deleted") return this.#drop(member, news.sessionId);
    const kept = new Set(news.sessions.map(({ id }) => id));
    for (const id of this.#told.get(member)?.keys() ?? [])
      if (!kept.has(id)) this.#drop(member, id);
    for (const session of news.sessions) this.#put(member, session);
  }

  forget(member: string): void {
    this.hear(member, { type: "snapshot", sessions: [] });
  }

  #put(member: string, told: SessionSummary): void {
    const home = this.homeNamedBy(told);
    if (home?.device !== member) return;
    const session = { ...told, home, elsewhere: true as const };
    const sessions = this.#told.get(member) ?? new Map<string, SessionSummary>();
    this.#told.set(member, sessions.set(session.id, session));
    if (this.latestOf(session.id) !== session) return;
    this.onChange(session.id);
    for (const listener of this.#listeners) listener({ type: "session", session });
  }

  #drop(member: string, sessionId: string): void {
    if (!this.#told.get(member)?.delete(sessionId)) return;
    if (this.copyOf(sessionId) || this.homeOf(sessionId) !== undefined) return;
    for (const listener of this.#listeners) listener({ type: "session_deleted", sessionId });
  }
}
