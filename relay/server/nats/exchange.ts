import { randomBytes } from "node:crypto";
import { type Msg, type NatsConnection, RequestError } from "@nats-io/transport-node";
import { CLOSE_CODES } from "../../envelope.ts";
import type { RoomEvents } from "../cluster.ts";
import { ANSWER_MS, SUBJECTS } from "./bus.ts";
import { Tunnel } from "./tunnel.ts";

/** How often the relays at the other ends of tunnels are asked whether they are alive. */
const ROLL_CALL_MS = 1000;

/**
 * This relay among the others, for as long as one connection to NATS lasts. Its subjects are:
 *
 * - `room.ROOM`: an empty message takes the room over, and the request `RELAY.TUNNEL` joins it.
 * - `frame.TO.FROM.TUNNEL`: a tunnel's frame.
 * - `alive.RELAY`: a request that the relay answers.
 * - `space.SPACE`: the space has changed.
 */
export class Exchange {
  readonly tunnels = new Map<string, Tunnel>();
  /** New with each connection, so that the others see the old one as dead. */
  readonly #id = newId();
  readonly #rollCalls = setInterval(() => this.#callRoll(), ROLL_CALL_MS).unref();

  constructor(private readonly connection: NatsConnection) {
    this.subscribe(`frame.${this.#id}.*.*`, (message) => this.#deliver(message));
    this.subscribe(`alive.${this.#id}`, (message) => message.respond());
  }

  publish(subject: string, data?: Uint8Array): void {
    if (!this.connection.isClosed()) this.connection.publish(`${SUBJECTS}.${subject}`, data);
  }

  subscribe(subject: string, take: (message: Msg) => void): () => void {
    const subscription = this.connection.subscribe(`${SUBJECTS}.${subject}`, {
      callback(error, message) {
        if (!error) take(message);
      },
    });
    return () => subscription.unsubscribe();
  }

  offer(room: string, events: RoomEvents): () => void {
    this.publish(`room.${room}`);
    const withdraw = this.subscribe(`room.${room}`, (message) => {
      const [peer, id] = message.string().split(".");
      if (!peer || !id) return events.onTaken();
      const tunnel = this.#dig(id);
      tunnel.connect(peer);
      events.onGuest(tunnel);
      message.respond();
    });
    // It fails only with the connection, which sends the host away.
    this.connection.flush().then(
      () => events.onKnown(),
      () => {},
    );
    return withdraw;
  }

  join(room: string): Tunnel {
    const id = newId();
    const tunnel = this.#dig(id);
    this.#ask(`room.${room}`, `${this.#id}.${id}`).catch((error: unknown) => {
      const isAbsent = error instanceof RequestError && error.isNoResponders();
      tunnel.close(isAbsent ? CLOSE_CODES.host_absent : CLOSE_CODES.unavailable);
    });
    return tunnel;
  }

  end(): void {
    clearInterval(this.#rollCalls);
    for (const tunnel of this.tunnels.values()) tunnel.close(CLOSE_CODES.unavailable);
  }

  #ask(subject: string, data?: string): Promise<Msg> {
    return this.connection.request(`${SUBJECTS}.${subject}`, data, { timeout: ANSWER_MS });
  }

  #dig(id: string): Tunnel {
    const tunnel = new Tunnel((peer, frame) => this.#send(peer, id, frame));
    this.tunnels.set(id, tunnel);
    return tunnel.on("close", () => this.tunnels.delete(id));
  }

  #send(peer: string, id: string, frame: Buffer): void {
    this.publish(`frame.${peer}.${this.#id}.${id}`, frame);
  }

  #deliver({ subject, data }: Msg): void {
    const [peer = "", id = ""] = subject.split(".").slice(-2);
    const tunnel = this.tunnels.get(id);
    if (tunnel && !tunnel.peer) tunnel.connect(peer);
    // In the midst of a takeover two relays may answer one guest. The first one has it.
    if (tunnel?.peer === peer) {
      return tunnel.receive(Buffer.from(data.buffer, data.byteOffset, data.length));
    }
    const refusal = Tunnel.refusalOf(data);
    if (refusal) this.#send(peer, id, refusal);
  }

  #callRoll(): void {
    for (const peer of new Set([...this.tunnels.values()].map((tunnel) => tunnel.peer))) {
      if (!peer) continue;
      this.#ask(`alive.${peer}`).catch(() => {
        for (const tunnel of this.tunnels.values()) {
          if (tunnel.peer === peer) tunnel.close(CLOSE_CODES.host_absent);
        }
      });
    }
  }
}

function newId(): string {
  return randomBytes(8).toString("hex");
}
