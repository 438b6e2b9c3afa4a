import { Backoff } from "../../../../relay/link/backoff.ts";
import { describe } from "../../../../relay/link/error.ts";
import { Mailbox, type MailboxOptions } from "../../../../relay/link/mailbox.ts";
import { systemClock } from "../../../clock.ts";
import type { Files } from "../../../ports.ts";
import type { SpaceView } from "../../../protocol/client/sync.ts";
import { type Failure, FloeError } from "../../../protocol/failure.ts";
import { oneAtATime } from "../../../protocol/one-at-a-time.ts";
import type { Collection } from "../collection.ts";
import type { Group } from "../roster/group.ts";
import { Alarm } from "./alarm.ts";
import { Inbox } from "./inbox.ts";
import { Logs } from "./logs.ts";
import { FULL } from "./problems.ts";
import type { Means } from "./reader.ts";
import { Rounds } from "./rounds.ts";
import { Writer } from "./writer.ts";

/** Changes are gathered for this long, and a running task sends once in `SPACING_MS` at most. */
const GATHERING_MS = 200;
const SPACING_MS = 2000;
/** For each member ahead of it, a device waits this long before it refills another's lost log. */
const REFILL_TURN_MS = 3000;
/** More than this between two rounds is a refill under way, and no everyday change. */
const REFILLING_BYTES = 128 * 1024;
/** What could not be sent or applied is tried again after this. */
const RETRY_MS = 120_000;
/** A conflict mends itself, so it is shown only if it keeps coming back. */
const QUIET_CONFLICTS = 5;

export interface ReplicaOptions extends Omit<MailboxOptions, "onChange" | "onRelay"> {
  files: Files;
  group: Group;
  openCollections(): Promise<Map<string, Collection>>;
  onChange(): void;
}

/** Decides when rounds run, one at a time, and says how things stand. */
export class Replica {
  readonly #means: Omit<Means, "inbox">;
  readonly #inTurn = oneAtATime();
  readonly #backoff = new Backoff();
  readonly #changed = new Set<string>();
  readonly #gathered: Alarm;
  readonly #lookAgain: Alarm;
  #opened?: { rounds: Rounds; inbox: Inbox };
  #queued?: Promise<Failure | undefined>;
  #failure?: Failure;
  #sentAt = 0;
  #holdUntil = 0;
  #conflicts = 0;
  #willRetry = false;
  #isBusy = true;
  #isFlushing = false;
  #reclaims = false;

  constructor(private readonly options: ReplicaOptions) {
    const mailbox = new Mailbox({
      ...options,
      onChange: () => this.wake(),
      onRelay: (problem) => problem && this.#report(describe(problem)),
    });
    this.#means = { mailbox, group: options.group, logs: new Logs(options.files, mailbox) };
    this.#gathered = new Alarm(options.signal, () => this.#offerChanged());
    this.#lookAgain = new Alarm(options.signal, () => {
      this.#opened?.rounds.offerAll();
      this.wake();
    });
    this.wake();
  }

  get status(): Pick<SpaceView, "state" | "problems" | "syncedAt" | "room"> {
    const rounds = this.#opened?.rounds;
    const all = [...(this.#failure ? [this.#failure] : []), ...(rounds?.problems ?? [])];
    const problems = [...new Map(all.map((one) => [one.message, one])).values()];
    const facts = {
      problems,
      syncedAt: this.#means.logs.syncedAt,
      room: rounds?.room && { ...rounds.room },
    };
    if (this.#failure?.code === "away") return { ...facts, state: "offline" };
    if (problems.length > 0) return { ...facts, state: "attention" };
    const hasWork = this.#isBusy || this.#changed.size > 0 || rounds?.due.size !== 0;
    return { ...facts, state: hasWork ? "syncing" : "synced" };
  }

  changed(name: string): void {
    if (this.#changed.has(name)) return;
    if (this.#changed.add(name).size === 1) {
      const wait = Math.max(GATHERING_MS, this.#sentAt + SPACING_MS - Date.now());
      this.#gathered.set(Math.min(wait, SPACING_MS));
    }
    this.options.onChange();
  }

  wake(): void {
    void this.round();
  }

  /** Resolves, with its failure if any, when a round that has yet to begin is over. */
  round(): Promise<Failure | undefined> {
    return (this.#queued ??= this.#inTurn(() => {
      this.#queued = undefined;
      return this.#attempt();
    }));
  }

  /** Fails with the reason unless all that this device holds is then in the mailbox. */
  async flush({ reclaim = false } = {}): Promise<void> {
    this.#means.mailbox.retry();
    await systemClock.sleep(0);
    let failure: Failure | undefined;
    for (let tries = 0; tries <= QUIET_CONFLICTS; tries++) {
      this.#isFlushing = true;
      this.#reclaims ||= reclaim;
      failure = await this.round();
      if (failure?.code !== "conflict") break;
    }
    failure ??= this.#opened?.rounds.unsent;
    if (failure) throw new FloeError(failure.code, failure.message);
  }

  /** Says this device's last words. The last member leaves no data behind at the relay. */
  takeLeave(say: () => Promise<void>): Promise<void> {
    return this.#inTurn(async () => {
      const { mailbox, logs, group } = this.#means;
      const heads = await mailbox.heads();
      await say();
      const writer = new Writer({ ...this.#means, ...(await this.#open()) }, heads);
      if (group.members.length === 0) for (const log of logs.all) await writer.drop(log);
      // One that it removed may have yet to hear of that.
      if (group.roster.known.size > 1) await writer.sendRoster();
    });
  }

  /** Once `signal` has aborted, nothing is written after this resolves. */
  ended(): Promise<void> {
    return this.#inTurn(() => Promise.resolve());
  }

  async #open(): Promise<{ rounds: Rounds; inbox: Inbox }> {
    if (this.#opened) return this.#opened;
    const { files, signal } = this.options;
    const collections = await this.options.openCollections();
    const inbox = new Inbox(files, collections, signal);
    await Promise.all([inbox.load(), this.#means.logs.load()]);
    return (this.#opened = { inbox, rounds: new Rounds({ ...this.#means, inbox }, collections) });
  }

  async #attempt(): Promise<Failure | undefined> {
    const { signal } = this.options;
    try {
      if (signal.aborted) throw new FloeError("no_space", "This device no longer syncs.");
      await this.#run();
      this.#backoff.reset();
      [this.#conflicts, this.#isBusy] = [0, false];
      this.#report(undefined);
      return undefined;
    } catch (thrown) {
      const failure = describe(thrown).code === "full" ? FULL : describe(thrown);
      this.#isBusy = true;
      if (failure.code !== "conflict" || ++this.#conflicts > QUIET_CONFLICTS) this.#report(failure);
      // The mailbox calls when it is back.
      const willCall = failure.code === "away" || failure.code === "version";
      if (!willCall && !signal.aborted) void this.#retryLater();
      return failure;
    }
  }

  async #retryLater(): Promise<void> {
    if (this.#willRetry) return;
    this.#willRetry = true;
    await this.#backoff.wait(this.options.signal);
    this.#willRetry = false;
    this.wake();
  }

  async #run(): Promise<void> {
    const { mailbox, logs, group } = this.#means;
    const [isFlushing, reclaims] = [this.#isFlushing, this.#reclaims];
    this.#isFlushing = this.#reclaims = false;
    const { rounds, inbox } = await this.#open();
    if (isFlushing) {
      this.#changed.clear();
      rounds.offerAll();
    }
    if (rounds.due.size > 0) inbox.nudge();
    const heads = await mailbox.heads();
    const hasLoss = await rounds.noteLosses(heads);
    const growth = heads.used - (rounds.room?.used ?? 0);
    const isBeingRefilled = Date.now() < this.#holdUntil && growth > REFILLING_BYTES;
    if (hasLoss || isBeingRefilled) this.#holdUntil = Date.now() + this.#refillDelay();
    const holdsBack = !isFlushing && Date.now() < this.#holdUntil;
    this.#isBusy ||= heads.logs.some(({ id, length }) => logs.at(id).end.length < length);
    this.#report(this.#failure?.code === "away" ? undefined : this.#failure);
    try {
      await rounds.run(heads, { holdsBack, reclaims });
    } finally {
      if (!this.options.signal.aborted && group.isMember) await logs.save();
    }
    if (group.isMember) await logs.markSynced();
    if (holdsBack) this.#lookAgain.set(this.#holdUntil - Date.now());
    else if (rounds.problems.length > 0) this.#lookAgain.set(RETRY_MS);
  }

  /** Its writer may be starting afresh, and if all refilled at once they would hold it many times. */
  #refillDelay(): number {
    const { members, self } = this.#means.group;
    return REFILL_TURN_MS * members.filter(({ id }) => id <= self.id).length;
  }

  #offerChanged(): void {
    if (this.#changed.size === 0) return;
    for (const name of this.#changed) this.#opened?.rounds.due.add(name);
    this.#changed.clear();
    this.#sentAt = Date.now();
    this.wake();
  }

  #report(failure: Failure | undefined): void {
    this.#failure = failure;
    this.options.onChange();
  }
}
