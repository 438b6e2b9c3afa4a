import { concat, fromText, textOfBytes, toText } from "../../../relay/link/bytes.ts";
import type { Handler, Peer } from "../../../relay/link/peer.ts";
import type { Right } from "../../../relay/link/terms.ts";
import { systemClock } from "../../clock.ts";
import type { Files } from "../../ports.ts";
import type { Applicant, Member, SpaceView, Welcome } from "../../protocol/client/sync.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { encodeText } from "../../state/text.ts";
import type { Collection } from "./collection.ts";
import { derive, isSigned, SIGNATURE_BYTES } from "./crypto.ts";
import type { Space } from "./part.ts";
import { probe } from "./probe.ts";
import { removal } from "./replica/problems.ts";
import { Replica } from "./replica/replica.ts";
import { Room } from "./room.ts";
import { Group } from "./roster/group.ts";
import { writeMembership } from "./stored.ts";

export { askToJoin } from "./joining.ts";
export { apply, found } from "./roster/seat.ts";

/** How long leaving waits for the relay. */
const FAREWELL_MS = 20_000;

/** So that what a part signs cannot pass for an entry or a statement. */
const vouched = (bytes: Uint8Array): Uint8Array<ArrayBuffer> =>
  concat([encodeText("floe sync vouches for what follows: "), bytes]);

export interface Surroundings {
  files: Files;
  link: Omit<Space["link"], "relay">;
  openCollections(space: Space): Promise<Map<string, Collection>>;
  answer(member: Member, peer: Peer): Handler | Promise<Handler>;
  onMembers(): void;
  onStatus(): void;
}

/** This device in one space. It connects to nothing until it is started. */
export class Membership implements Space {
  readonly id: string;
  readonly link: Space["link"];
  readonly #ended = new AbortController();
  readonly signal: AbortSignal = this.#ended.signal;
  #running?: { replica: Replica; room: Room };
  #isLeaving = false;

  private constructor(
    readonly group: Group,
    private readonly token: Uint8Array,
    private readonly around: Surroundings,
  ) {
    this.id = group.standing.id;
    this.link = { ...around.link, relay: group.standing.welcome.relay };
    group.store = async (membership): Promise<void> => {
      if (!this.signal.aborted && !this.#isLeaving) await writeMembership(around.files, membership);
    };
    group.onChange = (): void => this.#noteMembers();
    if (!group.isMember) this.#ended.abort();
  }

  static async open(welcome: Welcome, around: Surroundings): Promise<Membership> {
    const group = await Group.open(around.link.secretKey, welcome);
    return new Membership(group, await derive(group.standing.secret, "mailbox"), around);
  }

  get self(): Member {
    return this.group.self;
  }

  get members(): Member[] {
    return this.group.members;
  }

  get running(): { replica: Replica; room: Room } | undefined {
    return this.signal.aborted ? undefined : this.#running;
  }

  get status(): Pick<SpaceView, "state" | "problems" | "syncedAt" | "room"> {
    const { roster, isMember, self } = this.group;
    if (isMember || this.#isLeaving) {
      return this.#running?.replica.status ?? { state: "syncing", problems: [] };
    }
    return { state: "removed", problems: [removal(roster, self.signingKey)] };
  }

  start(): { replica: Replica; room: Room } {
    if (this.signal.aborted) throw new FloeError("no_space", "This device no longer syncs.");
    if (this.#running) return this.#running;
    const { group, around, token } = this;
    // Node warns of a leak when one signal has more than ten listeners.
    const signal = AbortSignal.any([this.signal]);
    const onChange = (): void => around.onStatus();
    const replica = new Replica({
      ...{ ...this.link, pass: group.standing.welcome.pass, token, signal },
      ...{ files: around.files, group, onChange },
      openCollections: () => around.openCollections(this),
    });
    const room = new Room(this, group, {
      answer: (member, peer) => around.answer(member, peer),
      catchUp: () => replica.round(),
      onChange,
    });
    return (this.#running = { replica, room });
  }

  probe({ relay, pass }: Pick<Welcome, "relay" | "pass">): Promise<void> {
    return probe({ dial: this.link.dial, token: this.token, relay, pass });
  }

  admit(applicant: Applicant, rights: Right[]): Promise<Welcome> {
    return this.group.admit(applicant, rights);
  }

  async sign(bytes: Uint8Array): Promise<string> {
    return toText(await this.group.standing.seat.signer.sign(vouched(bytes)));
  }

  async verify(id: string, bytes: Uint8Array, signature: string): Promise<boolean | undefined> {
    const seats = [...this.group.roster.known.values()].filter((member) => member.id === id);
    if (seats.length === 0) return undefined;
    if (!textOfBytes(SIGNATURE_BYTES).test(signature)) return false;
    const [message, mark] = [vouched(bytes), fromText(signature)];
    const checks = seats.map(({ signingKey }) => isSigned(signingKey, message, mark));
    return (await Promise.all(checks)).includes(true);
  }

  async flush(): Promise<void> {
    await this.start().replica.flush();
  }

  /** Sends what is left and tells the others, if the relay lets it. It says whether it could. */
  async leave(): Promise<boolean> {
    const told = new AbortController();
    void systemClock.sleep(FAREWELL_MS, told.signal).then(() => this.#ended.abort());
    const farewell = await attempt(async () => {
      const { replica } = this.start();
      await attempt(() => replica.flush());
      this.#isLeaving = true;
      await replica.takeLeave(() => this.group.revoke(this.self.id));
    });
    told.abort();
    await this.close();
    return farewell.ok;
  }

  async close(): Promise<void> {
    this.#ended.abort();
    await this.#running?.replica.ended();
  }

  #noteMembers(): void {
    if (this.#isLeaving) return;
    if (!this.group.isMember) this.#ended.abort();
    this.running?.room.showOut();
    this.running?.replica.wake();
    this.around.onMembers();
  }
}
