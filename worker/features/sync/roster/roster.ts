import type { Member } from "../../../protocol/client/sync.ts";
import type { Claim, Statement } from "./statement.ts";

type Of<Type extends Claim["type"]> = Statement<Extract<Claim, { type: Type }>>;

export const canManage = ({ rights }: Member): boolean => rights.includes("shell");
export const canWrite = ({ rights }: Member): boolean => rights.includes("chat");

/**
 * Who is in a space, as a fold over a set of statements. Their order and their time play no part,
 * so devices that hold the same set agree. Two members that revoke each other are both out.
 */
export class Roster {
  readonly statements: Statement[];
  /** All that were ever admitted, by signing key. */
  readonly known: Map<string, Member>;
  /** Those of them that are in it now. */
  readonly live: Map<string, Member>;
  readonly #revocations: Of<"revoke">[];
  readonly #signatures: Set<string>;

  constructor(
    private readonly founder: string,
    statements: Statement[],
  ) {
    const distinct = new Map(statements.map((one) => [one.signature, one]));
    this.#signatures = new Set(distinct.keys());
    this.statements = [...distinct.values()].sort((a, b) => (a.signature < b.signature ? -1 : 1));
    this.known = this.#admitted(() => true);
    this.#revocations = this.ofType("revoke").filter((one) => this.#isEntitled(one));
    this.#rename();
    const kept = this.#admitted(({ by, claim: { member } }) =>
      this.#revocations.every(
        ({ claim }) => claim.who !== by || claim.keeps.includes(member.signingKey),
      ),
    );
    this.live = new Map([...this.known].filter(([key]) => kept.has(key) && !this.revokerOf(key)));
  }

  with(more: Statement[]): Roster {
    return more.length === 0 ? this : new Roster(this.founder, [...this.statements, ...more]);
  }

  has(signature: string): boolean {
    return this.#signatures.has(signature);
  }

  ofType<Type extends Claim["type"]>(type: Type): Of<Type>[] {
    return this.statements.filter((one): one is Of<Type> => one.claim.type === type);
  }

  /** Whether it was once admitted, and is no member now. */
  isOut(key: string): boolean {
    return this.known.has(key) && !this.live.has(key);
  }

  /** Whether it admits a known member again, with another device's key or other rights. */
  isContradictedBy({ claim }: Statement): boolean {
    if (claim.type !== "admit") return false;
    const { signingKey, key, rights } = claim.member;
    const known = this.known.get(signingKey);
    return known !== undefined && (known.key !== key || known.rights.join() !== rights.join());
  }

  /** Another member if there is one, or else the member itself, if it left. */
  revokerOf(key: string): Member | undefined {
    const all = this.#revocations.filter(({ claim }) => claim.who === key).map(({ by }) => by);
    const revoker = all.find((by) => by !== key) ?? all[0];
    return revoker === undefined ? undefined : this.known.get(revoker);
  }

  /** Follows admissions outwards from the founder's own. */
  #admitted(counts: (admission: Of<"admit">) => boolean): Map<string, Member> {
    const admissions = this.ofType("admit");
    const first = admissions.find(
      ({ by, claim }) => by === this.founder && claim.member.signingKey === by,
    );
    const members = new Map<string, Member>(first && [[this.founder, first.claim.member]]);
    for (const [key, admitter] of members) {
      if (!canManage(admitter)) continue;
      for (const admission of admissions) {
        const { member } = admission.claim;
        if (admission.by !== key || members.has(member.signingKey)) continue;
        if (counts(admission)) members.set(member.signingKey, member);
      }
    }
    return members;
  }

  #isEntitled({ by, claim }: Of<"rename" | "revoke">): boolean {
    const author = this.known.get(by);
    return author !== undefined && (by === claim.who || canManage(author));
  }

  #rename(): void {
    const renames = this.ofType("rename").filter((one) => this.#isEntitled(one));
    for (const { claim } of renames.sort((a, b) => a.claim.count - b.claim.count)) {
      const member = this.known.get(claim.who);
      if (member) this.known.set(claim.who, { ...member, name: claim.name });
    }
  }
}
