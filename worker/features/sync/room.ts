import { LinkError } from "../../../relay/link/error.ts";
import { Host } from "../../../relay/link/host.ts";
import { INVITATION_MS } from "../../../relay/link/invitations.ts";
import type { Handler, Peer } from "../../../relay/link/peer.ts";
import type { Offer, Right } from "../../../relay/link/terms.ts";
import { applicantSchema, type InvitationView, type Member } from "../../protocol/client/sync.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { fragmentOf } from "./invitation-link.ts";
import type { Space } from "./part.ts";
import type { Group } from "./roster/group.ts";

/** The one call of a device that was approved: its application, and its welcome. */
export const JOIN = "space.join";

interface Answer {
  rights: Right[];
  name?: string;
}

interface Approval extends Answer {
  key: string;
  until: number;
  /** Set once it has been admitted. */
  signingKey?: string;
}

export interface RoomEvents {
  answer(member: Member, peer: Peer): Handler | Promise<Handler>;
  catchUp(): Promise<unknown>;
  onChange(): void;
}

/** This device's room at the relay, where it receives members and those whom it has invited. */
export class Room {
  invitation?: InvitationView;

  readonly #host: Host;
  readonly #guests = new Map<Peer, Member>();
  #approved?: Approval;
  #decide?: (answer: Answer) => void;

  constructor(
    private readonly space: Space,
    private readonly group: Group,
    private readonly events: RoomEvents,
  ) {
    this.#host = new Host({
      ...space.link,
      signal: space.signal,
      token: group.standing.seat.roomToken,
      name: group.self.name,
      approve: (offer, signal) => this.#ask(offer, signal),
      admit: (key, peer) => this.#admit(key, peer),
    });
  }

  invite(relay = this.space.link.relay): InvitationView {
    this.group.checkMayManage();
    this.answer({ rights: [] });
    const { room } = this.group.self;
    const fragment = fragmentOf({ relay, room, secret: this.#host.invitations.issue() });
    const invitation = { fragment, expiresAt: Date.now() + INVITATION_MS };
    this.#show(invitation);
    return invitation;
  }

  answer(answer: Answer): void {
    if (answer.rights.length > 0 && !this.#decide) {
      throw new FloeError("no_request", "The other device is no longer waiting. Make a new link.");
    }
    this.#decide?.(answer);
    this.#host.invitations.withdraw();
    this.#show(undefined);
  }

  /** Closes the connections of those that are no longer members. */
  showOut(): void {
    for (const [peer, { signingKey }] of this.#guests) {
      if (!this.group.roster.live.has(signingKey)) peer.close();
    }
  }

  #ask({ key, name, code }: Offer & { code: string }, signal: AbortSignal): Promise<Right[]> {
    const { invitation } = this;
    if (!invitation) return Promise.resolve([]);
    return new Promise((resolve) => {
      const giveUp = (): void => this.answer({ rights: [] });
      this.#decide = (answer): void => {
        this.#decide = undefined;
        signal.removeEventListener("abort", giveUp);
        const until = Date.now() + INVITATION_MS;
        if (answer.rights.length > 0) this.#approved = { ...answer, key, until };
        resolve(answer.rights);
      };
      signal.addEventListener("abort", giveUp);
      this.#show({ ...invitation, request: { name, code } });
    });
  }

  async #admit(key: string, peer: Peer): Promise<{ rights: Right[]; handle: Handler }> {
    const find = (): Member | undefined => this.group.members.find((one) => one.key === key);
    // A stranger may be a new member that this device has yet to read of.
    if (!find() && !this.#approvalOf(key)) await attempt(() => this.events.catchUp());
    const member = find();
    const rights = (member ?? this.#approvalOf(key))?.rights;
    if (!rights) throw this.#refusalOf(key);
    if (member) this.#guests.set(peer, member);
    void peer.closed.then(() => this.#guests.delete(peer));
    const serve = member && (await this.events.answer(member, peer));
    const handle: Handler = (method, input, exchange) => {
      if (method === JOIN) return this.#welcome(key, input);
      if (serve) return serve(method, input, exchange);
      throw this.#refusalOf(key);
    };
    return { rights, handle };
  }

  #welcome(key: string, input: unknown): Promise<unknown> {
    const approval = this.#approvalOf(key);
    if (!approval) throw new LinkError("declined", "The pairing was declined.");
    const applicant = applicantSchema.parse(input);
    const name = approval.name ?? applicant.name;
    return this.space.admit({ ...applicant, key, name }, approval.rights).then((welcome) => {
      approval.signingKey = applicant.signingKey;
      return welcome;
    });
  }

  #approvalOf(key: string): Approval | undefined {
    const approved = this.#approved;
    if (approved?.key !== key || Date.now() > approved.until) return undefined;
    // It may ask again after a cut, but not to undo its removal.
    const { signingKey } = approved;
    return !signingKey || this.group.roster.live.has(signingKey) ? approved : undefined;
  }

  #refusalOf(key: string): LinkError {
    const wasMember = [...this.group.roster.known.values()].some((one) => one.key === key);
    return wasMember
      ? new LinkError("revoked", "This device was removed, and no longer syncs.")
      : new LinkError("unknown_member", "The other device has not heard of this one yet.");
  }

  #show(invitation: InvitationView | undefined): void {
    this.invitation = invitation;
    this.events.onChange();
  }
}
