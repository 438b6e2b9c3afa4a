// Projects and agents, as a collection of revisions.
import { z } from "zod";
import type { FeatureHost } from "../../../feature.ts";
import { MAX_DOCUMENT_BYTES } from "../../../protocol/client/conflicts.ts";
import type { Member } from "../../../protocol/client/sync.ts";
import { attempt } from "../../../protocol/failure.ts";
import { oneAtATime } from "../../../protocol/one-at-a-time.ts";
import { isSameBytes } from "../../../state/file-tree.ts";
import { IMPORT_PLAN, SYNC_STATE } from "../../../state/layout.ts";
import type { Collection, Held, Item, Outcome } from "../collection.ts";
import type { Space, Sync } from "../part.ts";
import { parseItem } from "./format.ts";
import { Ledger } from "./ledger.ts";
import { suspectsAmong, suspectsInListing } from "./notice.ts";
import { placeOf } from "./places/index.ts";
import { Replica } from "./replica.ts";
import { contentOf, idOf, revisionSchema } from "./revision.ts";
import { isConflict, type Standing, standingsOf } from "./standing.ts";
import { tidyAfter } from "./tidy.ts";

/** It exists once this device has had its first look at its own files. */
const BEGUN = `${SYNC_STATE}/documents/begun`;

const dataSchema = revisionSchema
  .omit({ id: true })
  .extend({ format: z.literal(1), path: z.string() });

export interface Surroundings {
  sync: Sync;
  host: FeatureHost;
  space: Space;
  /** Called after each round, with the paths that arrived in it. */
  onRound(documents: Documents, arrived: string[]): Promise<void>;
}

export class Documents implements Collection {
  readonly inTurn = oneAtATime();
  conflicts: Standing[] = [];
  /** What the watcher has told of. Without one, and at first, everything is listed. */
  #touched?: Set<string>;
  #hasLearnt = false;

  private constructor(
    readonly around: Surroundings,
    readonly replica: Replica,
  ) {}

  static async open(around: Surroundings): Promise<Documents> {
    const { host, sync, space } = around;
    const ledger = await Ledger.open(host.files);
    const nameOf = (id: string): string => sync.nameOf(id) ?? "another device";
    const device = { id: space.self.id, mayWrite: space.self.rights.includes("shell"), nameOf };
    const documents = new Documents(around, new Replica(host, ledger, device));
    await documents.#resume();
    return documents;
  }

  get mayWrite(): boolean {
    return this.replica.device.mayWrite;
  }

  touch(path: string): void {
    this.#touched?.add(path);
  }

  async *missing(held: Held): AsyncIterable<Item> {
    await this.caughtUp();
    if (!this.mayWrite) return;
    const { ledger } = this.replica;
    const lacking = ledger.all.flatMap(({ path, heads }) =>
      heads.filter(({ id }) => !held.has(id)).map((head) => ({ path, ...head })),
    );
    // Deletions go last, so that a cut in the middle of a move leaves two files and not none.
    lacking.sort((a, b) => Number(!a.content) - Number(!b.content));
    for (const { id, ...revision } of lacking) {
      const item = await this.inTurn(async () => {
        if (!ledger.isHead(id)) return undefined;
        const body = revision.content ? await ledger.body(revision.content) : undefined;
        return { key: id, data: { format: 1, ...revision }, bytes: body?.bytes };
      });
      if (item) yield item;
    }
  }

  async apply({ key, data, bytes = new Uint8Array() }: Item, signer: Member): Promise<Outcome> {
    const { path, format: _, ...said } = parseItem(dataSchema, data);
    const place = placeOf(this.around.host, path);
    const isAllowed = signer.rights.includes("shell") && bytes.length <= MAX_DOCUMENT_BYTES;
    if (!place || !isAllowed || key !== (await idOf(path, said))) return "refused";
    if (said.content) {
      const content = await contentOf({ bytes, executable: said.content.endsWith("x") });
      const isClean = await attempt(() => isSameBytes(place.shareable(bytes), bytes));
      if (content !== said.content || !isClean.ok || !isClean.value) return "refused";
    }
    await this.inTurn(() => this.replica.learn(path, { ...said, id: key }, bytes));
    this.#hasLearnt = true;
    return "applied";
  }

  async caughtUp(): Promise<void> {
    await this.around.onRound(this, await this.inTurn(() => this.round()));
  }

  isObsolete(key: string): boolean {
    return !this.replica.ledger.isHead(key);
  }

  /** Call it in turn. Gives the paths that it changed. */
  async round(isDue = false): Promise<string[]> {
    const { files } = this.around.host;
    const { replica } = this;
    const isQuiet = this.#touched?.size === 0 && replica.leftOut.size === 0 && !this.#hasLearnt;
    // An import that fails is taken back, and its end starts another round.
    if ((isQuiet && !isDue) || this.around.space.signal.aborted) return [];
    if (await files.stat(IMPORT_PLAN)) return [];

    const touched = this.#touched;
    this.#touched = files.watch && new Set();
    this.#hasLearnt = false;
    try {
      const again = await suspectsAmong(files, replica.ledger, [
        ...(touched ?? []),
        ...replica.leftOut.keys(),
      ]);
      const listed = touched ? [] : await suspectsInListing(files, replica.ledger);
      await replica.takeIn(new Map([...again, ...listed]));
      return await this.#bringIn();
    } catch (thrown) {
      this.#touched = undefined;
      throw thrown;
    }
  }

  async #bringIn(): Promise<string[]> {
    const changed = await this.replica.bringIn();
    this.conflicts = standingsOf(this.replica.ledger.all).filter(isConflict);
    await this.replica.ledger.sweep();
    return changed;
  }

  /**
   * Finishes what a crash cut short, before anything new arrives. A device that is joining waits
   * for the others' revisions instead, since most of its files will turn out to be among them.
   */
  async #resume(): Promise<void> {
    const { host } = this.around;
    if (!(await host.files.stat(BEGUN))) {
      await this.replica.noteDeletedDefaults();
      await host.files.write(BEGUN, new Uint8Array());
      return;
    }
    const arrived = await this.round();
    const deleted = this.replica.ledger.all.filter(({ base }) => base?.content === null);
    await tidyAfter(
      host,
      deleted.map(({ path }) => path),
    );
    // Nothing is told of changes until this has opened.
    this.#touched = undefined;
    await this.around.onRound(this, arrived);
  }
}
