import type { Files } from "../../ports.ts";
import { listBefore } from "../../protocol/checkpoint-steps.ts";
import type { Revision, Version } from "../../protocol/checkpoints.ts";
import { inGroups } from "../../protocol/in-groups.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import {
  type CarriedChange,
  type Head,
  parseInstalment,
  readHead,
  readSigned,
  type Tree,
} from "./format.ts";

/** A conversation's files as its instalments tell them: a fold that reads each instalment once. */
export class FileHistory {
  /** As of the last instalment. */
  readonly workspace: Tree = new Map();
  readonly scratchpad: Tree = new Map();
  head?: Head;

  readonly #steps: { checkpoint: number; revisions: Revision[] }[] = [];
  readonly #inTurn = oneAtATime();

  constructor(
    private readonly files: Files,
    private readonly session: string,
  ) {}

  get latest(): number {
    return this.#steps.at(-1)?.checkpoint ?? 0;
  }

  catchUp(): Promise<this> {
    return this.#inTurn(() => this.#readOn());
  }

  /** The first step is where the history begins, and no change. */
  revisions(from: number, to: number): Revision[] {
    return this.#steps
      .filter(({ checkpoint }, index) => index > 0 && from < checkpoint && checkpoint <= to)
      .flatMap(({ revisions }) => revisions);
  }

  list(checkpoint: number): [string, Version][] {
    return listBefore(this.workspace, this.revisions(checkpoint, Infinity));
  }

  async #readOn(): Promise<this> {
    const head = await readHead(this.files, this.session);
    if (!head) return this;
    const known = this.head?.count ?? 0;
    const indices = Array.from({ length: head.count - known }, (_, offset) => known + offset);
    const fresh = await inGroups(indices, async (index) =>
      parseInstalment((await readSigned(this.files, this.session, index)).text),
    );
    for (const { steps, scratchpad } of fresh) {
      for (const { checkpoint, changes } of steps) {
        this.#steps.push({ checkpoint, revisions: applyTo(this.workspace, changes) });
      }
      applyTo(this.scratchpad, scratchpad);
    }
    this.head = head;
    return this;
  }
}

function applyTo(tree: Tree, changes: CarriedChange[]): Revision[] {
  return changes.map(({ path, after, by }) => {
    const before = tree.get(path);
    if (after) tree.set(path, after);
    else tree.delete(path);
    return { path, before, after, by };
  });
}
