import { type Heads, MailboxError } from "../../../../relay/link/mailbox.ts";
import { type Failure, toFailure } from "../../../protocol/failure.ts";
import { type Collection, MAX_ITEM_BYTES } from "../collection.ts";
import { canWrite } from "../roster/roster.ts";
import { damageTo, FULL, obstacleIn } from "./problems.ts";
import { type Means, readLogs } from "./reader.ts";
import { Writer } from "./writer.ts";

/** Damage may be a passing fault, or a log that was dropped while it was being read. */
const STRIKES = 3;
/** Less waste than this is left alone while there is room. */
const TOLERATED_BYTES = 1024 * 1024;
/** With less free room than this, another device may be unable to send. */
const ELBOW_BYTES = 1.25 * MAX_ITEM_BYTES;
/** Starting afresh sends all again, so the waste has to be this share of the log. */
const WORTHWHILE = { roomy: 1 / 2, crowded: 1 / 16 };
/** Even in a crowded mailbox, less waste than this share of the quota is left alone. */
const NEGLIGIBLE = 1 / 256;

export interface Wishes {
  /** Leaves the refilling of a lost log to others for now. */
  holdsBack: boolean;
  reclaims: boolean;
}

/** One round: read every log, clear away what is of no use, and send what the mailbox lacks. */
export class Rounds {
  /** The collections that may have something to send. */
  readonly due = new Set<string>();
  room?: { used: number; quota: number };

  /** By collection. */
  readonly #unsent = new Map<string, Failure>();
  /** By the writer whose log was damaged, until it has begun another. */
  readonly #awaited = new Map<string, Failure>();
  /** How many keys the logs had when the waste was last weighed. */
  #weighedAt = 0;

  constructor(
    private readonly means: Means,
    private readonly collections: Map<string, Collection>,
  ) {
    this.offerAll();
  }

  get problems(): Failure[] {
    const { logs, group, inbox } = this.means;
    return [
      ...this.#unsent.values(),
      ...this.#awaited.values(),
      ...inbox.problems,
      ...logs.all.flatMap((log) => obstacleIn(log, group.roster) ?? []),
    ];
  }

  /** Why something of this device's is not in the mailbox. */
  get unsent(): Failure | undefined {
    return [...this.#unsent.values()][0];
  }

  offerAll(): void {
    for (const name of this.collections.keys()) this.due.add(name);
  }

  /** Forgets the logs that are gone, and says whether any was another's. */
  async noteLosses(heads: Heads): Promise<boolean> {
    const { logs, group } = this.means;
    const lost = logs.all.filter((log) => !heads.logs.some(({ id }) => id === log.id));
    if (lost.length > 0) this.offerAll();
    for (const log of lost) await logs.forget(log);
    return lost.some(({ writer }) => writer !== group.self.signingKey);
  }

  async run(heads: Heads, wishes: Wishes): Promise<void> {
    const { group } = this.means;
    await readLogs(this.means, heads);
    if (!group.isMember) return;
    const writer = new Writer(this.means, heads);
    this.room = writer.room;
    const isSuspect = await this.#clearAway(writer);
    await group.shareKeys();
    if (!wishes.holdsBack) await this.#send(writer);
    if (await this.#reclaim(writer, wishes.reclaims)) await this.#send(writer);
    await writer.sendRoster();
    if (isSuspect) throw new MailboxError("conflict", "The relay's answers do not add up.");
  }

  /**
   * Drops the logs of former members, and damaged ones, whose writers then send all again. It says
   * whether there is damage that has yet to be confirmed.
   */
  async #clearAway(writer: Writer): Promise<boolean> {
    const { logs, group } = this.means;
    const { roster, self } = group;
    for (const log of logs.all) {
      const { halt, writer: key = "" } = log;
      log.strikes = halt?.kind === "damaged" ? log.strikes + 1 : 0;
      const isFormer = roster.isOut(key);
      if (isFormer || !halt) this.#awaited.delete(key);
      // A device that may only view could not put back what it dropped.
      if (log.strikes < STRIKES && !(isFormer && canWrite(self))) continue;
      await writer.drop(log);
      this.offerAll();
      if (halt?.kind === "damaged" && roster.live.has(key) && key !== self.signingKey) {
        this.#awaited.set(key, damageTo(log, halt.how, roster));
      }
    }
    for (const key of this.#awaited.keys()) if (!roster.live.has(key)) this.#awaited.delete(key);
    return logs.all.some(({ strikes }) => strikes > 0);
  }

  async #reclaim(writer: Writer, isAsked: boolean): Promise<boolean> {
    const { used, quota } = writer.room;
    const isFull = [...this.#unsent.values()].includes(FULL);
    const isCrowded = isFull || quota - used < ELBOW_BYTES;
    // Weighing visits every key. Only a new one, such as a deletion's, can make others obsolete.
    const keys = this.means.logs.all.reduce((sum, { holdings }) => sum + holdings.size, 0);
    if (!isAsked && !isCrowded && keys === this.#weighedAt) return false;
    this.#weighedAt = keys;
    const { total, wasted } = writer.waste(this.collections);
    const enough = isCrowded
      ? Math.max(NEGLIGIBLE * quota, isFull ? 0 : WORTHWHILE.crowded * total)
      : Math.max(TOLERATED_BYTES, WORTHWHILE.roomy * total);
    if (wasted <= (isAsked ? 0 : enough)) return false;
    this.offerAll();
    await writer.startAfresh();
    return true;
  }

  async #send(writer: Writer): Promise<void> {
    if (!canWrite(this.means.group.self)) this.due.clear();
    for (const [name, collection] of this.collections) {
      if (!this.due.delete(name)) continue;
      try {
        await writer.send(name, collection);
        this.#unsent.delete(name);
      } catch (thrown) {
        if (thrown instanceof MailboxError && thrown.code !== "full") {
          this.due.add(name);
          throw thrown;
        }
        // One collection's trouble does not hold up the others.
        this.#unsent.set(name, thrown instanceof MailboxError ? FULL : toFailure(thrown));
      }
    }
  }
}
