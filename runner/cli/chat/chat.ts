import type { AppEvent, Client } from "../../../worker/protocol/client/index.ts";
import { needsConfinement } from "../../../worker/protocol/confinement.ts";
import { attempt, unwrap } from "../../../worker/protocol/failure.ts";
import { withPins } from "../../../worker/protocol/pins.ts";
import type { CommandContext, RunSettings } from "../../../worker/protocol/slash/command.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { Place } from "../../node/engine.ts";
import { workspaceOf } from "../../node/open-conversation.ts";
import { forAgent } from "../../node/resident/attach.ts";
import { submitAsCaller } from "../../node/resident/callers.ts";
import type { Paint } from "../text.ts";
import type { Words } from "../words/index.ts";
import { Approvals } from "./approvals.ts";
import type { ChatEngine } from "./engine.ts";
import { Errand } from "./errand.ts";
import { Following } from "./follow.ts";
import type { Terminal } from "./terminal/terminal.ts";
import { note } from "./view/items.ts";
import { Timeline } from "./view/timeline.ts";

/** The conversation that is open, or the choices for the one that the next message starts. */
export class Chat implements CommandContext {
  readonly client: Client;
  readonly sessions = new Map<string, SessionSummary>();
  readonly approvals = new Approvals(this);
  readonly errand: Errand;
  timeline: Timeline;
  following?: Following;
  /** For a conversation that does not exist yet. */
  draft: RunSettings & { title?: string } = {};
  /** Skills for the next message. */
  pins: string[] = [];
  #waiting: (() => void)[] = [];

  constructor(
    readonly engine: ChatEngine,
    readonly terminal: Terminal,
    readonly words: Words,
    public place: Place,
    /** A real folder. */
    public workspace: string,
  ) {
    this.client = forAgent(engine.client, () => this.place);
    this.errand = new Errand(words.chat.givenUp);
    this.timeline = new Timeline(terminal, words);
    this.client.subscribe({ name: "app" }, (event) => this.#hear(event));
  }

  get sessionId(): string | undefined {
    return this.following?.id;
  }

  get agentId(): string {
    return this.place.agentId;
  }

  get summary(): SessionSummary | undefined {
    return this.sessions.get(this.sessionId ?? "");
  }

  get settings(): RunSettings {
    const { model, approval_mode, thinking_level } = this.summary?.settings ?? this.draft;
    return { model, approval_mode, thinking_level };
  }

  get settingNames(): CommandContext["settingNames"] {
    return this.words.chat.status;
  }

  print(lines: string[]): void {
    this.terminal.print(["", ...lines]);
    this.timeline.breakOff();
  }

  say(text: string, style?: Paint): void {
    this.print(note(text, this.terminal.columns, style));
  }

  async update(change: RunSettings & { title?: string }): Promise<void> {
    const { sessionId } = this;
    if (sessionId === undefined) this.draft = { ...this.draft, ...change };
    else unwrap(await this.client.submit("session.update", { sessionId, ...change }));
  }

  async openSession(): Promise<string> {
    if (this.sessionId !== undefined) return this.sessionId;
    const { title, ...settings } = this.draft;
    const input = { ...settings, workspace: this.workspace };
    const created = unwrap(await this.client.submit("session.create", input));
    await this.enter(created, created.length);
    if (title) await this.update({ title });
    return created.id;
  }

  /** Shows the conversation from record `from` on, by default its title and last page, and follows it. */
  async enter(summary: SessionSummary, from?: number): Promise<void> {
    const { id: sessionId, projectId, agentId } = summary;
    if (summary.settings.confined && !this.engine.confine) throw needsConfinement(sessionId);
    const workspace = await workspaceOf(this.place.root, summary, {});
    await this.attend(sessionId);
    const start = from ?? unwrap(await this.client.query("session.page", { sessionId })).start;
    this.#unfollow();
    if (from === undefined) this.say(`── ${summary.settings.title || sessionId} ──`, "dim");
    this.place = { ...this.place, projectId, agentId };
    this.workspace = workspace;
    if (!this.sessions.has(sessionId)) this.sessions.set(sessionId, summary);
    this.following = new Following(this.client, sessionId, start, (items) => {
      if (this.sessionId === sessionId) this.timeline.take(items);
      this.#changed();
    });
    for (const one of this.sessions.values()) this.following.notice(one);
    await this.until(() => this.#hasCaughtUp);
  }

  /** A script's session is its own: it gets no title, and ends with the script. */
  async attend(sessionId: string): Promise<void> {
    const owns = !this.terminal.isInteractive;
    await submitAsCaller(this.engine.client, "caller.attend", { sessionId, owns });
    // A holder takes up by itself what another engine left open.
    if (this.engine.isAttached) return;
    // Subagents go first, so that their parent finds them at work.
    const children = [...this.sessions.values()].filter(({ parentId }) => parentId === sessionId);
    for (const one of [...children, this.sessions.get(sessionId)]) {
      if (one?.task) await this.client.submit("session.continue", { sessionId: one.id });
    }
  }

  /** The next conversation has this one's settings. */
  async leave(): Promise<void> {
    this.draft = this.settings;
    this.#unfollow();
    await attempt(() => submitAsCaller(this.engine.client, "caller.leave", {}));
  }

  /** During a task, a message steers it. */
  async send(typed: string, when: "next_turn" | "after_task" = "next_turn"): Promise<void> {
    const message = { sessionId: await this.openSession(), text: withPins(typed, this.pins) };
    const sent = this.summary?.task ? undefined : await this.client.submit("session.send", message);
    const isQueued = !sent || (!sent.ok && sent.error.code === "busy");
    unwrap(isQueued ? await this.client.submit("queue.add", { ...message, when }) : sent);
    this.pins = [];
  }

  /** False if nothing was running. */
  interrupt(): boolean {
    const { summary } = this;
    if (this.errand.stop()) return true;
    if (!summary?.task) return false;
    void this.client.submit("session.stop", { sessionId: summary.id });
    return true;
  }

  /** Resolves once nothing runs, and all that did is shown. */
  settled(): Promise<void> {
    return this.until(() => !this.summary?.task && this.#hasCaughtUp);
  }

  async until(holds: () => boolean): Promise<void> {
    do await new Promise<void>((wake) => (holds() ? setImmediate(wake) : this.#waiting.push(wake)));
    while (!holds());
  }

  get #hasCaughtUp(): boolean {
    return (this.following?.length ?? 0) >= (this.summary?.length ?? 0);
  }

  #unfollow(): void {
    this.following?.end();
    this.following = undefined;
    this.timeline = new Timeline(this.terminal, this.words);
    this.approvals.forget();
  }

  #hear(event: AppEvent): void {
    const changed = event.type === "snapshot" ? event.sessions : [];
    for (const one of event.type === "session" ? [event.session] : changed) {
      this.sessions.set(one.id, one);
      this.following?.notice(one);
    }
    if (event.type === "storage" && event.fault?.sessionIds.includes(this.sessionId ?? "")) {
      this.say(event.fault.message, "red");
    }
    if (event.type === "session_deleted") {
      if (event.sessionId === this.sessionId) {
        this.say(this.words.chat.deleted, "yellow");
        void this.leave();
      }
      this.sessions.delete(event.sessionId);
    }
    this.#changed();
  }

  #changed(): void {
    const isAsking = (id: string): boolean => this.sessions.get(id)?.task !== undefined;
    const steps = this.following?.steps.filter(({ sessionId }) => isAsking(sessionId));
    this.approvals.review(steps ?? []);
    this.terminal.refresh();
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
