import { createHash } from "node:crypto";
import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import {
  Kind,
  MAX_ENVELOPE_BYTES,
  RELAY_PATH,
  RELAY_VERSION,
  ROOM_BYTES,
  TOKEN_BYTES,
  unseal,
} from "../envelope.ts";
import { DEFAULT_LIMITS, type Limits, MINUTE_MS, rateLimit } from "./limits.ts";
import { Counter } from "./mailbox/counter.ts";
import { MemoryStore } from "./mailbox/memory-store.ts";
import { Spaces } from "./mailbox/spaces.ts";
import type { Store } from "./mailbox/store.ts";
import { dismiss, Room } from "./room.ts";

export const HEALTH_PATH = `${RELAY_PATH}/health`;

/** How long a shutdown waits for sockets to answer its close. */
const FAREWELL_MS = 1000;

export interface RelayOptions {
  limits?: Partial<Limits>;
  /** Whether a request's Host and Origin may use this relay. All may by default. */
  allows?: (request: IncomingMessage) => boolean;
  /** Takes a client's address from the last entry of X-Forwarded-For. */
  trustProxy?: boolean;
  /** Holds the mailbox, in memory by default. The relay closes it. */
  store?: Store;
  /** What a client must present to start a new space. */
  pass?: string;
  /** Is told of what the operator should know. */
  report?: (news: string) => void;
}

export interface Health {
  service: "floe-relay";
  version: number;
  connections: number;
  rooms: number;
}

/** Routes envelopes between hosts and their guests. Give it an HTTP server's upgrades. */
export class Relay {
  readonly spaces: Spaces;
  readonly #counter: Counter;
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: MAX_ENVELOPE_BYTES });
  readonly #rooms = new Map<string, Room>();
  readonly #silent = new WeakSet<WebSocket>();
  readonly #limits: Limits;
  readonly #withinRate: (address: string) => boolean;
  readonly #pings: NodeJS.Timeout;

  constructor(private readonly options: RelayOptions = {}) {
    this.#limits = { ...DEFAULT_LIMITS, ...options.limits };
    this.#withinRate = rateLimit(this.#limits.connectionsPerMinute, MINUTE_MS);
    this.spaces = new Spaces(options.store ?? new MemoryStore(), this.#limits);
    this.#counter = new Counter(this.spaces, this.#limits, options);
    this.#pings = setInterval(() => this.#ping(), this.#limits.pingMs).unref();
  }

  get health(): Health {
    const [connections, rooms] = [this.#server.clients.size, this.#rooms.size];
    return { service: "floe-relay", version: RELAY_VERSION, connections, rooms };
  }

  readonly upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer): void => {
    const address = this.#addressOf(request);
    const status = this.#refusal(request, address);
    const greet = (client: WebSocket): void => this.greet(client, address);
    if (!status) return this.#server.handleUpgrade(request, socket, head, greet);
    socket.on("error", () => socket.destroy());
    const answer = `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ""}\r\nConnection: close\r\n\r\n`;
    socket.end(answer, () => socket.destroy());
  };

  /** Tells every client that the relay is going, so that each reconnects at once. */
  async close(): Promise<void> {
    clearInterval(this.#pings);
    const { clients } = this.#server;
    const closed = new Promise((resolve) => this.#server.close(resolve));
    clients.forEach((socket) => dismiss(socket, "shutting_down"));
    const impatience = setTimeout(() => clients.forEach((one) => one.terminate()), FAREWELL_MS);
    await closed;
    clearTimeout(impatience);
    await this.spaces.close();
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

  /** Takes a socket that has just opened. */
  greet(socket: WebSocket, address: string): void {
    const deadline = setTimeout(() => dismiss(socket, "no_login"), this.#limits.loginMs);
    // `ws` has already begun to close the socket, with the code that fits.
    socket.on("error", () => {});
    socket.on("pong", () => this.#silent.delete(socket));
    socket.on("close", () => clearTimeout(deadline));
    socket.once("message", (message: Buffer) => {
      clearTimeout(deadline);
      if (socket.readyState === socket.OPEN) this.#logIn(socket, message, address);
    });
  }

  #logIn(socket: WebSocket, message: Buffer, address: string): void {
    const login = unseal(message);
    if (login?.kind === Kind.mailbox) return this.#counter.admit(socket, login.payload, address);
    if (login?.kind !== Kind.host && login?.kind !== Kind.join) return dismiss(socket, "malformed");
    if (login.payload[0] !== RELAY_VERSION) return dismiss(socket, "relay_version");
    const key = Buffer.from(login.payload.subarray(1));
    const hosts = login.kind === Kind.host;
    if (key.length !== (hosts ? TOKEN_BYTES : ROOM_BYTES)) return dismiss(socket, "malformed");
    if (hosts) return this.#open(socket, createHash("sha256").update(key).digest());

    const room = this.#rooms.get(key.toString("hex"));
    if (room) room.admit(socket);
    else dismiss(socket, "host_absent");
  }

  /** A host that comes back replaces its old socket, which may not have been seen to die. */
  #open(host: WebSocket, digest: Buffer): void {
    const name = digest.toString("hex", 0, ROOM_BYTES);
    const room = new Room(host, this.#limits);
    this.#rooms.get(name)?.close("replaced");
    this.#rooms.set(name, room);
    host.on("close", () => {
      if (this.#rooms.get(name) === room) this.#rooms.delete(name);
    });
  }

  #ping(): void {
    for (const socket of this.#server.clients) {
      if (this.#silent.has(socket)) socket.terminate();
      else socket.ping();
      this.#silent.add(socket);
    }
  }
}
