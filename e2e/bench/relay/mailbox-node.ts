// Either process of a mailbox's measurement: a server, or the devices that use it.
import { once } from "node:events";
import { open } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { WebSocket, WebSocketServer } from "ws";
import { randomBytes } from "../../../relay/link/bytes.ts";
import { relayAddress } from "../../../relay/link/invitation.ts";
import { Mailbox } from "../../../relay/link/mailbox.ts";
import { dialFromNode as dial } from "../../../relay/server/dial.ts";
import { startRelay } from "../../../relay/server/listen.ts";
import { LevelStore } from "../../../relay/server/mailbox/level-store.ts";
import { joinNats } from "../../../relay/server/nats/index.ts";
import { answer } from "../answer.ts";
import { timed } from "../benchmark.ts";

const LOG = "log-of-the-bench";

/** A device with a log of its own. */
interface Device {
  append(at: number, entry: Uint8Array): Promise<unknown>;
  /** Gives how many entries it read. */
  read(from: number): Promise<number>;
}
let newDevice: () => Promise<Device>;
let lastWriter: Device;

async function bareDevice(url: string): Promise<Device> {
  const socket = new WebSocket(url, { perMessageDeflate: false });
  await once(socket, "open");
  const ask = (message: Uint8Array | string) => (socket.send(message), once(socket, "message"));
  return { append: (_at, entry) => ask(entry), read: (from) => ask(`${from}`).then(() => 1) };
}

async function floeDevice(relay: string): Promise<Device> {
  const { signal } = new AbortController();
  const mailbox = new Mailbox({ dial, relay, signal, token: randomBytes(32) });
  await mailbox.heads();
  return {
    append: (at, entry) => mailbox.append(LOG, at, [entry]),
    read: async (from) => (await mailbox.read(LOG, from)).length,
  };
}

answer({
  /** Appends each binary message to its sender's file and syncs it. Text asks for one back. */
  async bareServer(folder: string) {
    const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
    server.on("connection", (socket) => {
      const opening = open(`${folder}/${crypto.randomUUID()}`, "a+");
      let size = 0;
      socket.on("message", async (message: Buffer, isBinary) => {
        const file = await opening;
        if (isBinary) {
          size = (await file.write(message)).bytesWritten;
          await file.datasync();
          return socket.send("");
        }
        const read = await file.read(Buffer.allocUnsafe(size), 0, size, Number(message) * size);
        socket.send(read.buffer);
      });
    });
    await once(server, "listening");
    return `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  },

  async embeddedServer(folder: string) {
    const store = new LevelStore(`${folder}/level`);
    return relayAddress((await startRelay({ port: 0, store })).url);
  },

  async natsServer(address: string) {
    const shared = await joinNats({ addresses: [address] });
    return relayAddress((await startRelay({ port: 0, ...shared })).url);
  },

  use(url: string, isBare: boolean) {
    newDevice = () => (isBare ? bareDevice(url) : floeDevice(url));
  },

  /** Each device waits for one append before it makes the next. */
  async appendMs(count: number, times: number, bytes: number) {
    const devices = await Promise.all(Array.from({ length: count }, newDevice));
    const entry = Buffer.alloc(bytes, randomBytes(256));
    lastWriter = devices[0];
    const write = async (device: Device) => {
      for (let at = 0; at < times; at++) await device.append(at, entry);
    };
    return timed(() => Promise.all(devices.map(write)));
  },

  readMs: (length: number) =>
    timed(async () => {
      for (let from = 0; from < length;) from += await lastWriter.read(from);
    }),
});
