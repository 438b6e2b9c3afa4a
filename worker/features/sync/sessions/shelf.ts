import { z } from "zod";
import type { FeatureHost, LiveSession } from "../../../feature.ts";
import { attempt } from "../../../protocol/failure.ts";
import { inGroups } from "../../../protocol/in-groups.ts";
import { oneAtATime } from "../../../protocol/one-at-a-time.ts";
import { FileHistory } from "../../../state/instalments/file-history.ts";
import {
  chainPath,
  CHAINS,
  contentsOf,
  type Head,
  idSchema,
  INSTALMENTS,
  readHead,
} from "../../../state/instalments/format.ts";
import { readOptionalText } from "../../../state/optional-text.ts";
import { namesIn, writeJson } from "../stored.ts";
import { Chain, type Packed } from "./chain.ts";
import { Contents } from "./contents.ts";
import { Scratchpads } from "./scratchpads.ts";
import { Wishes } from "./wishes.ts";

const TOMBSTONES = `${INSTALMENTS}/deleted`;
/** An empty file for each conversation whose files the person may have changed since. */
const EDITED = `${INSTALMENTS}/edited`;
/** Only the conversations that are being worked in need their files' history at hand. */
const KEPT_HISTORIES = 8;

/** It says how much of the conversation the one who deleted it had. */
export const tombstoneSchema = z.object({
  line: idSchema,
  length: z.number(),
  checkpoint: z.number().optional(),
});
export type Tombstone = z.infer<typeof tombstoneSchema>;

/** All that this device keeps of synced conversations besides their traces. */
export class Shelf {
  readonly chains = new Map<string, Chain>();
  readonly deletedLines = new Set<string>();
  readonly edited = new Set<string>();
  readonly contents: Contents;
  readonly wishes: Wishes;
  readonly scratchpads: Scratchpads;
  /** All that changes the shelf takes turns. */
  readonly inTurn = oneAtATime();

  readonly #histories = new Map<string, FileHistory>();

  private constructor(
    readonly host: FeatureHost,
    readonly device: string,
    private readonly dropping: Set<string>,
  ) {
    this.contents = new Contents(host.files);
    this.wishes = new Wishes(host);
    this.scratchpads = new Scratchpads(host.files);
  }

  static async open(host: FeatureHost, device: string, dropping: Set<string>): Promise<Shelf> {
    const { files } = host;
    const shelf = new Shelf(host, device, dropping);
    await inGroups(await namesIn(files, CHAINS), async (session) => {
      const head = await readHead(files, session);
      if (head) shelf.chains.set(session, new Chain(files, session, head));
      else await files.remove(chainPath(session));
    });
    for (const line of await namesIn(files, TOMBSTONES)) shelf.deletedLines.add(line);
    for (const session of await namesIn(files, EDITED)) shelf.edited.add(session);
    await shelf.contents.load([...shelf.chains.keys()]);
    await shelf.wishes.load(shelf.chains);
    return shelf;
  }

  /** A conversation's sessions, its own first. */
  familyOf(id: string): LiveSession[] {
    const { sessions } = this.host;
    const root = sessions.find(id);
    const children = sessions.all.filter(({ journal }) => journal.summary.parentId === id);
    return [...(root ? [root] : []), ...children];
  }

  historyOf(session: string): Promise<FileHistory> {
    const history = this.#histories.get(session) ?? new FileHistory(this.host.files, session);
    this.#histories.delete(session);
    this.#histories.set(session, history);
    for (const old of [...this.#histories.keys()].slice(0, -KEPT_HISTORIES)) {
      this.#histories.delete(old);
    }
    return history.catchUp();
  }

  async append(chain: Chain, packed: Packed, left?: Head["left"]): Promise<void> {
    await this.contents.name(chain.session, contentsOf(packed.instalment));
    await chain.append(packed, left);
    this.chains.set(chain.session, chain);
  }

  async markEdited(session: string, isEdited: boolean): Promise<void> {
    if (this.edited.has(session) === isEdited) return;
    const path = `${EDITED}/${session}`;
    if (isEdited) this.edited.add(session);
    else this.edited.delete(session);
    await (isEdited ? this.host.files.write(path, new Uint8Array()) : this.host.files.remove(path));
  }

  async bury(tombstone: Tombstone): Promise<void> {
    const { line } = tombstone;
    await writeJson(this.host.files, `${TOMBSTONES}/${line}`, tombstone);
    this.deletedLines.add(line);
  }

  async tombstoneOf(line: string): Promise<Tombstone> {
    const text = await readOptionalText(this.host.files, `${TOMBSTONES}/${line}`);
    return tombstoneSchema.parse(JSON.parse(text));
  }

  /** For the person's own deletion. On a full disk the chain makes room for its tombstone. */
  async delete({ journal: { summary } }: LiveSession): Promise<void> {
    const chain = this.chains.get(summary.id);
    if (!chain) return;
    const { line, checkpoint } = chain.head;
    const tombstone = { line, length: summary.length, checkpoint };
    const buried = await attempt(() => this.bury(tombstone));
    await this.removeChain(summary.id);
    if (!buried.ok) await this.bury(tombstone);
  }

  async removeChain(session: string): Promise<void> {
    await this.host.files.remove(chainPath(session, "head.json"));
    this.chains.delete(session);
    this.#histories.delete(session);
    this.contents.release(session);
    await this.wishes.forget(session);
    await this.markEdited(session, false);
    await this.host.files.remove(chainPath(session));
  }

  /** Removes a conversation's traces and folders from this device, and tells no other. */
  async drop(id: string): Promise<void> {
    this.dropping.add(id);
    try {
      for (const { journal } of this.familyOf(id))
        await this.host.sessions.remove(journal.summary.id);
    } finally {
      this.dropping.delete(id);
    }
  }
}
