import { attempt, type Failure } from "../../../protocol/failure.ts";
import type { Sync } from "../part.ts";
import { arrive, isArriving } from "./arrive.ts";
import { carryOut } from "./deletion.ts";
import { deliver } from "./deliver.ts";
import { COLLECTION } from "./open.ts";
import { isAuthor, seal } from "./seal.ts";
import type { Shelf } from "./shelf.ts";

/** Keeps traces and chains in step, both ways. A conversation that fails holds up no other. */
export class Keeper {
  /** The conversations that may be out of step. */
  readonly due = new Set<string>();
  readonly #problems = new Map<string, Failure>();

  constructor(
    readonly shelf: Shelf,
    private readonly sync: Sync,
  ) {
    const { chains, edited, wishes, deletedLines, host } = shelf;
    for (const id of edited) this.due.add(id);
    for (const { session } of wishes.open.values()) this.due.add(session);
    for (const { journal } of host.sessions.all) {
      const { id, parentId = id, length, home } = journal.summary;
      if (home?.arriving || chains.get(parentId)?.lengthOf(id) !== length) this.due.add(parentId);
    }
    for (const { session, head } of chains.values()) {
      const isWhole = !head.partial && head.tips.every(({ id }) => host.sessions.find(id));
      if (!isWhole || head.filesProblem || deletedLines.has(head.line)) this.due.add(session);
    }
  }

  /** Without `seals` it only takes in what has arrived. */
  async catchUp(seals: boolean): Promise<void> {
    for (const id of [...this.due]) {
      if (seals) this.due.delete(id);
      const done = await attempt(() => this.shelf.inTurn(() => this.align(id, seals)));
      const head = this.shelf.chains.get(id)?.head;
      const tooLarge = head?.home === this.shelf.device ? head.filesProblem : undefined;
      if (!done.ok) this.due.add(id);
      if (!done.ok) this.#note(id, "is not in sync", done.error);
      else if (tooLarge)
        this.#note(id, "syncs without its files", { code: "files", message: tooLarge });
      else this.#problems.delete(id);
    }
    const [problem] = this.#problems.values();
    this.sync.flag(COLLECTION, problem);
  }

  /** To be called in turn. */
  async align(id: string, seals: boolean): Promise<void> {
    const { shelf } = this;
    const buried = shelf.chains.get(id);
    if (buried && shelf.deletedLines.has(buried.head.line)) await carryOut(shelf, buried);

    const chain = shelf.chains.get(id);
    if (chain) await deliver(shelf, chain);
    const root = shelf.host.sessions.find(id);
    if (!root) return;
    if (chain && isArriving(shelf, chain, root)) await arrive(shelf, chain, root, this.sync.space);
    if (seals && isAuthor(shelf, root)) await seal(shelf, root);
  }

  #note(id: string, state: string, { code, message }: Failure): void {
    const title = this.shelf.host.sessions.find(id)?.journal.summary.settings.title ?? id;
    this.#problems.set(id, { code, message: `“${title}” ${state}. ${message}` });
  }
}
