import type { NewSession } from "../feature.ts";
import { shouldResume } from "../loop/recovery.ts";
import type { AppEvent, StorageFault } from "../protocol/client/index.ts";
import { FloeError } from "../protocol/failure.ts";
import { runnerIdOf } from "../protocol/runner-runtime.ts";
import { openSummary, type SessionSummary } from "../protocol/summary.ts";
import type { SessionMeta } from "../protocol/trace.ts";
import { groundOf, newSessionMeta } from "./equip.ts";
import { SessionHomes } from "./homes.ts";
import type { Services } from "./services.ts";
import { Session } from "./session.ts";
import { defaultSettings, given } from "./settings.ts";

/** Every session of the data root. One costs only its summary until it runs a task. */
export class Sessions {
  readonly homes: SessionHomes;
  #sessions = new Map<string, Session>();
  #faulty = new Set<Session>();

  constructor(
    private readonly services: Services,
    private readonly announce: (event: AppEvent) => void,
  ) {
    this.homes = new SessionHomes(this, services);
  }

  async load(): Promise<void> {
    const summaries = await this.services.store.list();
    if (summaries.some(({ home }) => home)) await this.homes.load();
    for (const summary of summaries) this.add(summary);
  }

  /** Takes up or closes the tasks that were left open. A task and its subagents share one fate. */
  recover(): void {
    const now = this.services.clock.now();
    const open = this.all.filter((session) => session.isAbandoned);
    const rootOf = ({ published }: Session): string => published.parentId ?? published.id;
    const going = open.filter(({ published }) => shouldResume(published, now)).map(rootOf);
    for (const session of open) session.recover(going.includes(rootOf(session)));
  }

  childrenOf(id: string): Session[] {
    return this.all.filter(({ journal }) => journal.summary.parentId === id);
  }

  get all(): Session[] {
    return [...this.#sessions.values()];
  }

  /** The most recently active first. */
  get summaries(): SessionSummary[] {
    return this.all
      .map((session) => session.published)
      .filter((summary) => summary.length > 0)
      .sort((a, b) => b.activeAt - a.activeAt);
  }

  get storageFault(): StorageFault | undefined {
    const faulty = [...this.#faulty];
    const failure = faulty[0]?.writeFailure;
    return failure && { ...failure, sessionIds: faulty.map((session) => session.published.id) };
  }

  find(id: string): Session | undefined {
    return this.#sessions.get(id);
  }

  get(id: string): Session {
    const session = this.find(id);
    if (!session) throw new FloeError("no_session", "There is no such conversation here.");
    return session;
  }

  async create(choices: NewSession): Promise<Session> {
    const { services } = this;
    const {
      agent: owner = services.agent,
      origin,
      model,
      workspace,
      runtime,
      ...settings
    } = choices;
    const agent = { ...owner, frozenState: origin?.frozen_state };
    if (runnerIdOf(runtime) !== undefined && workspace === undefined) {
      throw new FloeError("no_workspace", "Choose one of the runner's folders first.");
    }
    const { model: preferred, ...defaults } = await defaultSettings(services, { agent, runtime });
    const ref = model ?? preferred ?? (await services.models.defaultRef(agent.projectId));
    if (!ref) throw new FloeError("model_missing", "No model is set up. Add one under Models.");
    const opened = await services.models.open(ref, agent.projectId);
    const meta = {
      ...(await newSessionMeta(services, agent, opened, { workspace, runtime, ...origin })),
      ...origin,
    };
    const initial = {
      ...defaults,
      ...given(settings),
    };
    const session = this.add(openSummary(meta, services.clock.now()));
    // A subagent counts checkpoints as its parent does.
    const { seam } = this.find(origin?.parent_session_id ?? "")?.journal.summary ?? {};
    session.journal.append(meta, { type: "session_update", ...initial });
    if (seam) session.journal.append({ type: "seam_inherited", checkpoints: seam });
    return session;
  }

  add(summary: SessionSummary): Session {
    const session: Session = new Session(summary, this.services, this.homes, () => {
      this.announce({ type: "session", session: session.published });
      for (const feature of this.services.features) feature.onWrite?.(session);
      this.#setFaulty(session, session.writeFailure !== undefined);
    });
    this.#sessions.set(summary.id, session);
    return session;
  }

  adopt(summary: SessionSummary): void {
    const session = this.add(summary);
    this.announce({ type: "session", session: session.published });
    for (const feature of this.services.features) feature.onWrite?.(session);
  }

  async addLike(
    like: SessionSummary,
    place: { workspace?: string; runtime: string },
  ): Promise<{ session: Session; meta: SessionMeta }> {
    const { models, clock } = this.services;
    const agent = { projectId: like.projectId, agentId: like.agentId };
    const model = await models.open(like.settings.model, like.projectId);
    const meta = await newSessionMeta(this.services, agent, model, place);
    return { session: this.add(openSummary(meta, clock.now())), meta };
  }

  async remove(id: string): Promise<void> {
    const session = this.find(id);
    if (!session) return;
    const { files, store, features } = this.services;
    // A subagent's is its parent's.
    const { scratchpad } = groundOf(session.published);
    await session.close();
    for (const feature of features) await feature.onDelete?.(session);
    // The trace goes last: until it does, the session is listed and can be deleted again.
    if (!session.published.parentId) await files.remove(scratchpad);
    await store.remove(id);
    this.#sessions.delete(id);
    this.announce({ type: "session_deleted", sessionId: id });
    this.#setFaulty(session, false);
  }

  async saveAgain(): Promise<void> {
    await Promise.all([...this.#faulty].map((session) => session.journal.save()));
  }

  #setFaulty(session: Session, faulty: boolean): void {
    if (this.#faulty.has(session) === faulty) return;
    if (faulty) this.#faulty.add(session);
    else this.#faulty.delete(session);
    this.announce({ type: "storage", fault: this.storageFault });
  }
}
