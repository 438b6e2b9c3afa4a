// Conversations as items: a list of instalments for each, contents, wishes and tombstones.
import type { Member } from "../../../protocol/client/sync.ts";
import { digestOf } from "../../../protocol/digest.ts";
import { FloeError } from "../../../protocol/failure.ts";
import {
  contentsOf,
  type Instalment,
  parseInstalment,
  type Signed,
  signedSchema,
} from "../../../state/instalments/format.ts";
import { encodeText } from "../../../state/text.ts";
import type { Collection, Held, Item, Outcome } from "../collection.ts";
import type { Space } from "../part.ts";
import { Chain, runsIn } from "./chain.ts";
import type { Keeper } from "./keeper.ts";
import { reissue } from "./reissue.ts";
import { type Shelf, tombstoneSchema } from "./shelf.ts";
import { wishSchema } from "./wishes.ts";

const messageOf = (text: string): Uint8Array => encodeText(`instalment ${text}`);

export class Conversations implements Collection {
  readonly #shelf: Shelf;

  constructor(
    private readonly keeper: Keeper,
    private readonly space: Space,
  ) {
    this.#shelf = keeper.shelf;
  }

  async *missing(held: Held): AsyncIterable<Item> {
    const shelf = this.#shelf;
    await this.keeper.catchUp(true);
    await shelf.inTurn(() => shelf.contents.sweep((hash) => held.has(`content/${hash}`)));

    for (const line of shelf.deletedLines) {
      const key = `deleted/${line}`;
      if (!held.has(key)) yield { key, data: await shelf.tombstoneOf(line) };
    }
    for (const chain of shelf.chains.values()) {
      try {
        yield* this.#missingOf(chain, held);
      } catch (thrown) {
        // It may have been deleted while it was being sent.
        if (shelf.chains.get(chain.session) === chain) throw thrown;
      }
    }
    for (const wish of shelf.wishes.open.values()) {
      if (!held.has(`wish/${wish.id}`)) yield { key: `wish/${wish.id}`, data: wish };
    }
  }

  apply(item: Item, signer: Member): Promise<Outcome> {
    const [kind, name = ""] = item.key.split("/");
    return this.#shelf.inTurn(async () => {
      if (kind === "chain") return this.#applyInstalment(item, signer);
      if (kind === "content") return this.#applyContent(name, item.bytes);
      if (kind === "wish") return this.#applyWish(name, item.data);
      return kind === "deleted" ? this.#applyTombstone(name, item.data, signer) : "refused";
    });
  }

  caughtUp(): Promise<void> {
    return this.keeper.catchUp(false);
  }

  isObsolete(key: string): boolean {
    const { deletedLines, contents, wishes } = this.#shelf;
    const [kind, name = ""] = key.split("/");
    if (kind === "chain") return deletedLines.has(name);
    return kind === "content" ? !contents.isNamed(name) : kind === "wish" && !wishes.open.has(name);
  }

  async *#missingOf(chain: Chain, held: Held): AsyncIterable<Item> {
    const { contents, device, deletedLines } = this.#shelf;
    const { line, count } = chain.head;
    if (deletedLines.has(line)) return;
    for (const hash of contents.namedBy(chain.session)) {
      const key = `content/${hash}`;
      if (!held.has(key)) yield { key, bytes: await contents.read(hash) };
    }
    const key = `chain/${line}`;
    for (
      let index = held.length(key);
      index < count;
      index = Math.max(index + 1, held.length(key))
    ) {
      const { instalment, signed, body } = await chain.read(index);
      if (instalment.author === device) {
        signed.signature = await this.space.sign(messageOf(signed.text));
      } else if (!(await this.#isProven(instalment, signed, this.space.self))) return;
      yield { key, span: [index, index + 1], data: signed, bytes: body };
    }
  }

  /** Anyone may pass on what a home signed. For a home from before this space, a member vouches. */
  async #isProven({ author }: Instalment, signed: Signed, sender: Member): Promise<boolean> {
    const verdict = await this.space.verify(author, messageOf(signed.text), signed.signature ?? "");
    return verdict ?? sender.rights.includes("shell");
  }

  async #applyInstalment({ key, span, data, bytes }: Item, signer: Member): Promise<Outcome> {
    const shelf = this.#shelf;
    const signed = signedSchema.parse(data);
    const body = bytes ?? new Uint8Array();
    try {
      const instalment = parseInstalment(signed.text);
      const { session, line, index, author } = instalment;
      const isAsLabelled = key === `chain/${line}` && span?.[0] === index && span[1] === index + 1;
      if (!isAsLabelled || instalment.body !== (await digestOf(body))) return "refused";
      if (!(await this.#isProven(instalment, signed, signer))) return "refused";
      if (shelf.deletedLines.has(line)) return "applied";
      if (!(await this.#makeWayFor(instalment))) return "later";

      const chain =
        shelf.chains.get(session) ?? Chain.begin(shelf.host.files, session, line, author);
      if (index > chain.head.count) return "later";
      if (index < chain.head.count) {
        return (await chain.read(index)).signed.text === signed.text ? "applied" : "refused";
      }
      if (!chain.isFollowedBy(instalment)) return "refused";
      if (!contentsOf(instalment).every((hash) => shelf.contents.has(hash))) return "later";
      await shelf.append(chain, { instalment, signed, body, runs: runsIn(instalment, body) });
      this.keeper.due.add(session);
      return "applied";
    } catch (thrown) {
      const isBad = thrown instanceof FloeError && thrown.code === "bad_trace";
      if (isBad || thrown instanceof SyntaxError) return "refused";
      throw thrown;
    }
  }

  /** Of two lines under one id, each home that learns of the other moves its own to a new id. */
  async #makeWayFor({ session, line }: Instalment): Promise<boolean> {
    const shelf = this.#shelf;
    if ((shelf.chains.get(session)?.head.line ?? line) === line) return true;
    await this.keeper.align(session, false);
    const root = shelf.host.sessions.find(session);
    const chain = shelf.chains.get(session);
    if (chain?.head.home === shelf.device && root?.isHere) {
      await reissue(shelf, root, {});
      await shelf.bury({ line: chain.head.line, length: Number.MAX_SAFE_INTEGER });
      await this.keeper.align(session, false);
    }
    return !shelf.chains.has(session);
  }

  async #applyContent(hash: string, bytes: Uint8Array = new Uint8Array()): Promise<Outcome> {
    if ((await digestOf(bytes)) !== hash) return "refused";
    if (!this.#shelf.contents.has(hash)) await this.#shelf.contents.put(hash, bytes);
    return "applied";
  }

  async #applyWish(id: string, data: unknown): Promise<Outcome> {
    const { chains, deletedLines, wishes } = this.#shelf;
    const wish = wishSchema.parse(data);
    const head = chains.get(wish.session)?.head;
    if (wish.id !== id) return "refused";
    if (deletedLines.has(wish.line) || head?.granted.includes(id)) return "applied";
    if (head?.line !== wish.line) return "later";
    await wishes.add(wish);
    this.keeper.due.add(wish.session);
    return "applied";
  }

  /** A device without a shell deletes only its own conversations for all. */
  async #applyTombstone(line: string, data: unknown, signer: Member): Promise<Outcome> {
    const tombstone = tombstoneSchema.parse(data);
    if (tombstone.line !== line) return "refused";
    if (this.#shelf.deletedLines.has(line)) return "applied";
    const chain = [...this.#shelf.chains.values()].find(({ head }) => head.line === line);
    if (!signer.rights.includes("shell")) {
      if (!chain) return "later";
      if (chain.head.home !== signer.id) return "refused";
    }
    await this.#shelf.bury(tombstone);
    if (chain) this.keeper.due.add(chain.session);
    return "applied";
  }
}
