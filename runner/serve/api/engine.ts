import type { AgentRef } from "../../../worker/protocol/agent-ref.ts";
import type { AppEvent, Client, Commands, Queries } from "../../../worker/protocol/client/index.ts";
import type { InputOf, OutputOf } from "../../../worker/protocol/client/operation.ts";
import { unwrap } from "../../../worker/protocol/failure.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { notFound } from "./errors.ts";

/** The engine as routes use it: a failure is thrown, and each session's summary is at hand. */
export class Engine {
  #sessions = new Map<string, SessionSummary>();
  #listeners = new Set<(event: AppEvent, isNewSession: boolean) => void>();

  private constructor(readonly client: Client) {}

  /** Resolves once the sessions are known. */
  static connect(client: Client, closing: AbortSignal): Promise<Engine> {
    const engine = new Engine(client);
    return new Promise((resolve) => {
      const unsubscribe = client.subscribe({ name: "app" }, (event) => {
        engine.#take(event);
        resolve(engine);
      });
      closing.addEventListener("abort", unsubscribe);
    });
  }

  async submit<Name extends keyof Commands>(
    name: Name,
    input: InputOf<Commands[Name]>,
    id?: string,
  ): Promise<OutputOf<Commands[Name]>> {
    return unwrap(await this.client.submit(name, input, id));
  }

  async query<Name extends keyof Queries>(
    name: Name,
    input: InputOf<Queries[Name]>,
  ): Promise<OutputOf<Queries[Name]>> {
    return unwrap(await this.client.query(name, input));
  }

  listen(listener: (event: AppEvent, isNewSession: boolean) => void): void {
    this.#listeners.add(listener);
  }

  find(sessionId: string): SessionSummary | undefined {
    return this.#sessions.get(sessionId);
  }

  session(sessionId: string): SessionSummary {
    const found = this.find(sessionId);
    if (!found) throw notFound("session", sessionId);
    return found;
  }

  /** News of an engine in another process may lag behind its answers, so this asks. */
  async refresh(sessionId: string): Promise<SessionSummary> {
    const result = await this.client.query("session.get", { sessionId });
    if (!result.ok && result.error.code === "no_session") throw notFound("session", sessionId);
    const session = unwrap(result);
    if (session.length > (this.find(sessionId)?.length ?? 0))
      this.#take({ type: "session", session });
    return this.session(sessionId);
  }

  /** The newest first. */
  sessionsOf({ projectId, agentId }: AgentRef): SessionSummary[] {
    return [...this.#sessions.values()]
      .filter((one) => one.projectId === projectId && one.agentId === agentId)
      .sort((a, b) => b.createdAt - a.createdAt);
  }

  /** A session, and then its subagents. */
  familyOf(sessionId: string): SessionSummary[] {
    const parent = this.session(sessionId);
    return [parent, ...(parent.subagents ?? []).flatMap(({ id }) => this.find(id) ?? [])];
  }

  #take(event: AppEvent): void {
    const isNew = event.type === "session" && !this.#sessions.has(event.session.id);
    if (event.type === "session") this.#sessions.set(event.session.id, event.session);
    if (event.type === "session_deleted") this.#sessions.delete(event.sessionId);
    if (event.type === "snapshot") {
      this.#sessions = new Map(event.sessions.map((one) => [one.id, one]));
    }
    for (const listener of this.#listeners) listener(event, isNew);
  }
}
