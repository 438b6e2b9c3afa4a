import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { unseal } from "../envelope.ts";
import { concat, fromText, randomBytes } from "./bytes.ts";
import { HEARTBEAT_MS, MAX_PAYLOAD_BYTES, STALE_MS } from "./channel.ts";
import { Disconnected, LinkError } from "./error.ts";
import { Handshake, publicKeyOf } from "./noise.ts";
import { type Handler, MAX_JSON_BYTES, Peer } from "./peer.ts";
import { STREAM_CREDIT } from "./stream.ts";

afterEach(() => void vi.useRealTimers());

/** Two peers whose frames wait in `toHost` and `toGuest` until `flow` moves them. */
function connect(handle: Handler) {
  const hostKey = randomBytes(32);
  const dialling = Handshake.connection(randomBytes(32), fromText(publicKeyOf(hostKey)));
  const answering = Handshake.connection(hostKey);
  answering.accepts(dialling.write());
  dialling.accepts(answering.write());
  answering.accepts(dialling.write());
  const [toHost, toGuest]: Uint8Array[][] = [[], []];
  const wire = (queue: Uint8Array[]) => ({
    guest: 0,
    send: (message: Uint8Array) => queue.push(unseal(message).payload),
    close() {},
  });
  const guest = new Peer("guest", wire(toHost), dialling.finish(), handle);
  const host = new Peer("host", wire(toGuest), answering.finish(), handle);
  onTestFinished(() => [guest, host].forEach((peer) => peer.close()));
  const settle = () => new Promise((resolve) => setImmediate(resolve));
  async function flow(): Promise<void> {
    for (await settle(); toHost.length + toGuest.length > 0; await settle()) {
      for (const frame of toHost.splice(0)) host.channel.receive(frame);
      for (const frame of toGuest.splice(0)) guest.channel.receive(frame);
    }
  }
  async function done<Value>(call: Promise<Value>): Promise<Value> {
    return (await Promise.all([call, flow()]))[0];
  }
  return { guest, host, toHost, toGuest, flow, done, settle };
}

const echo: Handler = async (method, input, exchange) => {
  if (method === "fail") throw new LinkError("ENOENT", "No such file");
  if (method === "bytes") await exchange.read((chunk) => exchange.send(chunk));
  return input;
};

test("carries values of any size, bytes and failures, from either end", async () => {
  const { guest, host, done } = connect(echo);
  for (const length of [0, MAX_PAYLOAD_BYTES - 28, MAX_PAYLOAD_BYTES, 900_000]) {
    const text = "é".repeat(length / 2);
    expect(await done(guest.call("echo", text))).toBe(text);
  }
  expect(await done(host.call("echo", { a: [1] }))).toEqual({ a: [1] });

  const body = Uint8Array.from({ length: 2_500_000 }, (_, index) => index % 251);
  const chunks: Uint8Array[] = [];
  await done(guest.call("bytes", null, { body, onData: (chunk) => chunks.push(chunk) }));
  expect(Buffer.compare(concat(chunks), body)).toBe(0);

  await expect(done(guest.call("fail"))).rejects.toMatchObject({ code: "ENOENT" });
  await expect(guest.call("echo", "x".repeat(MAX_JSON_BYTES))).rejects.toThrow("at most 16 MiB");
});

test("a reader that stalls holds back its own call only, until it is cancelled", async () => {
  let sent = 0;
  let flooding: AbortSignal | undefined;
  const { guest, flow, done } = connect(async (method, input, exchange) => {
    if (method !== "flood") return input;
    flooding = exchange.signal;
    for (; ; sent += 1024) await exchange.send(new Uint8Array(1024));
  });
  const stop = new AbortController();
  const stalled = new Promise((resolve) => stop.signal.addEventListener("abort", resolve));
  const flood = guest.call("flood", null, { signal: stop.signal, onData: () => stalled });
  await flow();
  expect(sent).toBe(STREAM_CREDIT);
  expect(await done(guest.call("echo", 1))).toBe(1);

  stop.abort(new Error("Stopped"));
  await expect(flood).rejects.toThrow("Stopped");
  await flow();
  expect(flooding?.aborted).toBe(true);
});

test("a short call goes ahead of uploads, behind two megabytes at most", async () => {
  const { guest, toHost, settle } = connect(echo);
  for (let call = 0; call < 20; call++) {
    guest.call("bytes", null, { body: new Uint8Array(1_000_000) }).catch(() => {});
  }
  await settle();
  const waiting = toHost.length;
  expect(concat(toHost).length).toBeLessThan(2100 * 1024);
  expect(Math.max(...toHost.map((frame) => frame.length))).toBe(32 * 1024);
  guest.call("stop").catch(() => {});
  expect(toHost.length).toBe(waiting + 1);
});

test.each<[string, (frames: Uint8Array[]) => Uint8Array[], string[]]>([
  ["repeated", ([a, b]) => [a.slice(), a, b], ["a"]],
  ["reordered", ([a, b]) => [b, a], []],
  ["missing", ([, b]) => [b], []],
  ["altered", ([a, b]) => [a.map((byte, at) => (at === 12 ? byte ^ 1 : byte)), b], []],
  ["cut short", ([a, b]) => [a.subarray(0, 3), b], []],
])(
  "a frame that is %s closes the channel before anything more runs",
  async (_, mistreat, expected) => {
    const ran: string[] = [];
    const { guest, host, toHost } = connect((method) => ran.push(method));
    for (const method of ["a", "b"]) guest.call(method).catch(() => {});
    for (const frame of mistreat(toHost)) host.channel.receive(frame);
    expect([(await host.closed).code, ran]).toEqual(["tampered", expected]);
  },
);

test.each<[string, number, Uint8Array, number]>([
  ["an unknown frame", 99, new Uint8Array(), 1],
  ["a request that is not JSON", 1, Uint8Array.of(123), 1],
  ["data past its credit", 4, new Uint8Array(30_000), 80],
  ["an empty piece", 3, new Uint8Array(), 1],
])("%s from a paired device closes the channel", async (_, type, payload, times) => {
  const { guest, host, flow } = connect(() => new Promise(() => {}));
  guest.call("never reads").catch(() => {});
  for (let sent = 0; sent < times; sent++) guest.channel.send(type, type === 4 ? 3 : 5, payload);
  await flow();
  expect((await host.closed).code).toBe("malformed");
});

test("heartbeats keep a channel open, and a request that was held back never runs", async () => {
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"] });
  const ran: string[] = [];
  const { guest, host, flow, done } = connect((method) => ran.push(method));
  for (let beat = 0; beat < 10; beat++) {
    vi.advanceTimersByTime(HEARTBEAT_MS);
    await flow();
  }
  await done(guest.call("fresh"));

  const held = expect(guest.call("held")).rejects.toBeInstanceOf(Disconnected);
  // As when the host's laptop sleeps: time passes and no timer fires.
  vi.setSystemTime(Date.now() + STALE_MS + 1);
  await flow();
  expect([(await host.closed).code, ran]).toEqual(["silent", ["fresh"]]);
  vi.advanceTimersByTime(HEARTBEAT_MS);
  await held;
});

test("the handshake refuses short secrets and weak keys, and gives no cipher early", () => {
  expect(() => Handshake.pairing("guest", new Uint8Array())).toThrow("32 bytes");
  expect(() => Handshake.connection(randomBytes(32), new Uint8Array(32)).write()).toThrow();
  expect(Handshake.connection(randomBytes(32)).accepts(new Uint8Array(48))).toBe(false);
  expect(() => Handshake.pairing("guest", randomBytes(32)).finish()).toThrow("not complete");
});
