// Keeps this device's copies and its ledger alike: its edits become revisions, and the revisions
// of others become its copies. Each step can be cut short and taken again.
import type { FeatureHost } from "../../../feature.ts";
import { MAX_DOCUMENTS } from "../../../protocol/client/conflicts.ts";
import { FloeError, toFailure } from "../../../protocol/failure.ts";
import { agentConfigPath } from "../../../state/agent.ts";
import { agentStateDirectory } from "../../../state/layout.ts";
import { ensureProject } from "../../../state/project-config.ts";
import type { Entry, Ledger } from "./ledger.ts";
import type { Suspects } from "./notice.ts";
import { addressOf, isPortable } from "./paths.ts";
import { placeOf } from "./places/index.ts";
import type { Copy } from "./places/place.ts";
import {
  type Body,
  contentOf,
  covers,
  edited,
  idOf,
  NOTHING,
  type Revision,
  type Standpoint,
  standpointOf,
  withRevision,
} from "./revision.ts";
import { lookAlikes, rivalsOf, type Standing, standingsOf } from "./standing.ts";
import { Defaults } from "./stock.ts";
import { clearFolder, tidyAfter } from "./tidy.ts";

export class Replica {
  /** Why each of these paths is not in step. They are tried again in every round. */
  readonly leftOut = new Map<string, string>();
  readonly #defaults: Defaults;

  constructor(
    private readonly host: FeatureHost,
    readonly ledger: Ledger,
    readonly device: { id: string; mayWrite: boolean; nameOf(id: string): string },
  ) {
    this.#defaults = new Defaults(host);
  }

  /** Notes a revision of another device. `bringIn` makes the copy follow. */
  async learn(path: string, revision: Revision, bytes: Uint8Array): Promise<void> {
    const entry = this.ledger.get(path);
    const all = withRevision(entry.heads, revision);
    if (all === entry.heads) return;
    // Nobody will ever build on a revision that is not sent, so it yields to one that says the same.
    const said = [revision.content, ...revision.parents];
    const heads = all.filter(
      ({ by, content }) =>
        this.device.mayWrite ||
        revision.by === this.device.id ||
        by !== this.device.id ||
        !said.includes(content),
    );
    if (revision.content) await this.ledger.keep(revision.content, bytes);
    await this.ledger.put({ ...entry, heads });
  }

  /** Makes a revision of this device's upon `base`, and gives the entry with it. It is not stored. */
  async revise(entry: Entry, base: Standpoint, body?: Body): Promise<Entry & { base: Standpoint }> {
    const { edit, tip } = edited(base, await contentOf(body), entry.tip);
    return { ...(await this.#with(entry, edit, body)), tip };
  }

  /** For the first look at a device, when nothing else tells what the person deleted before. */
  async noteDeletedDefaults(): Promise<void> {
    for (const [path, bytes] of await this.#defaults.deleted()) {
      const entry = this.ledger.get(path);
      const given = { ...NOTHING, content: await contentOf({ bytes }) };
      if (!entry.base) await this.ledger.put(await this.revise(entry, given));
    }
  }

  /** Turns what has changed here into revisions. */
  async takeIn(suspects: Suspects): Promise<void> {
    for (const [path, stamp] of suspects) {
      await this.#orLeaveOut(path, async () => {
        if (!isPortable(path) && (await this.host.files.stat(path))) {
          throw new FloeError(
            "bad_path",
            "Its path is too long, or not one that every disk takes.",
          );
        }
        const copy = await placeOf(this.host, path)?.read();
        const isMidway = !copy?.body && (await this.#isBeingReplaced(path));
        if (copy && !isMidway) await this.#note(path, copy, stamp);
      });
    }
  }

  /** Makes the copies what the heads say, and gives the paths that it changed. */
  async bringIn(): Promise<string[]> {
    const standings = standingsOf(this.ledger.all);
    const clashing = this.host.files.swap ? new Set() : lookAlikes(standings);
    const due = standings.filter(({ entry, wanted }) => !isSame(entry.base, wanted));
    const changed: string[] = [];
    const follow = async (standing: Standing): Promise<void> => {
      const { path } = standing.entry;
      await this.#orLeaveOut(path, async () => {
        if (clashing.has(path)) {
          throw new FloeError("EEXIST", "Another file's name differs from it only in case.");
        }
        if (await this.#follow(standing)) changed.push(path);
      });
    };

    // Deletions come first, since a file may take a folder's place, or the reverse.
    for (const standing of due) if (!standing.wanted.content) await follow(standing);
    const deleted = [...changed];
    for (const standing of due) if (standing.wanted.content) await follow(standing);
    await tidyAfter(this.host, deleted);
    return changed;
  }

  async #follow({ entry, wanted, rivals, isDisplaced }: Standing): Promise<boolean> {
    const { path } = entry;
    const copy = await placeOf(this.host, path)?.read();
    if (!copy) return false;
    // An edit since the last look makes a new head, and the next round decides afresh.
    if ((await this.#note(path, copy)).heads !== entry.heads) return false;

    const noted = { ...entry, base: wanted, stamp: undefined };
    const differs = (await contentOf(copy.body)) !== wanted.content;
    // Were a displaced file removed first, a crash would make that look like the person's deletion.
    if (isDisplaced || !differs) await this.ledger.put(noted);
    if (!differs) return false;

    const address = addressOf(path);
    const body = wanted.content ? await this.ledger.body(wanted.content) : undefined;
    if (body && address && address.kind !== "soul") {
      await ensureProject(this.host.files, address.projectId);
      if (address.kind === "file") await clearFolder(this.host.files, path);
    }
    if (!(await copy.replace(body, this.device.nameOf(rivals[0]?.by ?? "")))) {
      throw new FloeError("conflict", "Something else was in its place as it arrived.");
    }
    await this.ledger.put(noted);
    return true;
  }

  async #note(path: string, { body }: Copy, stamp?: string): Promise<Entry> {
    const entry = this.ledger.get(path);
    const content = await contentOf(body);
    const isUnchanged = content === (entry.base?.content ?? null);
    if (isUnchanged && (!stamp || stamp === entry.stamp)) return entry;
    const noted = { ...(isUnchanged ? entry : await this.#explain(entry, content, body)), stamp };
    await this.ledger.put(noted);
    return noted;
  }

  /** Finds what a copy that has changed now stands for. */
  async #explain(entry: Entry, content: string | null, body?: Body): Promise<Entry> {
    const shown = standpointOf(entry.heads, rivalsOf(entry));
    // The same edit was made elsewhere, or a crash came between writing the file and noting it.
    if (entry.heads.length > 0 && content === shown.content) return { ...entry, base: shown };
    if (entry.base || !content || !body) return this.revise(entry, entry.base ?? NOTHING, body);

    const first = { ...NOTHING, content };
    // An old copy, as from a backup, has nothing that the others have not seen.
    if (shown.parents.includes(content)) return { ...entry, base: first };
    if (entry.heads.length === 0 && this.ledger.size >= MAX_DOCUMENTS) {
      const limit = MAX_DOCUMENTS.toLocaleString("en-US");
      throw new FloeError("too_large", `At most ${limit} files sync, deleted ones included.`);
    }
    const isDefault = await this.#defaults.include(entry.path, body.bytes);
    return isDefault ? this.#with(entry, first, body) : this.revise(entry, NOTHING, body);
  }

  async #with(entry: Entry, base: Standpoint, body?: Body): Promise<Entry & { base: Standpoint }> {
    if (base.content && body) await this.ledger.keep(base.content, body.bytes);
    const revision = { ...base, id: await idOf(entry.path, base), by: this.device.id };
    return { ...entry, heads: withRevision(entry.heads, revision), base };
  }

  /**
   * Restoring a snapshot empties an agent for a moment. Its settings' deletion is what deletes it
   * elsewhere, vault and all, so that counts only once its folder has gone.
   */
  async #isBeingReplaced(path: string): Promise<boolean> {
    const agent = addressOf(path);
    if (agent?.kind !== "file" || path !== agentConfigPath(agent)) return false;
    return (await this.host.files.stat(agentStateDirectory(agent))) !== undefined;
  }

  async #orLeaveOut(path: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
      this.leftOut.delete(path);
    } catch (thrown) {
      this.leftOut.set(path, toFailure(thrown).message);
    }
  }
}

function isSame(base: Standpoint | undefined, wanted: Standpoint): boolean {
  const [one, other] = [base?.version ?? {}, wanted.version];
  return base?.content === wanted.content && covers(one, other) && covers(other, one);
}
