// The real relay in this process, with no sockets, and a mailbox that misbehaves on request.
import { EventEmitter } from "node:events";
import { MailboxError } from "../link/mailbox-wire.ts";
import type { Dial, SocketEvents } from "../link/socket.ts";
import { Relay, type RelayOptions } from "../server/relay.ts";
import { seeded } from "./faulty-relay.ts";

export const MAILBOX_FAULTS = [
  /** A request or its reply is lost, and the connection with it. */
  "drop",
  /** An append is performed twice, or a page has an entry twice. */
  "repeat",
  /** Two entries of a page change places. */
  "reorder",
  /** A bit of an entry that is read is flipped. What is stored stays sound. */
  "alter",
  /** An entry that is read is replaced by any that was ever appended, or heads are old ones. */
  "replay",
  /** Heads leave out a log, or a page is cut short. */
  "withhold",
  /** Every space is erased. */
  "wipe",
  /** An append is refused for lack of room. */
  "full",
] as const;
export type MailboxFault = (typeof MAILBOX_FAULTS)[number];

/** As much of a `ws` socket as a relay uses. */
class ServerEnd extends EventEmitter {
  readonly OPEN = 1;
  readyState = 1;
  bufferedAmount = 0;

  constructor(private readonly client: SocketEvents) {
    super();
  }

  send(message: Uint8Array, sent?: () => void) {
    const copy = this.readyState === this.OPEN && Uint8Array.from(message);
    setImmediate(() => {
      if (copy) this.client.onMessage(copy);
      sent?.();
    });
  }

  close(code = 1006) {
    if (this.readyState !== this.OPEN) return;
    this.readyState = 3;
    setImmediate(() => {
      this.emit("close");
      this.client.onClose(code);
    });
  }

  pause() {}
  resume() {}
}

export class SimulatedRelay {
  /** Any address will do for `dial`. */
  readonly url = "ws://127.0.0.1:1/relay";
  /** The chance of each fault, for each request that it can strike. Change it at any time. */
  odds: Partial<Record<MailboxFault, number>> = {};
  readonly counts = Object.fromEntries(MAILBOX_FAULTS.map((fault) => [fault, 0]));
  /** Every entry that a client tried to append. */
  readonly seen: Uint8Array[] = [];
  readonly #relay: Relay;
  readonly #random: () => number;
  readonly #ends = new Map<ServerEnd, string>();
  readonly #offline = new Set<string>();

  constructor(seed = 1, options: RelayOptions = {}) {
    this.#random = seeded(seed);
    this.#relay = new Relay(options);
    this.#mistreat(this.#relay.spaces);
  }

  /** Reaches rooms as well as the mailbox. Faults strike only the mailbox. */
  dial(device = "device"): Dial {
    return (_url, events) => {
      const end = new ServerEnd(events);
      this.#ends.set(end, device);
      end.on("close", () => this.#ends.delete(end));
      setImmediate(() => {
        if (this.#offline.has(device) || end.readyState !== end.OPEN) return end.close();
        this.#relay.greet(end as never, "127.0.0.1");
        events.onOpen();
      });
      return {
        send(message) {
          const copy = Buffer.from(message);
          setImmediate(() => end.readyState === end.OPEN && end.emit("message", copy));
        },
        close: () => void setImmediate(() => end.close(1000)),
      };
    };
  }

  setOnline(device: string, online: boolean) {
    if (online) return void this.#offline.delete(device);
    this.#offline.add(device);
    for (const [end, owner] of this.#ends) if (owner === device) end.close();
  }

  /** Cuts every connection, as a restart would. Clients come back and look at the heads. */
  cutAll() {
    for (const end of this.#ends.keys()) end.close();
  }

  /** Ends all faults, and has every client look again. */
  heal() {
    this.odds = {};
    this.#offline.clear();
    this.cutAll();
  }

  async wipe() {
    const { spaces } = this.#relay;
    for (const space of await spaces.store.spaces()) {
      await Promise.all([spaces.store.erase(space), spaces.store.forget(space)]);
    }
    this.cutAll();
  }

  async close() {
    for (const device of this.#ends.values()) this.#offline.add(device);
    this.cutAll();
    await this.#relay.close();
  }

  #strikes(fault: MailboxFault) {
    const strikes = this.#random() < (this.odds[fault] ?? 0);
    if (strikes) this.counts[fault]++;
    return strikes;
  }

  #below(limit: number) {
    return Math.floor(this.#random() * limit);
  }

  async #unreliably<Result>(request: () => Promise<Result>) {
    const wipes = this.#strikes("wipe");
    if (wipes) await this.wipe();
    if (!wipes && !this.#strikes("drop")) return request();
    if (!wipes && this.#below(2)) await request();
    throw new Error("Lost on purpose.");
  }

  #mistreat(spaces: Relay["spaces"]) {
    const [heads, append, read, drop] = [spaces.heads, spaces.append, spaces.read, spaces.drop];
    const earlier = new Map<string, Awaited<ReturnType<typeof heads>>[]>();
    spaces.drop = (...request) => this.#unreliably(() => drop.apply(spaces, request));
    spaces.heads = async (space) => {
      const now = await this.#unreliably(() => heads.call(spaces, space));
      const all = earlier.get(space) ?? [];
      earlier.set(space, all).get(space)?.push(now);
      if (this.#strikes("replay")) return all[this.#below(all.length)];
      if (!this.#strikes("withhold")) return now;
      return { ...now, logs: now.logs.toSpliced(this.#below(now.logs.length), 1) };
    };
    spaces.append = async (space, request) => {
      this.seen.push(...request.entries);
      if (this.#strikes("full")) throw new MailboxError("full", "The space is full.");
      await this.#unreliably(() => append.call(spaces, space, request));
      if (this.#strikes("repeat")) await append.call(spaces, space, request);
    };
    spaces.read = async (...request) => {
      const page = await this.#unreliably(() => read.apply(spaces, request));
      if (page.length === 0) return page;
      const [one, other] = [this.#below(page.length), this.#below(page.length)];
      if (this.#strikes("withhold")) return page.slice(0, one);
      if (this.#strikes("repeat")) return page.slice(0, one + 1).concat(page.slice(one, -1));
      if (this.#strikes("reorder")) return page.with(one, page[other]).with(other, page[one]);
      if (this.#strikes("replay")) return page.with(one, this.seen[this.#below(this.seen.length)]);
      if (!this.#strikes("alter")) return page;
      const altered = Uint8Array.from(page[one]);
      altered[this.#below(altered.length)] ^= 1 << this.#below(8);
      return page.with(one, altered);
    };
  }
}
