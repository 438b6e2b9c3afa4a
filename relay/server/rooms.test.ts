import { randomBytes } from "node:crypto";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import { CLOSE_CODES, Kind, seal, sealLeave } from "../envelope.ts";
import { onEachDeployment } from "../testing/deployments.ts";
import { arrival, connect, data, login, newRoom, welcomed } from "../testing/raw-client.ts";

const BULK = new Uint8Array(60_000);

onEachDeployment((deploy) => {
  test("routes between a host and each guest, who cannot pose as another", async () => {
    const [[near, far], room] = [await deploy(), newRoom()];
    const host = await room.host(near);
    const [first, second] = [await room.guest(near), await room.guest(far)];
    second.socket.send(data(1, "from the second"));
    expect(await host.next()).toEqual(arrival(2, "from the second"));
    host.socket.send(data(2, "to the second"));
    host.socket.send(data(1, "to the first"));
    expect(await first.next()).toEqual(arrival(0, "to the first"));
    expect(await second.next()).toEqual(arrival(0, "to the second"));
    expect(await near.health()).toMatchObject({ ready: true, rooms: 1 });

    second.socket.close();
    expect(await host.next()).toMatchObject({ kind: Kind.leave, guest: 2 });
    const third = await room.guest(far);
    host.socket.send(data(3, "last words"));
    host.socket.send(sealLeave(3, "not_recognised"));
    expect(await third.next()).toEqual(arrival(0, "last words"));
    expect(await third.closed).toBe(CLOSE_CODES.not_recognised);
    for (const relay of [near, far]) expect(await relay.metrics()).toContain("tunnels 0\n");
  });

  test("a room follows its token: a guest cannot take it, and its host can take it back", async () => {
    const [[near, far], room] = [await deploy(), newRoom()];
    const [old, guest] = [await room.host(near), await room.guest(far)];
    await welcomed(far, Kind.host, [...room.name, ...room.name]);
    guest.socket.send(data(0, "still yours"));
    expect(await old.next()).toEqual(arrival(1, "still yours"));

    const host = await room.host(far);
    expect(await old.closed).toBe(CLOSE_CODES.replaced);
    expect(await guest.closed).toBe(CLOSE_CODES.host_absent);
    const later = await room.guest(near);
    later.socket.send(data(0, "found you"));
    expect(await host.next()).toEqual(arrival(1, "found you"));
    host.socket.terminate();
    expect(await later.closed).toBe(CLOSE_CODES.host_absent);
  });

  test("refuses each kind of bad login with its own code", async () => {
    const [[near, far], room] = [await deploy({ limits: { guestsPerRoom: 1 } }), newRoom()];
    await room.host(near);
    await room.guest(far);
    const cases: [Uint8Array, number][] = [
      [Uint8Array.of(1), CLOSE_CODES.malformed],
      [data(0, "too soon"), CLOSE_CODES.malformed],
      [login(Kind.join, randomBytes(15)), CLOSE_CODES.malformed],
      [seal(Kind.join, 0, [9, ...room.name]), CLOSE_CODES.relay_version],
      [login(Kind.join, randomBytes(16)), CLOSE_CODES.host_absent],
      [login(Kind.join, room.name), CLOSE_CODES.room_full],
      [new Uint8Array(64 * 1024 + 1), CLOSE_CODES.too_large],
    ];
    for (const [first, code] of cases) expect(await (await connect(far, first)).closed).toBe(code);
  });

  test("stays up whatever a guest sends", async () => {
    const [[near, far], room] = [await deploy(), newRoom()];
    const host = await room.host(near);
    for (const junk of fc.sample(fc.uint8Array({ maxLength: 40 }), { seed: 4, numRuns: 25 })) {
      if (junk[0] === Kind.data) continue;
      const guest = await room.guest(far);
      guest.socket.send(junk);
      expect(await guest.closed).toBe(CLOSE_CODES.malformed);
    }
    expect(host.socket.readyState).toBe(WebSocket.OPEN);
  });

  test("closes a guest that falls behind, and serves the others meanwhile", async () => {
    const limits = { behindBytes: 1_000_000 };
    const [[near, far], room] = [await deploy({ limits }), newRoom()];
    const host = await room.host(near);
    const [slow, other] = [await room.guest(far), await room.guest(far)];
    slow.socket.pause();
    for (let sent = 0; sent < 500; sent++) host.socket.send(seal(Kind.data, 1, BULK));
    host.socket.send(data(2, "still here"));
    expect(await other.next()).toEqual(arrival(0, "still here"));
    slow.socket.resume();
    expect(await slow.closed).toBe(CLOSE_CODES.too_slow);
  });

  test("stops reading a guest while its host is behind, and loses nothing", async () => {
    const [[near, far], room] = [await deploy({ limits: { pauseBytes: 100_000 } }), newRoom()];
    const [host, guest] = [await room.host(near), await room.guest(far)];
    host.socket.pause();
    const pause = vi.spyOn(WebSocket.prototype, "pause");
    for (let sent = 0; sent < 500; sent++)
      guest.socket.send(seal(Kind.data, 0, BULK.with(0, sent)));
    await vi.waitUntil(() => pause.mock.calls.length > 0, { timeout: 60_000 });
    host.socket.resume();
    for (let got = 0; got < 500; got++) {
      const { payload } = await host.next();
      expect([payload.length, payload[0]]).toEqual([BULK.length, got % 256]);
    }
  });

  test("says goodbye to everyone when it shuts down", async () => {
    const [[relay], room] = [await deploy(), newRoom()];
    const clients = [await room.host(relay), await room.guest(relay), await connect(relay)];
    await relay.close();
    expect(await Promise.all(clients.map((one) => one.closed))).toEqual([1001, 1001, 1001]);
  });
});
