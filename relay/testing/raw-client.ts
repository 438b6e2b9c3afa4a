// Speaks envelopes to a relay, with no link above them.
import { randomBytes } from "node:crypto";
import { on, once } from "node:events";
import { expect } from "vitest";
import { type ClientOptions, WebSocket } from "ws";
import { Kind, RELAY_VERSION, seal, unseal } from "../envelope.ts";
import { nameOf } from "../server/token.ts";

type Relay = { address: string };

export const login = (kind: number, key: Iterable<number>) =>
  seal(kind, 0, [RELAY_VERSION, ...key]);
export const data = (guest: number, text: string) => seal(Kind.data, guest, Buffer.from(text));
export const arrival = (guest: number, text: string) => ({
  kind: Kind.data,
  guest,
  payload: Buffer.from(text),
});

export async function connect(relay: Relay, first?: Uint8Array, options?: ClientOptions) {
  const socket = new WebSocket(relay.address, options);
  const messages = on(socket, "message");
  const closed = new Promise<number>((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  if (first) socket.send(first);
  return { socket, closed, next: async () => unseal((await messages.next()).value[0]) };
}

export async function welcomed(relay: Relay, kind: number, key: Iterable<number>) {
  const client = await connect(relay, login(kind, key));
  expect(await Promise.race([client.next(), client.closed])).toMatchObject({ kind: Kind.welcome });
  return client;
}

export function newRoom() {
  const token = randomBytes(32);
  const name = Buffer.from(nameOf(token), "hex");
  return {
    name,
    host: (relay: Relay) => welcomed(relay, Kind.host, token),
    guest: (relay: Relay) => welcomed(relay, Kind.join, name),
  };
}
