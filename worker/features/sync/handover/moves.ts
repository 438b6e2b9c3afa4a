import type { FeatureHost, LiveSession } from "../../../feature.ts";
import { attempt, FloeError } from "../../../protocol/failure.ts";
import type { Handover } from "../../../protocol/handover.ts";
import type { ApprovalMode } from "../../../protocol/settings.ts";
import type { Sync } from "../part.ts";
import { moveHome } from "../sessions/move.ts";

interface Move {
  cancelled: AbortController;
  over: Promise<void>;
  /** What the session and its subagents had, for a move that is called off at the last moment. */
  modesBefore: Map<LiveSession, ApprovalMode>;
}

/** The home's side of a move. The wish is in the trace, so the next engine carries it out too. */
export class Moves {
  readonly #moves = new Map<string, Move>();

  constructor(
    private readonly sync: Sync,
    private readonly host: FeatureHost,
  ) {}

  async begin(session: LiveSession, wish: Handover): Promise<void> {
    const { id, parentId, home } = session.journal.summary;
    const member = this.sync.space?.members.find((one) => one.id === wish.device);
    if (!member?.rights.includes("shell")) {
      throw new FloeError("forbidden", "Only a synced device with the shell right can take it.");
    }
    if (parentId) throw new FloeError("bad_input", "A subagent moves with its conversation.");
    if (home?.device === wish.device) return;
    const waiting = waitingMove(session);
    if (waiting && waiting.device !== wish.device) {
      throw new FloeError("busy", "It is about to move to another device. Cancel that first.");
    }
    await session.record({ type: "handover_begin", ...wish });
    if (!this.#moves.has(id)) this.#start(session, wish.device);
  }

  async cancel(session: LiveSession): Promise<void> {
    const move = this.#moves.get(session.journal.summary.id);
    move?.cancelled.abort();
    await move?.over;
    if (!session.isHere) {
      throw new FloeError("too_late", "It has moved already. Take it back instead.");
    }
    if (session.journal.summary.handover) await session.record({ type: "handover_cancelled" });
  }

  resumeAll(): void {
    for (const session of this.host.sessions.all) {
      const waiting = session.isHere ? waitingMove(session) : undefined;
      if (waiting) this.#start(session, waiting.device);
    }
  }

  /** Stored ahead of the home record, so that no crash lets the old mode loose on a real shell. */
  applyMode(session: LiveSession): void {
    const { id, parentId = id, settings } = session.journal.summary;
    const move = this.#moves.get(parentId);
    const approval_mode = this.host.sessions.get(parentId).journal.summary.handover?.approval_mode;
    if (!move || !approval_mode || approval_mode === settings.approval_mode) return;
    move.modesBefore.set(session, settings.approval_mode);
    session.journal.append({ type: "session_update", approval_mode });
  }

  #start(session: LiveSession, device: string): void {
    const { id } = session.journal.summary;
    const move = { cancelled: new AbortController(), modesBefore: new Map() };
    const over = this.#carryOut(session, device, move)
      // A failed write is announced by the session.
      .catch(() => {})
      .finally(() => this.#moves.delete(id));
    this.#moves.set(id, { ...move, over });
  }

  async #carryOut(session: LiveSession, device: string, move: Omit<Move, "over">): Promise<void> {
    const { id } = session.journal.summary;
    const signal = AbortSignal.any([move.cancelled.signal, session.closing]);
    const moved = await attempt(() => moveHome(this.sync, this.host, id, device, signal));
    if (moved.ok || !session.isHere) return;
    for (const [one, approval_mode] of move.modesBefore) {
      await one.record({ type: "session_update", approval_mode });
    }
    if (!signal.aborted) await session.record({ type: "handover_cancelled", error: moved.error });
  }
}

function waitingMove({ journal: { summary } }: LiveSession): Handover | undefined {
  return summary.handover?.error ? undefined : summary.handover;
}
