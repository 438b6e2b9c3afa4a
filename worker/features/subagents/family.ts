import type { FeatureHost, LiveSession } from "../../feature.ts";
import type { Files } from "../../ports.ts";
import { FloeError } from "../../protocol/failure.ts";
import { userMessage } from "../../protocol/messages.ts";
import type { ModelRef } from "../../protocol/model.ts";
import type { Subagent } from "../../protocol/subagents.ts";
import { spendingSince } from "../../protocol/usage.ts";
import { freezeBeside } from "../../state/frozen-copies.ts";
import { scratchpadDirectory } from "../../state/layout.ts";

const MAX_RUNNING = 8;

interface Order {
  callId?: string;
  description: string;
  prompt: string;
  agentId?: string;
  model: ModelRef;
}

/** A session's subagents. All that it knows is in their traces and its own. */
export class Family {
  /** Calls run together, so a place is held while a child is being made. */
  #starting = 0;

  constructor(
    readonly parent: LiveSession,
    private readonly sessions: FeatureHost["sessions"],
    private readonly files: Files,
  ) {}

  get members(): Subagent[] {
    return this.parent.journal.summary.subagents ?? [];
  }

  get running(): LiveSession[] {
    return this.members
      .flatMap(({ id }) => this.sessions.find(id) ?? [])
      .filter(({ journal }) => journal.summary.task);
  }

  get isSteered(): boolean {
    return this.parent.journal.summary.queue?.some(({ when }) => when === "next_turn") ?? false;
  }

  /** Resolves once the person has a word for the parent, which no subagent should hold up. */
  async untilSteered(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && !this.isSteered) await this.parent.journal.nextRecord(signal);
  }

  /** The model knows a subagent by the random end of its id. */
  get(shortId: string): LiveSession {
    const member = this.members.find(({ id }) => shortIdOf(id) === shortIdOf(shortId));
    const child = member && this.sessions.find(member.id);
    if (child) return child;
    const known = this.members.map(({ id, description }) => `${shortIdOf(id)} (${description})`);
    const reason = member ? "It is no longer available." : `Yours: ${known.join(", ") || "none"}.`;
    throw new FloeError("no_subagent", `There is no such subagent. ${reason}`);
  }

  /** The subagent that a call began before the last engine died. */
  begunBy(callId?: string): LiveSession {
    const member = this.members.find(({ call }) => call === this.#nameOf(callId));
    if (member) return this.get(member.id);
    throw new FloeError("interrupted", "Floe was reloaded before the subagent began. Call again.");
  }

  async spawn({ callId, description, prompt, agentId, model }: Order): Promise<LiveSession> {
    this.#checkRoom();
    this.#starting++;
    try {
      const { id, projectId, workspace, settings, ...own } = this.parent.journal.summary;
      const scratchpad = scratchpadDirectory({ projectId, agentId: own.agentId }, id);
      const agent = { projectId, agentId: agentId ?? own.agentId };
      const frozen_state =
        own.frozenState && (await freezeBeside(this.files, own.frozenState, agent));
      const child = await this.sessions.create({
        agent,
        origin: { source: "subagent", parent_session_id: id, scratchpad, frozen_state },
        ...{ model, workspace, runtime: this.parent.runtime.id, title: description },
        ...{ approval_mode: settings.approval_mode, thinking_level: settings.thinking_level },
      });
      await this.#begin(child, prompt, this.#nameOf(callId));
      return child;
    } finally {
      this.#starting--;
    }
  }

  async tell(child: LiveSession, text: string): Promise<void> {
    if (child.journal.summary.task) {
      const id = crypto.randomUUID();
      const sender = "parent_agent";
      return child.record({ type: "message_queued", id, text, when: "next_turn", sender });
    }
    this.#checkRoom();
    await this.#begin(child, text);
  }

  /** Brings the parent's totals up to date. It counts differences, so it can be done at any time. */
  settle(): void {
    if (this.parent.closing.aborted) return;
    for (const { id, counted } of this.members) {
      const child = this.sessions.find(id)?.journal.summary;
      const { tokens: request, cost } = spendingSince(child?.spending ?? counted, counted);
      if (!child || request.total <= 0) continue;
      const usage = { model: child.settings.model, request, cost: cost ?? undefined };
      this.parent.journal.append({
        type: "side_usage",
        purpose: "subagent",
        session_id: id,
        ...usage,
      });
    }
  }

  /** Some providers use the same ids on every turn. */
  #nameOf(callId = ""): string {
    const { task } = this.parent.journal.summary;
    return `${task?.startedAt}-${task?.turns}-${callId}`;
  }

  async #begin(child: LiveSession, prompt: string, call?: string): Promise<void> {
    const { id, settings } = child.journal.summary;
    // The parent's record comes first, so that no crash leaves a child running unowned.
    await this.parent.record({
      type: "subagent",
      session_id: id,
      description: settings.title,
      call,
    });
    if (!this.parent.isWorking) throw new FloeError("aborted", "The task has stopped.");
    await child.begin(crypto.randomUUID(), [userMessage(prompt, "parent_agent")]);
  }

  #checkRoom(): void {
    if (this.running.length + this.#starting < MAX_RUNNING) return;
    throw new FloeError(
      "too_many_subagents",
      `${MAX_RUNNING} subagents are running. Wait for one.`,
    );
  }
}

export function shortIdOf(sessionId: string): string {
  return sessionId.slice(-8);
}
