// A real relay behind a proxy that records every message and mistreats some.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { WebSocket, WebSocketServer } from "ws";
import { Kind } from "../envelope.ts";
import { relayAddress } from "../link/invitation.ts";
import { startRelay } from "../server/listen.ts";

export const FAULTS = ["cut", "repeat", "reorder", "corrupt", "drop"] as const;
export type Fault = (typeof FAULTS)[number];

/** A frame that is held for reordering goes on by itself after this, if none follows it. */
const HOLD_MS = 20;

export type FaultyRelay = Awaited<ReturnType<typeof startFaultyRelay>>;

export function seeded(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export async function startFaultyRelay() {
  const relay = await startRelay({ port: 0 });
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const counting: { due: number; wake(): void }[] = [];
  const faulty = {
    url: relayAddress(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
    /** Every message that a client sent. */
    seen: [] as Buffer[],
    counts: { cut: 0, repeat: 0, reorder: 0, corrupt: 0, drop: 0 },
    /** Asked for each data envelope that a client sends. */
    choose: (_message: Buffer): Fault | undefined => undefined,
    /** While it is set, connections are cut as they arrive. */
    down: false,
    /** Resolves once clients have sent this many more messages. */
    carried: (count: number) =>
      new Promise<void>((wake) => counting.push({ due: faulty.seen.length + count, wake })),
    cutAll: () => server.clients.forEach((client) => client.terminate()),
    async close() {
      faulty.cutAll();
      server.close();
      await relay.close();
    },
  };

  server.on("connection", (client) => {
    if (faulty.down) return client.terminate();
    const upstream = new WebSocket(relayAddress(relay.url));
    let held: Buffer | undefined;
    const release = () => {
      if (held) upstream.send(held);
      held = undefined;
    };
    client.pause();
    upstream.on("open", () => client.resume());
    upstream.on("message", (message: Buffer) => client.send(message));
    upstream.on("close", (code) => (code >= 4000 ? client.close(code) : client.terminate()));
    client.on("close", () => upstream.terminate());
    for (const socket of [client, upstream]) socket.on("error", () => {});

    client.on("message", (message: Buffer) => {
      // A client that is cut while it waits for the relay still gives up what it had sent.
      if (upstream.readyState === WebSocket.CONNECTING) return;
      faulty.seen.push(Buffer.from(message));
      for (const { due, wake } of counting) if (faulty.seen.length >= due) wake();
      const fault = message[0] === Kind.data && !held ? faulty.choose(message) : undefined;
      if (fault) faulty.counts[fault]++;
      if (fault === "cut") return client.terminate();
      if (fault === "drop") return;
      if (fault === "reorder") {
        held = message;
        return void setTimeout(release, HOLD_MS);
      }
      if (fault === "corrupt") message[5 + (faulty.seen.length % (message.length - 5))] ^= 0x10;
      if (fault === "repeat") upstream.send(message);
      upstream.send(message);
      release();
    });
  });
  return faulty;
}
