// The latest title and wish of each schedule, as a collection.
import { z } from "zod";
import type { Files } from "../../../../ports.ts";
import type { Member } from "../../../../protocol/client/sync.ts";
import { digestOf } from "../../../../protocol/digest.ts";
import { oneAtATime } from "../../../../protocol/one-at-a-time.ts";
import { SYNC_STATE } from "../../../../state/layout.ts";
import { encodeText } from "../../../../state/text.ts";
import type { Collection, Held, Item, Outcome } from "../../collection.ts";
import { readJson, writeJson } from "../../stored.ts";
import { parseItem } from "../format.ts";
import { outranks, type Title, type Wish, type Word, wordSchema } from "./title.ts";

const PATH = `${SYNC_STATE}/schedules/register.json`;

const stateSchema = z.object({
  format: z.literal(1),
  /** Until the mailbox has been read once, any schedule may be another device's. */
  isInformed: z.boolean(),
  words: z.array(z.object({ key: z.string(), word: wordSchema })),
});
type State = z.output<typeof stateSchema>;

interface Surroundings {
  files: Files;
  self: Member;
  /** Another device has said something, or the mailbox has been read for the first time. */
  onNews(): Promise<void>;
}

export class Register implements Collection {
  readonly #inTurn = oneAtATime();
  #hasNews = false;

  private constructor(
    private readonly around: Surroundings,
    private state: State,
  ) {}

  static async open(around: Surroundings): Promise<Register> {
    const stored = await readJson(around.files, PATH, stateSchema);
    return new Register(around, stored ?? { format: 1, isInformed: false, words: [] });
  }

  get isInformed(): boolean {
    return this.state.isInformed;
  }

  get titles(): Title[] {
    return this.state.words.map(({ word }) => word).filter((word) => word.kind === "title");
  }

  titleOf(schedule: string): Title | undefined {
    return this.titles.find((title) => title.schedule === schedule);
  }

  wishFor({ schedule, epoch }: Title): Wish | undefined {
    const wishes = this.state.words.map(({ word }) => word).filter((word) => word.kind === "wish");
    return wishes.find((wish) => wish.schedule === schedule && wish.epoch === epoch);
  }

  /** Stores it, unless something later is known. */
  note(said: Word): Promise<void> {
    return this.#inTurn(async () => {
      const word = wordSchema.parse(said);
      const last = this.state.words.find(
        (one) => one.word.kind === word.kind && one.word.schedule === word.schedule,
      );
      if (!outranks(word, last?.word)) return;
      const others = this.state.words.filter((one) => one !== last);
      await this.#save({ words: [...others, { key: await keyOf(word), word }] });
    });
  }

  async *missing(held: Held): AsyncIterable<Item> {
    await this.caughtUp();
    if (!this.around.self.rights.includes("shell")) return;
    for (const { key, word } of this.state.words) if (!held.has(key)) yield { key, data: word };
  }

  async apply({ key, data }: Item, signer: Member): Promise<Outcome> {
    const word = parseItem(wordSchema, data);
    if (!signer.rights.includes("shell") || key !== (await keyOf(word))) return "refused";
    await this.note(word);
    this.#hasNews = true;
    return "applied";
  }

  async caughtUp(): Promise<void> {
    if (this.isInformed && !this.#hasNews) return;
    if (!this.isInformed) await this.#inTurn(() => this.#save({ isInformed: true }));
    this.#hasNews = false;
    await this.around.onNews();
  }

  isObsolete(key: string): boolean {
    return !this.state.words.some((one) => one.key === key);
  }

  async #save(changes: Partial<State>): Promise<void> {
    const state = { ...this.state, ...changes };
    await writeJson(this.around.files, PATH, state);
    this.state = state;
  }
}

async function keyOf(word: Word): Promise<string> {
  return (await digestOf(encodeText(JSON.stringify(word)))).slice(0, 32);
}
