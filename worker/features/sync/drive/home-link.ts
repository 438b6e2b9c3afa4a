import { Backoff } from "../../../../relay/link/backoff.ts";
import { describe, Disconnected } from "../../../../relay/link/error.ts";
import { Link, type LinkStatus } from "../../../../relay/link/guest.ts";
import type { Peer } from "../../../../relay/link/peer.ts";
import { Pulse } from "../../../../relay/link/pulse.ts";
import { type Right, rightsSchema } from "../../../../relay/link/terms.ts";
import type { Reach } from "../../../protocol/client/homes.ts";
import type { Member } from "../../../protocol/client/sync.ts";
import { FloeError } from "../../../protocol/failure.ts";
import type { Space } from "../part.ts";
import { ask, listen, type Request } from "./wire.ts";

/** How long a command outlasts a cut. An approval or a stop waits this long from the first. */
const GAP_MS = 30_000;
/** How long any other command waits for a home that is not connected. */
const BRIEF_MS = 3000;
const PROBE_MS = 5000;
/** A member that comes back calls on this one, so there is little need to keep asking. */
const LONGEST_RETRY_MS = 60_000;

export interface HomeEvents {
  onChange(): void;
  /** An event of the member's `app` topic. */
  onNews(event: unknown): void;
}

/** The link to one other member. */
export class HomeLink {
  reach: Reach = { state: "connecting" };
  /** What the member lets this device do. */
  rights: Right[];
  /** Set while it is online. */
  peer?: Peer;

  readonly #closed = new AbortController();
  readonly #changed = new Pulse();
  readonly #refusals = new Backoff();
  #link?: Link;

  constructor(
    public member: Member,
    private readonly space: Space,
    private readonly events: HomeEvents,
  ) {
    this.rights = space.self.rights;
    void this.#keepOpen(AbortSignal.any([space.signal, this.#closed.signal]));
  }

  close(): void {
    this.#closed.abort();
    this.peer = undefined;
    this.#changed.fire();
  }

  /** Called when the member has called on this device. */
  retryNow(): void {
    // Two that refuse each other would otherwise call back and forth without end.
    if (this.reach.state === "refused") return;
    this.#link?.retryNow({ afresh: true });
    this.#refusals.reset();
    this.#refusals.skip();
  }

  /** Sends a command, and again under its id after each cut. */
  async command(request: Request, isUrgent: boolean): Promise<unknown> {
    let deadline = Date.now() + (isUrgent ? GAP_MS : BRIEF_MS);
    let wasSent = false;
    if (isUrgent) this.#probe();
    for (let lost: Peer | undefined; Date.now() < deadline && !this.#closed.signal.aborted;) {
      const { peer, reach } = this;
      if (reach.state === "refused") throw new FloeError("forbidden", reach.message);
      if (!peer || peer === lost) {
        await this.#nextChange(deadline);
        continue;
      }
      try {
        return await ask(peer, request);
      } catch (thrown) {
        if (!(thrown instanceof Disconnected)) throw thrown;
        if (!wasSent && !isUrgent) deadline = Date.now() + GAP_MS;
        [lost, wasSent] = [peer, true];
      }
    }
    const { name } = this.member;
    throw wasSent
      ? new FloeError(
          "home_unsure",
          `The link to ${name} was cut, and this may not have arrived. Look again when it is back.`,
        )
      : new FloeError("home_away", `${name} cannot be reached, so this was not delivered.`);
  }

  /** Someone is waiting, so the link tries every second. */
  async #nextChange(deadline: number): Promise<void> {
    this.#link?.retryNow();
    const second = AbortSignal.timeout(Math.max(0, Math.min(1000, deadline - Date.now())));
    await this.#changed.next(second);
  }

  /** Drops a connection that has gone dead, sooner than its heartbeats would. */
  #probe(): void {
    const { peer } = this;
    if (!peer) return;
    const signal = AbortSignal.timeout(PROBE_MS);
    ask(peer, { kind: "rights" }, signal).catch(() => signal.aborted && peer.close());
  }

  async #keepOpen(signal: AbortSignal): Promise<void> {
    for (;;) {
      const refused = new AbortController();
      const ended = AbortSignal.any([signal, refused.signal]);
      this.#link = new Link({
        ...this.space.link,
        room: this.member.room,
        hostKey: this.member.key,
        absentWaitMs: LONGEST_RETRY_MS,
        signal: ended,
        onStatus: (status) => !ended.aborted && this.#noteLoss(status),
      });
      const { code, message } = await this.#link
        .persist((peer) => this.#follow(peer))
        .catch(describe);
      refused.abort();
      if (signal.aborted) return;
      // Any other refusal is from a member that has not yet read of this one's joining.
      const isMeant = code === "forbidden" || code === "drive_version";
      this.#set(isMeant ? { state: "refused", message } : { state: "away" });
      await this.#refusals.wait(signal, LONGEST_RETRY_MS);
    }
  }

  /** It counts as online once its sessions are known. */
  async #follow(peer: Peer): Promise<never> {
    this.rights = rightsSchema.parse(await ask(peer, { kind: "rights" }));
    for (;;) {
      await listen(peer, { kind: "topic", name: "app", input: {} }, (event) => {
        this.events.onNews(event);
        this.#refusals.reset();
        if (this.peer !== peer) this.#set({ state: "online" }, peer);
      });
    }
  }

  /** A link that was up gets one more try before its home counts as away. */
  #noteLoss(status: LinkStatus): void {
    if (status.state !== "offline") return;
    if (this.peer) this.#set({ state: "connecting" });
    else this.#set({ state: "away", isOwnFault: status.code === "relay_unreachable" });
  }

  #set(reach: Reach, peer?: Peer): void {
    if (peer === this.peer && JSON.stringify(reach) === JSON.stringify(this.reach)) return;
    this.reach = reach;
    this.peer = peer;
    this.#changed.fire();
    this.events.onChange();
  }
}
