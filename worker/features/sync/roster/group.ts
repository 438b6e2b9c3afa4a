import { RIGHTS, type Right } from "../../../../relay/link/terms.ts";
import {
  type Applicant,
  MAX_MEMBERS,
  type Member,
  type Welcome,
} from "../../../protocol/client/sync.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { oneAtATime } from "../../../protocol/one-at-a-time.ts";
import { derive, deviceIdOf, linkKeyOf, sealFor, unseal } from "../crypto.ts";
import { SYNC_VERSION, type SyncKey } from "../log/entry.ts";
import { Keyring, syncKeyOf } from "./keyring.ts";
import { canManage, canWrite, Roster } from "./roster.ts";
import { founderOf, type Seat, seatOf, spaceIdOf } from "./seat.ts";
import { type Claim, type Signed, signedOf, state, type Statement, verify } from "./statement.ts";

/** Thousands of times what a person does, and a bound on what a faulty member can cause. */
const MAX_STATEMENTS = 10_000;

interface Standing {
  id: string;
  welcome: Welcome;
  secret: Uint8Array<ArrayBuffer>;
  seat: Seat;
  /** Statements travel under it. It never changes, so a device that was away can follow. */
  rosterKey: SyncKey;
  keyring: Keyring;
}

/** The roster as this device holds it, and what it can say and open as a member. */
export class Group {
  /** Stores a change. The change holds only once this has resolved. */
  store: (membership: Welcome) => Promise<void> = () => Promise.resolve();
  onChange = (): void => {};

  readonly #inTurn = oneAtATime();

  private constructor(
    readonly standing: Standing,
    public roster: Roster,
    private readonly admitted: Member,
  ) {}

  static async open(deviceKey: Uint8Array, welcome: Welcome): Promise<Group> {
    if (welcome.version !== SYNC_VERSION) {
      throw new FloeError("sync_version", "Another version of Floe set up sync. Update the older.");
    }
    const secret = await unseal(deviceKey, welcome.secret);
    if (!secret) throw notThisDevice();
    const id = await spaceIdOf(secret);
    const roster = new Roster(founderOf(secret), await verified(id, welcome.statements));
    const key = await linkKeyOf(deviceKey);
    const self = [...roster.live.values(), ...roster.known.values()].find((one) => one.key === key);
    if (!self) throw notThisDevice();
    const keyring = new Keyring(deviceKey, self.signingKey);
    await keyring.learn(roster);
    const seat = await seatOf(deviceKey, self.seat);
    const rosterKey = await syncKeyOf(await derive(secret, "roster"));
    return new Group({ id, welcome, secret, seat, rosterKey, keyring }, roster, self);
  }

  get self(): Member {
    return this.roster.known.get(this.admitted.signingKey) ?? this.admitted;
  }

  get isMember(): boolean {
    return this.roster.live.has(this.admitted.signingKey);
  }

  /** A device that two members admitted at once has two seats, and is listed once. */
  get members(): Member[] {
    const all = [...this.roster.live.values(), ...(this.isMember ? [this.self] : [])];
    return [...new Map(all.map((member) => [member.id, member])).values()];
  }

  get membership(): Welcome {
    return this.#membership(this.roster);
  }

  keyOf = (id: string): SyncKey | undefined => {
    const { rosterKey, keyring } = this.standing;
    return id === rosterKey.id ? rosterKey : keyring.get(id);
  };

  /**
   * Takes in what a log says, if its writer is a member or becomes one by it. A removed device can
   * still write a log, so its word makes nobody a member.
   */
  adopt(writer: string, said: Signed[]): Promise<void> {
    return this.#inTurn(async () => {
      const { roster, standing } = this;
      const unheard = said.filter(({ signature }) => !roster.has(signature));
      const signed = await verified(standing.id, unheard);
      const news = signed.filter((one) => !roster.isContradictedBy(one));
      const trusted = news.filter(({ by }) => !roster.isOut(by));
      const isMember = roster.live.has(writer) || roster.with(trusted).live.has(writer);
      if (isMember) await this.#become(roster.with(news));
    });
  }

  /** Makes a new key if a holder of the last one is out, and hands out what others lack. */
  shareKeys(): Promise<void> {
    return this.#say(() => []);
  }

  async admit(applicant: Applicant, asked: Right[]): Promise<Welcome> {
    const id = await deviceIdOf(applicant.key);
    const rights = RIGHTS.slice(0, RIGHTS.findLastIndex((right) => asked.includes(right)) + 1);
    // A key that nothing can be sealed to must fail before it is in the roster.
    const secret = await sealFor(applicant.key, this.standing.secret);
    await this.#say(() => {
      this.checkMayManage();
      if (this.roster.live.has(applicant.signingKey)) return [];
      if (id === this.self.id) throw new FloeError("bad_input", "A device cannot add itself.");
      if (this.members.filter((member) => member.id !== id).length >= MAX_MEMBERS) {
        throw new FloeError("too_many", `At most ${MAX_MEMBERS} devices can sync. Remove one.`);
      }
      return [...this.#revocationsOf(id), { type: "admit", member: { ...applicant, id, rights } }];
    });
    return { ...this.membership, secret };
  }

  revoke(id: string): Promise<void> {
    return this.#say(() => {
      if (id !== this.self.id) this.checkMayManage();
      return this.#revocationsOf(id);
    });
  }

  rename(id: string, name: string): Promise<void> {
    return this.#say(() => {
      if (id !== this.self.id) this.checkMayManage();
      const count = Math.max(0, ...this.roster.ofType("rename").map(({ claim }) => claim.count));
      const seats = this.#seatsOf(id);
      if (seats.length === 0) throw new FloeError("no_device", "That device no longer syncs.");
      return seats.map((who) => ({ type: "rename", who, name, count: count + 1 }));
    });
  }

  checkMayManage(): void {
    if (this.isMember && canManage(this.self)) return;
    throw new FloeError("forbidden", "Only a device with full access can change the others.");
  }

  #seatsOf(id: string): string[] {
    return [...this.roster.live].filter(([, member]) => member.id === id).map(([key]) => key);
  }

  #revocationsOf(id: string): Claim[] {
    const keeps = [...this.roster.known.keys()].filter(
      (key) => this.roster.live.has(key) || this.roster.revokerOf(key),
    );
    return this.#seatsOf(id).map((who) => ({ type: "revoke", who, keeps }));
  }

  #say(claims: () => Claim[]): Promise<void> {
    const { id, seat, keyring } = this.standing;
    const sign = (all: Claim[]): Promise<Statement[]> =>
      Promise.all(all.map((claim) => state(id, seat.signer, claim)));
    return this.#inTurn(async () => {
      const roster = this.roster.with(await sign(claims()));
      const sharesKeys = roster.live.has(this.self.signingKey) && canWrite(this.self);
      await this.#become(sharesKeys ? roster.with(await sign(await keyring.owed(roster))) : roster);
    });
  }

  async #become(roster: Roster): Promise<void> {
    if (roster === this.roster) return;
    if (roster.statements.length > MAX_STATEMENTS) {
      throw new FloeError("too_many", "The list of devices has grown too long. Set sync up anew.");
    }
    await this.store(this.#membership(roster));
    await this.standing.keyring.learn(roster);
    this.roster = roster;
    this.onChange();
  }

  #membership({ statements }: Roster): Welcome {
    return { ...this.standing.welcome, statements: statements.map(signedOf) };
  }
}

async function verified(space: string, signed: Signed[]): Promise<Statement[]> {
  const statements = await Promise.all(signed.map((one) => verify(space, one)));
  return statements.filter((statement) => statement !== undefined);
}

function notThisDevice(): FloeError {
  return new FloeError("other_device", "Sync was set up for another device. Add this one anew.");
}
