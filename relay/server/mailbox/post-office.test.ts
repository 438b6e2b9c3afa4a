import { once } from "node:events";
import type { AddressInfo } from "node:net";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocketServer } from "ws";
import { CLOSE_CODES, FULL_FRAME_BYTES, Kind, seal } from "../../envelope.ts";
import { randomBytes } from "../../link/bytes.ts";
import { envelopesOf, MAILBOX_VERSION, pack, unpack } from "../../link/mailbox-wire.ts";
import { openMailbox, runRelay } from "../../testing/deployments.ts";
import { connect, login, welcomed } from "../../testing/raw-client.ts";
import { nameOf } from "../token.ts";
import { MemoryStore } from "./memory-store.ts";

const LOG = "log-of-the-laptop";
const [ONE, TWO] = [Uint8Array.of(1), Uint8Array.of(2)];
const key = () => [MAILBOX_VERSION, ...randomBytes(32)];

test.each([
  ["from before the mailbox", CLOSE_CODES.malformed],
  ["of a later version", CLOSE_CODES.relay_version],
])("a relay %s is a version problem", async (_, code) => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => server.close());
  server.on("connection", (socket) => socket.on("message", () => socket.close(code)));
  await once(server, "listening");
  const address = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await expect(openMailbox({ address }).heads()).rejects.toMatchObject({ code: "version" });
});

test("hangs up on a bad login or request, with the code that fits", async () => {
  const relay = await runRelay();
  const refusal = async (bytes: number[]) =>
    (await connect(relay, login(Kind.mailbox, bytes))).closed;
  expect(await refusal(key().with(0, 2))).toBe(CLOSE_CODES.relay_version);
  expect(await refusal(key().slice(0, 17))).toBe(CLOSE_CODES.malformed);

  const junk = fc.sample(fc.uint8Array({ maxLength: 30 }), { seed: 2, numRuns: 20 });
  const cases: [Uint8Array[], number][] = [
    ...junk.map((bytes) => [[seal(Kind.data, 0, bytes)], CLOSE_CODES.malformed]),
    [envelopesOf({ op: "drop", log: "a.b.c.d.e.f.g.h.>" }), CLOSE_CODES.malformed],
    [envelopesOf({ op: "read", log: LOG, from: -1 }), CLOSE_CODES.malformed],
    [envelopesOf({ op: "append", log: LOG, at: 0 }, Array(65).fill(ONE)), CLOSE_CODES.too_large],
    [Array(40).fill(seal(Kind.part, 0, new Uint8Array(FULL_FRAME_BYTES))), CLOSE_CODES.too_large],
  ];
  for (const [envelopes, code] of cases) {
    const client = await welcomed(relay, Kind.mailbox, key());
    for (const envelope of envelopes) client.socket.send(envelope);
    expect(await client.closed).toBe(code);
  }
});

test("a space admits so many devices, and the next waits for a place", async () => {
  const relay = await runRelay({ limits: { devicesPerSpace: 1 } });
  const first = openMailbox(relay);
  await first.heads();
  const second = openMailbox(relay, { token: first.token });
  await expect(second.heads()).rejects.toThrow("Too many devices");
  first.close();
  await vi.waitFor(() => second.heads(), 60_000);
  await expect(first.heads()).rejects.toMatchObject({ code: "away" });
});

test("an address may start so many spaces, and its requests wait past their rate", async () => {
  const limits = { spacesPerHour: 1, requestsPerSecond: 3 };
  const relay = await runRelay({ limits, trustProxy: true });
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  async function start(address: string) {
    const headers = { "X-Forwarded-For": address };
    const client = await connect(relay, login(Kind.mailbox, key()), { headers });
    await client.next();
    client.socket.send(envelopesOf({ op: "append", log: LOG, at: 0 }, [ONE])[0]);
    return JSON.parse(String(unpack((await client.next()).payload)[0])).failure?.code ?? "done";
  }
  for (const expected of ["done", "refused", "refused"]) {
    expect(await start("192.0.2.1")).toBe(expected);
  }
  const fourth = start("192.0.2.1");
  expect(await Promise.race([fourth, start("192.0.2.2")])).toBe("done");
  vi.setSystemTime(Date.now() + 3_600_000);
  expect(await fourth).toBe("done");
});

test("a batch that was stored and is not in the index is taken up by the next append", async () => {
  const store = new MemoryStore();
  const mailbox = openMailbox(await runRelay({ store }));
  await store.put(`${nameOf(mailbox.token)}.${LOG}.0.0`, pack([ONE]));
  await expect(mailbox.append(LOG, 0, [TWO])).rejects.toMatchObject({ code: "conflict" });
  await store.put(`${nameOf(mailbox.token)}.${LOG}.0.1`, pack([TWO]));
  await mailbox.append(LOG, 1, [TWO, ONE]);
  await store.put(`${nameOf(mailbox.token)}.${LOG}.0.3`, pack([ONE]));
  await mailbox.append(LOG, 4, [TWO]);
  expect(await mailbox.read(LOG, 0)).toEqual([ONE, TWO, ONE, ONE, TWO]);
});
