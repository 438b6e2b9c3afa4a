// What may run by itself. An agent can edit its own files, so the verdicts are kept outside them.
import { z } from "zod";
import type { Files } from "../ports.ts";
import { digestOf } from "../protocol/digest.ts";
import { projectDirectory } from "./layout.ts";
import { listOptionalFolder } from "./optional-folder.ts";
import { readOptionalText } from "./optional-text.ts";
import { encodeText } from "./text.ts";

/** A shift that was never ended is taken for a crash after this long. */
const LONGEST_SHIFT_MS = 24 * 3_600_000;

const verdictSchema = z.object({ version: z.literal(1), digest: z.string(), trusted: z.boolean() });
type Verdict = z.output<typeof verdictSchema>;

export interface Runnable {
  /** Tells it from the others of its kind in the project, such as `agent/name`. */
  key: string;
  /** All that decides what it does. */
  content: string;
}

export interface TrustPlace {
  files: Files;
  projectId: string;
  /** A folder name, such as `schedules`. */
  kind: string;
  /** Set on a real disk, where the person edits files without Floe. */
  isEditedByHand: boolean;
  now(): number;
}

/** One verdict for each item, on one content. Each is a file, so processes lose none of them. */
export class Trust {
  readonly #folder: string;

  constructor(private readonly place: TrustPlace) {
    this.#folder = `${projectDirectory(place.projectId)}/.trust/${place.kind}`;
  }

  /** On a disk, content that appeared while no agent was at work is the person's. */
  async allows(item: Runnable): Promise<boolean> {
    const verdict = await this.#verdictOn(item);
    if (verdict) return verdict.trusted;
    return this.place.isEditedByHand && (await this.#shifts()).length === 0;
  }

  /** For what the person wrote or approved. Pass what they saw, not what the file holds by now. */
  approve(item: Runnable): Promise<void> {
    return this.#record(item, true);
  }

  /** For an import, before it writes: the item waits for approval, also on a disk. */
  hold(item: Runnable): Promise<void> {
    return this.#record(item, false);
  }

  /** For what an agent or another device wrote. An approval of the same content stands. */
  async holdUnlessJudged(item: Runnable): Promise<void> {
    if (!(await this.#verdictOn(item))) await this.hold(item);
  }

  /** For an item that the person removed, so that putting it back needs approval. */
  async forget(key: string): Promise<void> {
    await this.place.files.remove(await this.#pathOf(key));
  }

  /** Call before an agent works on a real disk, with every item there is. */
  async beginShift(sessionId: string, items: Runnable[]): Promise<void> {
    const { files } = this.place;
    await this.#settle(items);
    for (const { name, modifiedAt } of await this.#shifts()) {
      const isStale = this.place.now() - modifiedAt > LONGEST_SHIFT_MS;
      if (isStale) await files.remove(`${this.#folder}/shifts/${name}`);
    }
    await files.write(`${this.#folder}/shifts/${sessionId}`, new Uint8Array());
  }

  /** Call once it has stopped. Whatever changed meanwhile waits for approval. */
  async endShift(sessionId: string, items: Runnable[]): Promise<void> {
    for (const item of items) await this.holdUnlessJudged(item);
    await this.place.files.remove(`${this.#folder}/shifts/${sessionId}`);
  }

  async #settle(items: Runnable[]): Promise<void> {
    for (const item of items) {
      if (!(await this.#verdictOn(item))) await this.#record(item, await this.allows(item));
    }
  }

  async #shifts(): Promise<{ name: string; modifiedAt: number }[]> {
    const folder = `${this.#folder}/shifts`;
    return listOptionalFolder(this.place.files, folder);
  }

  /** A record that cannot be read trusts nothing. */
  async #verdictOn({ key, content }: Runnable): Promise<Pick<Verdict, "trusted"> | undefined> {
    const json = await readOptionalText(this.place.files, await this.#pathOf(key));
    if (!json) return undefined;
    try {
      const verdict = verdictSchema.parse(JSON.parse(json));
      return verdict.digest === (await digestOf(encodeText(content))) ? verdict : undefined;
    } catch {
      return { trusted: false };
    }
  }

  async #record({ key, content }: Runnable, trusted: boolean): Promise<void> {
    const verdict: Verdict = { version: 1, digest: await digestOf(encodeText(content)), trusted };
    await this.place.files.write(await this.#pathOf(key), encodeText(JSON.stringify(verdict)));
  }

  async #pathOf(key: string): Promise<string> {
    return `${this.#folder}/${await digestOf(encodeText(key))}.json`;
  }
}
