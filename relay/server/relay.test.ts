import { expect, test, vi } from "vitest";
import { CLOSE_CODES, Kind } from "../envelope.ts";
import { openMailbox, runRelay } from "../testing/deployments.ts";
import { connect, data, login, newRoom } from "../testing/raw-client.ts";

test("closes sockets that never log in or stop answering pings", async () => {
  const impatient = await runRelay({ limits: { loginMs: 1 } });
  expect(await (await connect(impatient)).closed).toBe(CLOSE_CODES.no_login);
  const pinging = await runRelay({ limits: { pingMs: 10 } });
  expect(await (await connect(pinging, undefined, { autoPong: false })).closed).toBe(1006);
});

test("limits connections, their rate by address, and origins", async () => {
  const relay = await runRelay({
    limits: { connections: 3, connectionsPerMinute: 2 },
    trustProxy: true,
    allows: ({ headers }) => headers.origin === undefined,
  });
  const from = (address: string) =>
    connect(relay, undefined, { headers: { "X-Forwarded-For": `127.0.0.1, ${address}` } });
  await expect(connect(relay, undefined, { origin: "https://other.test" })).rejects.toThrow("403");
  await from("192.0.2.1");
  await from("192.0.2.1");
  await expect(from("192.0.2.1")).rejects.toThrow("429");
  await from("192.0.2.2");
  await expect(from("192.0.2.3")).rejects.toThrow("503");
});

test("metrics count what happened, in lines that Prometheus reads", async () => {
  const [relay, room] = [await runRelay(), newRoom()];
  const [host, guest] = [await room.host(relay), await room.guest(relay)];
  guest.socket.send(data(0, "x".repeat(10_000)));
  await host.next();
  await connect(relay, login(Kind.join, newRoom().name));
  const mailbox = openMailbox(relay);
  await mailbox.append("log-of-the-laptop", 0, [new Uint8Array(96)]);
  await expect(mailbox.append("log-of-the-laptop", 5, [new Uint8Array(1)])).rejects.toThrow();

  await vi.waitUntil(async () => (await relay.metrics()).includes("host_absent"), 60_000);
  const lines = (await relay.metrics()).trimEnd().split("\n");
  const samples = lines.filter((line) => !/^# (HELP|TYPE) \w+ \S/.test(line));
  for (const line of samples) expect(line).toMatch(/^\w+(\{(\w+="\w+",?)+\})? [\d.e+-]+$/);
  const values = Object.fromEntries(samples.map((line) => line.split(" ")));
  expect(values).toMatchObject({
    floe_relay_up: "1",
    floe_relay_connections: "3",
    floe_relay_rooms: "1",
    'floe_relay_upgrades_total{status="101"}': "4",
    'floe_relay_closes_total{reason="host_absent"}': "1",
    floe_mailbox_bytes: "100",
    'floe_mailbox_requests_total{op="append",outcome="done"}': "1",
    'floe_mailbox_requests_total{op="append",outcome="conflict"}': "1",
  });
  expect(Number(values.floe_relay_sent_bytes_total)).toBeGreaterThan(10_000);
});
