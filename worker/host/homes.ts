import type { Homes, LiveSession } from "../feature.ts";
import type { Entry } from "../loop/journal.ts";
import { attempt, FloeError } from "../protocol/failure.ts";
import { homedElsewhere, type HomeSettled, isHomedAt, type Labels } from "../protocol/home.ts";
import { foldSummary, openSummary, type SessionSummary } from "../protocol/summary.ts";
import type { TracePage, TraceRecord } from "../protocol/trace.ts";
import { checkForeign } from "../state/foreign-records.ts";
import { HOME_DEVICE } from "../state/layout.ts";
import { readOptionalText } from "../state/optional-text.ts";
import { encodeText } from "../state/text.ts";
import type { Services } from "./services.ts";
import type { Session } from "./session.ts";
import type { Sessions } from "./sessions.ts";

/** How sessions come to this device and leave it. A subagent goes where its parent goes. */
export class SessionHomes implements Homes {
  device?: string;

  /** The sessions that are being given away, with what calls that off. */
  readonly #leaving = new Map<string, AbortSignal>();

  constructor(
    private readonly sessions: Sessions,
    private readonly services: Services,
  ) {}

  async load(): Promise<void> {
    this.device = (await readOptionalText(this.services.files, HOME_DEVICE)).trim();
  }

  async identify(device: string): Promise<void> {
    if (this.device === device) return;
    await this.services.files.write(HOME_DEVICE, encodeText(`${device}\n`));
    this.device = device;
  }

  async receive(id: string, page: TracePage): Promise<number> {
    const session = this.sessions.find(id);
    if (!session) return 0;
    if (!session.isHere) await this.restore(id, page, false);
    return session.journal.storedLength;
  }

  async restore(id: string, { start, records }: TracePage, isOwn: boolean): Promise<void> {
    checkForeign(id, records);
    const session = this.sessions.find(id);
    const fold = (from: SessionSummary, fresh: TraceRecord[]): SessionSummary => {
      const summary = fresh.reduce(foldSummary, from);
      if (isOwn || !isHomedAt(summary.home, this.device)) return summary;
      throw new FloeError("bad_trace", `No other device can make ${id} this one's to write.`);
    };
    if (session) {
      const { summary } = session.journal;
      if (start > summary.length) return;
      fold(summary, records.slice(summary.length - start));
      return session.receive({ start, records });
    }
    const [first] = records;
    if (start > 0 || first?.type !== "session_meta") {
      throw new FloeError("bad_trace", `${id} does not begin with a session_meta record.`);
    }
    const opening = openSummary(first.payload, Date.parse(first.timestamp));
    const summary = fold(opening, records);
    await this.services.store.append(summary, records);
    this.sessions.adopt(summary);
  }

  showWished(id: string, labels: Labels | undefined): void {
    this.sessions.find(id)?.showWished(labels);
  }

  isLeaving({ id, parentId = id }: SessionSummary): boolean {
    return this.#leaving.get(parentId)?.aborted === false;
  }

  async giveAway(
    id: string,
    device: string,
    signal: AbortSignal,
    check?: () => Promise<void>,
  ): Promise<void> {
    const root = this.sessions.get(id);
    const family = (): Session[] => [...this.sessions.childrenOf(id), root];
    const isAtRest = (): boolean => family().every(({ controls }) => !controls);
    this.#leaving.set(id, signal);
    try {
      do {
        if (!root.isHere) throw homedElsewhere();
        while (!isAtRest() && !signal.aborted) {
          await Promise.all(family().map((one) => one.pause(signal)));
        }
        signal.throwIfAborted();
        await Promise.all(family().map(({ journal }) => journal.save()));
        await check?.();
        signal.throwIfAborted();
        for (const session of family()) await this.#tell("onLeave", session);
      } while (!isAtRest());
      signal.throwIfAborted();
      root.closing.throwIfAborted();
      if (!root.journal.summary.home) throw new FloeError("no_space", "It is not synced yet.");
    } catch (thrown) {
      if (!root.closing.aborted) for (const one of family()) one.resume();
      throw thrown;
    } finally {
      this.#leaving.delete(id);
    }
    const { epoch } = root.journal.summary.home;
    // One write decides. A crash before the subagents' is made good when the session is next sent.
    const leaving = family().filter(({ isHere }) => isHere);
    for (const one of leaving) one.move({ type: "home_changed", device, epoch: epoch + 1 });
    for (const { journal } of leaving.toReversed()) await journal.save();
  }

  async takeUp(id: string, settled: HomeSettled, notes: Entry[] = []): Promise<void> {
    const family = [...this.sessions.childrenOf(id), this.sessions.get(id)].filter(
      ({ journal: { summary } }) => summary.home?.arriving && summary.home.device === this.device,
    );
    for (const session of family) {
      session.move(settled);
      if (session.journal.summary.id === id) session.journal.append(...notes);
      await session.journal.save();
    }
    for (const session of family) {
      session.recover(true);
      await this.#tell("onArrive", session);
    }
  }

  async #tell(hook: "onLeave" | "onArrive", session: LiveSession): Promise<void> {
    for (const feature of this.services.features) await attempt(() => feature[hook]?.(session));
  }
}
