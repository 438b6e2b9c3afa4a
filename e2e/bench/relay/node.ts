// Any of the three processes of a path: the middle, the end that answers, or the end that asks.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { WebSocket, WebSocketServer } from "ws";
import { Kind, RELAY_VERSION, seal } from "../../../relay/envelope.ts";
import { fromText, randomBytes } from "../../../relay/link/bytes.ts";
import { Link } from "../../../relay/link/guest.ts";
import { Host } from "../../../relay/link/host.ts";
import { relayAddress, roomOf } from "../../../relay/link/invitation.ts";
import { publicKeyOf } from "../../../relay/link/noise.ts";
import { dialFromNode as dial } from "../../../relay/server/dial.ts";
import { startRelay } from "../../../relay/server/listen.ts";
import { answer } from "../answer.ts";

const SECRET = new Uint8Array(32).fill(7);
const WORD = "x".repeat(64);
const CHUNK = Buffer.alloc(32 * 1024, 1);
const BURST = Buffer.alloc(1024 * 1024, 1);
const { signal } = new AbortController();

/** What both paths do: echo a word, and send so many bytes. */
let path: { echo(): Promise<unknown>; download(bytes: number): Promise<unknown> };
const idle: WebSocket[] = [];

async function open(url: string): Promise<WebSocket> {
  const socket = new WebSocket(url, { perMessageDeflate: false });
  await once(socket, "open");
  return socket;
}

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

answer({
  /** Joins each socket to the one before or after it. */
  async bareMiddle() {
    const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
    let waiting: WebSocket | undefined;
    server.on("connection", (socket) => {
      const other = waiting;
      waiting = other ? undefined : socket;
      if (!other) return;
      socket.on("message", (message) => other.send(message));
      other.on("message", (message) => socket.send(message));
    });
    await once(server, "listening");
    return `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  },

  async bareHost(url: string) {
    const socket = await open(url);
    socket.on("message", async (message: Buffer) => {
      if (message.length === WORD.length) return socket.send(message);
      for (let left = Number(message); left > 0; left -= CHUNK.length) {
        if (socket.bufferedAmount < BURST.length) socket.send(CHUNK);
        else await new Promise((sent) => socket.send(CHUNK, sent));
      }
    });
  },

  async bareGuest(url: string) {
    const socket = await open(url);
    let [left, done] = [0, () => {}];
    socket.on("message", (message: Buffer) => (left -= message.length) <= 0 && done());
    const request = (text: string, bytes: number) =>
      new Promise<void>((resolve) => {
        [left, done] = [bytes, resolve];
        socket.send(Buffer.from(text));
      });
    path = { echo: () => request(WORD, 1), download: (bytes) => request(String(bytes), bytes) };
  },

  floeMiddle: async () => relayAddress((await startRelay({ port: 0 })).url),

  async natsMiddle(address: string) {
    const { joinNats } = await import("../../../relay/server/nats/index.ts");
    const shared = await joinNats({ addresses: [address] });
    return relayAddress((await startRelay({ port: 0, ...shared })).url);
  },

  floeHost: (relay: string) =>
    new Promise((onRelay) => {
      new Host({
        ...{ dial, relay, signal, onRelay, token: SECRET, secretKey: SECRET, name: "bench" },
        approve: async () => [],
        admit: async () => ({
          rights: [],
          async handle(method, input, exchange) {
            if (method === "echo") return input;
            for (let left = Number(input); left > 0; left -= BURST.length) {
              await exchange.send(BURST);
            }
          },
        }),
      });
    }),

  async floeGuest(relay: string) {
    const [room, hostKey] = [await roomOf(SECRET), publicKeyOf(SECRET)];
    const link = new Link({ dial, relay, signal, room, hostKey, secretKey: randomBytes(32) });
    path = {
      echo: () => link.persist((peer) => peer.call("echo", WORD)),
      download: (bytes) => link.persist((peer) => peer.call("download", bytes)),
    };
  },

  async roundTripMs(times: number) {
    const elapsed = await seconds(async () => {
      for (let done = 0; done < times; done++) await path.echo();
    });
    return (elapsed * 1000) / times;
  },

  megabytesPerSecond: async (bytes: number) =>
    bytes / 1e6 / (await seconds(() => path.download(bytes))),

  /** Half are hosts, and each has one guest. */
  async connectIdle(url: string, count: number, logsIn: boolean) {
    for (let made = 0; made < count; made += 2) {
      const token = randomBytes(32);
      const logins = [
        seal(Kind.host, 0, [RELAY_VERSION, ...token]),
        seal(Kind.join, 0, [RELAY_VERSION, ...fromText(await roomOf(token))]),
      ];
      for (const login of logins) {
        const socket = await open(url);
        idle.push(socket);
        if (!logsIn) continue;
        socket.send(login);
        await once(socket, "message");
      }
    }
  },

  residentBytes() {
    gc?.();
    return process.memoryUsage.rss();
  },
});
