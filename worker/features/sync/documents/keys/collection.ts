// Keys go only from the device where they were entered to the devices that were chosen there.
import { z } from "zod";
import type { FeatureHost } from "../../../../feature.ts";
import type { KeysTopic } from "../../../../protocol/client/conflicts.ts";
import type { Member } from "../../../../protocol/client/sync.ts";
import { digestOf } from "../../../../protocol/digest.ts";
import { FloeError } from "../../../../protocol/failure.ts";
import { oneAtATime } from "../../../../protocol/one-at-a-time.ts";
import { SYNC_STATE } from "../../../../state/layout.ts";
import { encodeText } from "../../../../state/text.ts";
import { PRIVATE_MODE } from "../../../../state/toml-file.ts";
import type { Collection, Held, Item, Outcome } from "../../collection.ts";
import type { Space } from "../../part.ts";
import { readJson, writeJson } from "../../stored.ts";
import { parseItem } from "../format.ts";
import { park, parkedKey } from "../places/parked-keys.ts";
import { openParcel, type Parcel, sealParcel } from "./parcel.ts";
import { readSecrets, writerOf } from "./slots.ts";

const FOLDER = `${SYNC_STATE}/keys`;
const STATE = `${FOLDER}/state.json`;

const labelSchema = z.object({
  format: z.literal(1),
  /** A seat, so that a device which joins again has to be chosen again. */
  to: z.string(),
  serial: z.int(),
  sends: z.boolean(),
});

const giftSchema = z.object({ from: z.string(), digest: z.string() });

const stateSchema = z.object({
  format: z.literal(1),
  sent: z.record(z.string(), labelSchema.extend({ digest: z.string().optional() })),
  /** The last parcel from each seat. It is kept sealed, since a key may come before its model. */
  inbox: z.record(z.string(), z.object({ from: z.string(), serial: z.int() })),
  /** By slot. While a secret has this digest, it is not this device's own. */
  given: z.record(z.string(), giftSchema),
  /** Noted before a secret is written, so that no crash leaves one of unknown origin. */
  arriving: giftSchema.extend({ slot: z.string() }).optional(),
});
type State = z.output<typeof stateSchema>;

const digest = (text: string): Promise<string> => digestOf(encodeText(text));

export class Keys implements Collection {
  readonly #inTurn = oneAtATime();

  private constructor(
    private readonly host: FeatureHost,
    readonly space: Space,
    private readonly onChange: () => void,
    private state: State,
  ) {}

  static async open(host: FeatureHost, space: Space, onChange: () => void): Promise<Keys> {
    const stored = await readJson(host.files, STATE, stateSchema);
    return new Keys(host, space, onChange, stored ?? { format: 1, sent: {}, inbox: {}, given: {} });
  }

  get overview(): KeysTopic["event"] {
    const { sent, given } = this.state;
    const senders = Object.values(given).map(({ from }) => from);
    return {
      type: "keys",
      sentTo: this.space.members.filter(({ seat }) => sent[seat]?.sends).map(({ id }) => id),
      received: [...new Set(senders)].map((from) => ({
        from,
        count: senders.filter((sender) => sender === from).length,
      })),
    };
  }

  async choose(id: string, sends: boolean): Promise<void> {
    const { self, members } = this.space;
    const member = members.find((one) => one.id === id && id !== self.id);
    if (!member) throw new FloeError("no_device", "There is no such device.");
    if (!hasShell(member) || !hasShell(self)) {
      throw new FloeError("forbidden", "Keys travel only between devices that may use a shell.");
    }
    await this.#inTurn(async () => {
      const last = this.state.sent[member.seat];
      if (!last && !sends) return;
      await this.#noteSent({
        format: 1,
        to: member.seat,
        serial: last?.serial ?? 0,
        ...last,
        sends,
      });
    });
  }

  async *missing(held: Held): AsyncIterable<Item> {
    await this.caughtUp();
    for (const member of this.space.members.filter(hasShell)) {
      const item = await this.#inTurn(() => this.#itemFor(member, held));
      if (item) yield item;
    }
  }

  apply({ key, data, bytes }: Item, signer: Member): Promise<Outcome> {
    const label = parseItem(labelSchema, data);
    const { self } = this.space;
    return this.#inTurn(async () => {
      if (!hasShell(signer) || !bytes || key !== keyOf(signer, label)) return "refused";
      const { sent, inbox } = this.state;
      if (signer.seat === self.seat && label.serial > (sent[label.to]?.serial ?? 0)) {
        await this.#noteSent(label);
      }
      const isNew = label.to === self.seat && label.serial > (inbox[signer.seat]?.serial ?? 0);
      if (!isNew || !hasShell(self)) return "applied";
      await this.host.files.write(`${FOLDER}/${signer.seat}`, bytes);
      const parcel = { from: signer.id, serial: label.serial };
      await this.#save({ inbox: { ...inbox, [signer.seat]: parcel } });
      return "applied";
    });
  }

  caughtUp(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#settleArrival();
      for (const [seat, { from }] of Object.entries(this.state.inbox)) {
        if (!this.space.members.some((member) => member.seat === seat)) continue;
        const bytes = await this.host.files.read(`${FOLDER}/${seat}`);
        const parcel = await openParcel(this.space.link.secretKey, bytes);
        if (parcel) await this.#unpack(from, parcel);
      }
    });
  }

  isObsolete(key: string): boolean {
    const { self } = this.space;
    const current = Object.values(this.state.sent).map((label) => keyOf(self, label));
    return key.startsWith(self.seat) && !current.includes(key);
  }

  async #itemFor(member: Member, held: Held): Promise<Item | undefined> {
    let sent = this.state.sent[member.seat];
    if (!sent) return undefined;
    const parcel = sent.sends ? await this.#ownSecrets() : [];
    const now = await digest(JSON.stringify([sent.sends, parcel]));
    if (now !== sent.digest) {
      // The time only keeps the count rising on a device that has lost its state.
      const serial = Math.max(sent.serial + 1, this.host.clock.now());
      await this.#noteSent((sent = { ...sent, serial, digest: now }));
    }
    const key = keyOf(this.space.self, sent);
    if (held.has(key)) return undefined;
    return { key, data: labelSchema.parse(sent), bytes: await sealParcel(member.key, parcel) };
  }

  async #ownSecrets(): Promise<Parcel> {
    const parcel: Parcel = [];
    for (const [slot, value] of await readSecrets(this.host.files)) {
      const replaces = this.state.given[slot]?.digest;
      if (replaces !== (await digest(value))) parcel.push({ slot, value, replaces });
    }
    return parcel;
  }

  /** A secret that was entered here changes only if the sender changed that very value. */
  async #unpack(from: string, parcel: Parcel): Promise<void> {
    const { files } = this.host;
    const present = await readSecrets(files);
    const digestAt = async (slot: string): Promise<string | undefined> =>
      present.has(slot) ? digest(present.get(slot) ?? "") : undefined;
    const before = this.state.given;

    for (const { slot, value, replaces } of parcel) {
      const [here, next, last] = [await digestAt(slot), await digest(value), before[slot]];
      const isWelcome = !here || here === replaces || (last?.from === from && here === last.digest);
      if (!isWelcome || next === here || next === last?.digest) continue;
      const write = await writerOf(files, slot);
      if (!write) continue;
      await this.#save({ arriving: { slot, from, digest: next } });
      await write(value);
      const gift = { from, digest: next };
      await this.#save({ arriving: undefined, given: { ...this.state.given, [slot]: gift } });
    }
    const given = { ...this.state.given };
    const withdrawn = Object.entries(given).filter(
      ([slot, last]) => last.from === from && !parcel.some((one) => one.slot === slot),
    );
    for (const [slot, last] of withdrawn) {
      const here = await digestAt(slot);
      // One that was changed here stays, and so does the note of what it replaces.
      if (here && here !== last.digest) continue;
      if (here) await (await writerOf(files, slot))?.();
      const parked = await parkedKey(files, slot);
      if (parked && (await digest(parked)) === last.digest) await park(files, slot);
      Reflect.deleteProperty(given, slot);
    }

    if (JSON.stringify(given) === JSON.stringify(before)) return;
    await this.#save({ given });
    this.host.announce({ type: "agents_changed" });
    this.host.announce({ type: "models_changed" });
  }

  /** After a crash or a failure, the secret that was being written is given if it got here. */
  async #settleArrival(): Promise<void> {
    const { files } = this.host;
    const { arriving, given } = this.state;
    if (!arriving) return;
    const { slot, ...gift } = arriving;
    const value = (await readSecrets(files)).get(slot) ?? (await parkedKey(files, slot));
    const isHere = value !== undefined && (await digest(value)) === gift.digest;
    await this.#save({ arriving: undefined, given: isHere ? { ...given, [slot]: gift } : given });
  }

  #noteSent(label: State["sent"][string]): Promise<void> {
    return this.#save({ sent: { ...this.state.sent, [label.to]: label } });
  }

  async #save(changes: Partial<State>): Promise<void> {
    const state = { ...this.state, ...changes };
    await writeJson(this.host.files, STATE, state, PRIVATE_MODE);
    this.state = state;
    this.onChange();
  }
}

function keyOf(sender: Member, { to, serial }: { to: string; serial: number }): string {
  return `${sender.seat}.${to}.${serial}`;
}

function hasShell({ rights }: Member): boolean {
  return rights.includes("shell");
}
