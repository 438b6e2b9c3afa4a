import { z } from "zod";
import type { Tenancy } from "../../../worker/index.ts";
import { approvalSchema } from "../../../worker/protocol/client/handover.ts";
import { oneAtATime } from "../../../worker/protocol/one-at-a-time.ts";
import { readRecord, writeRecord } from "../home.ts";

const device = z.string();
const charterSchema = z.object({
  version: z.literal(1),
  /** Answers for the sessions that begin on the runner, as a schedule's do. */
  steward: device.optional(),
  sponsors: z.array(z.object({ session: z.string(), epoch: z.int(), device })),
  approvals: z.array(approvalSchema.extend({ device })),
});
type Terms = z.infer<typeof charterSchema>;
export type Approval = z.infer<typeof approvalSchema>;

/**
 * Which paired device answers for each piece of a space's work. It lies outside the space's root,
 * and changes only by calls that the runner's own list has allowed.
 */
export class Charter {
  readonly #inTurn = oneAtATime();

  private constructor(
    private readonly file: string,
    private terms: Terms,
  ) {}

  static async load(file: string): Promise<Charter> {
    const empty = { version: 1 as const, sponsors: [], approvals: [] };
    return new Charter(file, (await readRecord(file, charterSchema)) ?? empty);
  }

  get devices(): string[] {
    const { sponsors, approvals } = this.terms;
    return [...new Set([...sponsors, ...approvals].map((one) => one.device))];
  }

  sessionsOf(id: string): string[] {
    return this.terms.sponsors.filter((one) => one.device === id).map(({ session }) => session);
  }

  approvalsOf(id: string): Approval[] {
    return this.terms.approvals.filter((one) => one.device === id);
  }

  /** A sponsorship covers one stay. A session that began here keeps the steward of that moment. */
  sponsorOf(tenancy: Tenancy): string | undefined {
    const { sponsors, steward } = this.terms;
    const found = sponsors.find((one) => one.session === tenancy.session);
    if (found) return found.epoch === tenancy.epoch ? found.device : undefined;
    if (tenancy.epoch > 1 || steward === undefined) return undefined;
    // What fails to be stored now is stored with the next change.
    this.sponsor(tenancy, steward).catch(() => {});
    return steward;
  }

  /** Also for a stay that is over. */
  lastSponsorOf(id: string): string | undefined {
    return this.terms.sponsors.find(({ session }) => session === id)?.device;
  }

  sponsor(tenancy: Tenancy, id: string): Promise<void> {
    const others = this.terms.sponsors.filter(({ session }) => session !== tenancy.session);
    return this.#change({ sponsors: [...others, { ...tenancy, device: id }] });
  }

  /** The device becomes the steward, and answers for these approvals. */
  appoint(id: string, given: Approval[]): Promise<void> {
    const nameOf = ({ projectId, kind, key }: Approval): string => `${projectId}/${kind}/${key}`;
    const all = [...this.terms.approvals, ...given.map((one) => ({ ...one, device: id }))];
    const approvals = [...new Map(all.map((one) => [nameOf(one), one])).values()];
    return this.#change({ steward: id, approvals });
  }

  dropApprovals(id: string): Promise<void> {
    return this.#change({ approvals: this.terms.approvals.filter((one) => one.device !== id) });
  }

  dropSession(id: string): Promise<void> {
    return this.#change({ sponsors: this.terms.sponsors.filter(({ session }) => session !== id) });
  }

  #change(changes: Partial<Terms>): Promise<void> {
    this.terms = { ...this.terms, ...changes };
    return this.#inTurn(() => writeRecord(this.file, this.terms));
  }
}
