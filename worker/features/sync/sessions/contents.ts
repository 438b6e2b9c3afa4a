import type { Files } from "../../../ports.ts";
import { inGroups } from "../../../protocol/in-groups.ts";
import { chainPath, CONTENTS, readContent } from "../../../state/instalments/format.ts";
import { readOptionalText } from "../../../state/optional-text.ts";
import { encodeText } from "../../../state/text.ts";
import { namesIn } from "../stored.ts";

/** A chain's list of contents grows by pages, so that a longer one is no dearer to add to. */
const PAGE_HASHES = 512;

/** The contents of all conversations' files, each once, and which chains name them. */
export class Contents {
  readonly #stored = new Set<string>();
  readonly #lists = new Map<string, Set<string>>();
  /** By how many chains. */
  readonly #named = new Map<string, number>();

  constructor(private readonly files: Files) {}

  async load(sessions: string[]): Promise<void> {
    for (const hash of await namesIn(this.files, CONTENTS)) this.#stored.add(hash);
    await inGroups(sessions, async (session) => {
      for (let page = 0, size = PAGE_HASHES; size === PAGE_HASHES; page++) {
        const text = await readOptionalText(this.files, chainPath(session, `contents-${page}`));
        const hashes = text.split("\n").filter(Boolean);
        this.#count(session, hashes);
        size = hashes.length;
      }
    });
  }

  has(hash: string): boolean {
    return this.#stored.has(hash);
  }

  isNamed(hash: string): boolean {
    return this.#named.has(hash);
  }

  namedBy(session: string): Iterable<string> {
    return this.#lists.get(session) ?? [];
  }

  read(hash: string): Promise<Uint8Array> {
    return readContent(this.files, hash);
  }

  async put(hash: string, bytes: Uint8Array): Promise<void> {
    await this.files.write(`${CONTENTS}/${hash}`, bytes);
    this.#stored.add(hash);
  }

  async name(session: string, hashes: string[]): Promise<void> {
    const known = this.#lists.get(session) ?? new Set<string>();
    const fresh = hashes.filter((hash) => !known.has(hash));
    if (fresh.length === 0) return;
    const all = [...known, ...fresh];
    for (let page = Math.floor(known.size / PAGE_HASHES); page * PAGE_HASHES < all.length; page++) {
      const text = all.slice(page * PAGE_HASHES, (page + 1) * PAGE_HASHES).join("\n");
      await this.files.write(chainPath(session, `contents-${page}`), encodeText(text));
    }
    this.#count(session, fresh);
  }

  release(session: string): void {
    for (const hash of this.namedBy(session)) {
      const others = (this.#named.get(hash) ?? 1) - 1;
      if (others > 0) this.#named.set(hash, others);
      else this.#named.delete(hash);
    }
    this.#lists.delete(session);
  }

  /** What the mailbox holds stays, since nobody would send it again for a chain that needs it. */
  async sweep(isInMailbox: (hash: string) => boolean): Promise<void> {
    for (const hash of this.#stored) {
      if (this.isNamed(hash) || isInMailbox(hash)) continue;
      this.#stored.delete(hash);
      await this.files.remove(`${CONTENTS}/${hash}`);
    }
  }

  #count(session: string, hashes: string[]): void {
    const list = this.#lists.get(session) ?? new Set<string>();
    this.#lists.set(session, list);
    for (const hash of hashes) {
      list.add(hash);
      this.#named.set(hash, (this.#named.get(hash) ?? 0) + 1);
    }
  }
}
