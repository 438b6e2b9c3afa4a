import { expect, onTestFinished, test, vi } from "vitest";
import { CLOSE_CODES, Kind } from "../../envelope.ts";
import { describeWithNats, openMailbox, runNatsRelay } from "../../testing/deployments.ts";
import { startNats } from "../../testing/nats-server.ts";
import { connect, login, newRoom } from "../../testing/raw-client.ts";
import { readAddresses } from "./address.ts";
import { Tunnel } from "./tunnel.ts";

const LOG = "log-of-the-laptop";
const ENTRIES = [Uint8Array.of(1, 2, 3)];
const eventually = <T>(check: () => T) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

async function runNats(flags?: string[]) {
  const nats = await startNats(flags);
  onTestFinished(nats.close);
  return nats;
}

describeWithNats("relays on NATS", () => {
  test("turn clients away while it is down, and recover whether it kept its data or not", async () => {
    const nats = await runNats();
    const news: string[] = [];
    const near = await runNatsRelay(nats.url, { report: (one) => news.push(one) });
    const [room, mailbox] = [newRoom(), openMailbox(near)];
    const host = await room.host(near);
    await mailbox.append(LOG, 0, ENTRIES);

    await nats.kill();
    expect(await host.closed).toBe(CLOSE_CODES.unavailable);
    const far = await runNatsRelay(nats.url);
    for (const relay of [near, far]) {
      expect((await fetch(`${relay.url}/relay/health`)).status).toBe(503);
      const guest = await connect(relay, login(Kind.join, room.name));
      expect(await guest.closed).toBe(CLOSE_CODES.unavailable);
    }
    await expect(mailbox.heads()).rejects.toThrow("cannot reach its storage");

    await nats.start();
    expect(await eventually(() => mailbox.read(LOG, 0))).toEqual(ENTRIES);
    await room.host(near);
    await eventually(() => room.guest(far));
    expect([news[0], news.at(-1)]).toEqual([
      "The connection to NATS was lost. Clients are turned away meanwhile.",
      "NATS is reachable again.",
    ]);

    await nats.kill();
    nats.wipe();
    await nats.start();
    expect((await eventually(() => mailbox.heads())).logs).toEqual([]);
    await mailbox.append(LOG, 0, ENTRIES);
  });

  test("log in with a password, and keep rooms going where there is no JetStream", async () => {
    const nats = await runNats(["--user", "floe", "--pass", "p@ss"]);
    await expect(runNatsRelay(nats.url)).rejects.toThrow("NATS refused the credentials.");
    const news: string[] = [];
    const address = nats.url.replace("//", "//floe:p%40ss@");
    const relay = await runNatsRelay(address, { report: (one) => news.push(one) });
    await expect(openMailbox(relay).heads()).rejects.toMatchObject({ code: "away" });
    expect(news[0]).toMatch(/JetStream cannot be used/);
    expect(await relay.health()).toMatchObject({ ready: true, mailbox: { ready: false } });
    await newRoom().host(relay);
  });
});

test("addresses give servers, TLS and credentials, and a bad one is not repeated", () => {
  expect(readAddresses(["tls://secret@a.test:4222", "tls://[::1]:4223"])).toEqual({
    servers: ["a.test:4222", "[::1]:4223"],
    tls: {},
    token: "secret",
  });
  expect(() => readAddresses(["http://me:secret@a.test"])).toThrow(/^A NATS address(?!.*secret)/);
});

test.each([
  ["lost", [0, 2]],
  ["repeated", [0, 0, 1]],
])("a tunnel closes at both ends when a frame is %s", (_, order) => {
  const frames: Buffer[] = [];
  const sender = new Tunnel((_peer, frame) => frames.push(frame));
  const receiver = new Tunnel((_peer, frame) => sender.receive(frame));
  const seen = [];
  receiver.on("message", (message) => seen.push(String(message)));
  for (const end of [sender, receiver]) end.on("close", (code) => seen.push(code)).connect("peer");
  for (const text of ["a", "b", "c"]) sender.send(Buffer.from(text));
  for (const index of order) receiver.receive(frames[index]);
  expect(seen).toEqual(["a", CLOSE_CODES.unavailable, CLOSE_CODES.unavailable]);
});
