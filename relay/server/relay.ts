import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import {
  Kind,
  MAX_ENVELOPE_BYTES,
  reasonOf,
  RELAY_PATH,
  RELAY_VERSION,
  ROOM_BYTES,
  TOKEN_BYTES,
  unseal,
} from "../envelope.ts";
import { MAILBOX_VERSION } from "../link/mailbox-wire.ts";
import type { Cluster } from "./cluster.ts";
import { dismiss } from "./end.ts";
import { DEFAULT_LIMITS, type Limits, MINUTE_MS, rateLimit } from "./limits.ts";
import { MemoryStore } from "./mailbox/memory-store.ts";
import { PostOffice } from "./mailbox/post-office.ts";
import { Spaces } from "./mailbox/spaces.ts";
import type { Store } from "./mailbox/store.ts";
import { Metrics } from "./metrics.ts";
import { Rooms } from "./rooms.ts";
import { nameOf } from "./token.ts";

export const HEALTH_PATH = `${RELAY_PATH}/health`;

/** How long a shutdown waits for sockets to answer its close. */
const FAREWELL_MS = 1000;

export interface RelayOptions {
  limits?: Partial<Limits>;
  /** Whether a request's Host and Origin may use this relay. All may by default. */
  allows?: (request: IncomingMessage) => boolean;
  /** Takes a client's address from the last entry of X-Forwarded-For. */
  trustProxy?: boolean;
  /** Holds the mailbox, in memory by default. The relay closes it, and the cluster. */
  store?: Store;
  cluster?: Cluster;
  /** What a client must present to start a new space. */
  pass?: string;
  /** Is told of what the operator should know. */
  report?: (news: string) => void;
}

/** Anyone may read it, so the reason for a failure goes only to `report`. */
export interface Health {
  service: "floe-relay";
  version: number;
  /** Whether it admits clients. */
  ready: boolean;
  connections: number;
  rooms: number;
  mailbox: { version: number; store: string; ready: boolean };
}

/** Routes envelopes between hosts and their guests, and keeps a mailbox. Give it an HTTP server's upgrades. */
export class Relay {
  readonly spaces: Spaces;
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: MAX_ENVELOPE_BYTES });
  readonly #metrics = new Metrics();
  readonly #silent = new WeakSet<WebSocket>();
  readonly #limits: Limits;
  readonly #rooms: Rooms;
  readonly #postOffice: PostOffice;
  readonly #withinRate: (address: string) => boolean;
  readonly #pings: NodeJS.Timeout;

  constructor(private readonly options: RelayOptions = {}) {
    const { cluster, store = new MemoryStore() } = options;
    const limits = (this.#limits = { ...DEFAULT_LIMITS, ...options.limits });
    this.#rooms = new Rooms(limits, cluster);
    this.spaces = new Spaces(store, limits);
    this.#postOffice = new PostOffice(this.spaces, { ...options, limits, metrics: this.#metrics });
    this.#withinRate = rateLimit(limits.connectionsPerMinute, MINUTE_MS);
    this.#pings = setInterval(() => this.#ping(), limits.pingMs).unref();
    // A relay that is cut off would hide its hosts from the others, so it sends them to find one.
    if (cluster) cluster.onLost = () => this.#dismissAll("unavailable");
  }

  get health(): Health {
    const { kind, problem } = this.spaces.store;
    return {
      service: "floe-relay",
      version: RELAY_VERSION,
      ready: !this.options.cluster?.problem,
      connections: this.#server.clients.size,
      rooms: this.#rooms.size,
      mailbox: { version: MAILBOX_VERSION, store: kind, ready: !problem },
    };
  }

  /** In Prometheus's text format. */
  get metrics(): string {
    const { ready, connections, rooms, mailbox } = this.health;
    return this.#metrics.render({
      floe_relay_up: Number(ready),
      floe_relay_connections: connections,
      floe_relay_rooms: rooms,
      floe_relay_tunnels: this.options.cluster?.tunnels ?? 0,
      floe_mailbox_up: Number(mailbox.ready),
      floe_mailbox_bytes: this.spaces.totalBytes,
      floe_mailbox_limit_bytes: this.#limits.totalBytes,
    });
  }

  readonly upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer): void => {
    const address = this.#addressOf(request);
    const status = this.#refusal(request, address);
    this.#metrics.add("floe_relay_upgrades_total", { status: status ?? 101 });
    if (!status) {
      this.#metrics.meter(request.socket);
      return this.#server.handleUpgrade(request, socket, head, (one) => this.greet(one, address));
    }
    socket.on("error", () => socket.destroy());
    const answer = `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ""}\r\nConnection: close\r\n\r\n`;
    socket.end(answer, () => socket.destroy());
  };

  /** Takes a socket that has just opened. */
  greet(socket: WebSocket, address: string): void {
    const deadline = setTimeout(() => dismiss(socket, "no_login"), this.#limits.loginMs);
    // `ws` has already begun to close the socket, with the code that fits.
    socket.on("error", () => {});
    socket.on("pong", () => this.#silent.delete(socket));
    socket.on("close", (code) => {
      clearTimeout(deadline);
      this.#metrics.add("floe_relay_closes_total", { reason: reasonOf(code) ?? "left" });
    });
    socket.once("message", (message: Buffer) => {
      clearTimeout(deadline);
      if (socket.readyState === socket.OPEN) this.#logIn(socket, message, address);
    });
  }

  /** Tells every client that the relay is going, so that each reconnects at once. */
  async close(): Promise<void> {
    clearInterval(this.#pings);
    const { clients } = this.#server;
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#dismissAll("shutting_down");
    const impatience = setTimeout(() => clients.forEach((one) => one.terminate()), FAREWELL_MS);
    await closed;
    clearTimeout(impatience);
    await this.#postOffice.close();
    await this.options.cluster?.close();
  }

  #addressOf({ headers, socket }: IncomingMessage): string {
    const forwarded = this.options.trustProxy ? String(headers["x-forwarded-for"] ?? "") : "";
    return forwarded.split(",").at(-1)?.trim() || (socket.remoteAddress ?? "");
  }

  #refusal(request: IncomingMessage, address: string): number | undefined {
    const { allows } = this.options;
    if (request.url !== RELAY_PATH) return 404;
    if (allows && !allows(request)) return 403;
    if (!this.#withinRate(address)) return 429;
    return this.#server.clients.size >= this.#limits.connections ? 503 : undefined;
  }

  #logIn(socket: WebSocket, message: Buffer, address: string): void {
    if (this.options.cluster?.problem) return dismiss(socket, "unavailable");
    const login = unseal(message);
    if (login?.kind === Kind.mailbox) return this.#postOffice.admit(socket, login.payload, address);
    if (login?.kind !== Kind.host && login?.kind !== Kind.join) return dismiss(socket, "malformed");
    if (login.payload[0] !== RELAY_VERSION) return dismiss(socket, "relay_version");
    const key = Buffer.from(login.payload.subarray(1));
    const hosts = login.kind === Kind.host;
    if (key.length !== (hosts ? TOKEN_BYTES : ROOM_BYTES)) return dismiss(socket, "malformed");
    if (hosts) this.#rooms.open(nameOf(key), socket);
    else this.#rooms.join(key.toString("hex"), socket);
  }

  #dismissAll(reason: "unavailable" | "shutting_down"): void {
    for (const socket of this.#server.clients) dismiss(socket, reason);
  }

  #ping(): void {
    for (const socket of this.#server.clients) {
      if (this.#silent.has(socket)) socket.terminate();
      else socket.ping();
      this.#silent.add(socket);
    }
  }
}
