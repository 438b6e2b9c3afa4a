import { randomBytes as noise } from "node:crypto";
import { expect, test } from "vitest";
import { randomBytes } from "../../../relay/link/bytes.ts";
import { RIGHTS } from "../../../relay/link/terms.ts";
import type { SimulatedRelay } from "../../../relay/testing/simulated-relay.ts";
import { until } from "../../host/testing/rig.ts";
import { unwrap } from "../../protocol/failure.ts";
import { deviceIdOf } from "./crypto.ts";
import { apply, seatOf } from "./roster/seat.ts";
import { state } from "./roster/statement.ts";
import { hubOf, note, notesOn, withNotes } from "./testing/notes.ts";
import { type Device, invite, startDevice, startSpace } from "./testing/space-rig.ts";

const some = (count: number) => Array.from({ length: count }, () => withNotes());
const names = (device: Device) => device.view().members.map(({ name }) => name);
const groupOf = (device: Device) => hubOf(device).membership.group;
const keyOf = (device: Device) => groupOf(device).standing.keyring.current(groupOf(device).roster);

async function stranger(relay: SimulatedRelay, name = "guest") {
  const options = withNotes();
  const device = await startDevice(relay, { ...options, name });
  options.before(device);
  return device;
}

test("both ends show one code, the inviter names the guest, and their data merges", async () => {
  const { devices, relay, settle } = await startSpace(some(1));
  const [laptop, guest] = [devices[0], await stranger(relay)];
  await Promise.all([note(laptop, "mine"), note(guest, "yours")]);
  const link = `https://app.test/pair#${(await laptop.sync("sync.invite")).fragment}`;
  const joined = guest.sync("sync.join", { link: link.replace("#", "#\n "), name: "Safari" });
  const request = await until(() => laptop.event().invitation.request);
  expect(request).toEqual({ name: "Safari", code: guest.event().code });
  await laptop.sync("sync.answer", { rights: ["chat"], name: "phone" });
  await joined;
  await settle([laptop, guest]);

  expect(guest.view().members[0]).toMatchObject({ name: "phone", rights: ["view", "chat"] });
  for (const device of [laptop, guest]) expect(await notesOn(device)).toEqual(["mine", "yours"]);
  await expect(guest.sync("sync.invite")).rejects.toMatchObject({ code: "forbidden" });
  await expect(guest.sync("sync.revoke", { id: laptop.deviceId })).rejects.toThrow("full access");
  const late = await stranger(relay, "late");
  await expect(late.sync("sync.join", { link, name: "x" })).rejects.toThrow("has been used");
});

test("a link that is declined, withdrawn, cut short or opened in the wrong place says so", async () => {
  const { devices, relay } = await startSpace(some(2));
  const [laptop, phone] = devices;
  const guest = await stranger(relay);
  await expect(invite(laptop, guest, [])).rejects.toMatchObject({ code: "declined" });
  const { fragment } = await laptop.sync("sync.invite");
  const fails = async (device: Device, link: string) =>
    (await device.engine.submit("sync.join", { link, name: "x" })).error.code;
  expect(await fails(guest, fragment.slice(0, -3))).toBe("invitation_malformed");
  expect(await fails(laptop, fragment)).toBe("own_link");
  expect(await fails(phone, fragment)).toBe("in_space");
  await laptop.sync("sync.answer", { rights: [] });
  expect(await fails(guest, fragment)).toBe("invitation_expired");
  expect([guest.view(), names(laptop)]).toEqual([undefined, ["laptop", "phone"]]);
});

test("a relay that is misspelt or away leaves no space behind", async () => {
  const { relay } = await startSpace(0);
  const device = await stranger(relay);
  const create = (relay: string) => device.sync("sync.create", { relay, name: "x" });
  await expect(create("relay.test")).rejects.toMatchObject({ code: "bad_relay" });
  device.goOffline();
  await expect(create(relay.url)).rejects.toMatchObject({ code: "away" });
  expect([device.view(), await device.files.stat("/.floe/sync/space.json")]).toEqual([
    undefined,
    undefined,
  ]);
});

test("a revoked device is told, keeps its data, lacks the new key, and can be added again", async () => {
  const { devices, settle } = await startSpace(some(3));
  const [laptop, phone, tablet] = devices;
  await note(phone, "before");
  await settle();
  tablet.goOffline();
  phone.goOffline();
  await laptop.sync("sync.revoke", { id: phone.deviceId });
  await Promise.all([note(laptop, "after"), note(phone, "unsent")]);
  await settle();
  tablet.goOnline();
  phone.goOnline();
  await settle();

  expect(await notesOn(tablet)).toEqual(["after", "before"]);
  expect(await notesOn(phone)).toEqual(["before", "unsent"]);
  expect(groupOf(phone).keyOf(keyOf(laptop).id)).toBeUndefined();
  await phone.restart();
  expect(phone.view().problems[0].message).toMatch(/^laptop removed this device/);

  const { deviceId } = phone;
  await invite(tablet, phone);
  await settle();
  expect(phone.deviceId).toBe(deviceId);
  expect(await notesOn(laptop)).toEqual(["after", "before", "unsent"]);
});

test("revocations and an admission that are made apart converge on a key that no outsider has", async () => {
  const { devices, relay, settle } = await startSpace(some(4));
  const [laptop, phone, tablet, desktop] = devices;
  for (const device of devices) device.goOffline();
  const runner = await stranger(relay, "runner");
  const about = { name: "runner", kind: "runner" } as const;
  const applicant = unwrap(await runner.engine.query("sync.applicant", about));
  const welcome = await hubOf(laptop).space.admit(applicant, [...RIGHTS]);
  await laptop.sync("sync.revoke", { id: tablet.deviceId });
  await phone.sync("sync.revoke", { id: desktop.deviceId });
  await phone.sync("sync.rename", { id: laptop.deviceId, name: "study" });
  for (let repeat = 0; repeat < 2; repeat++) await runner.sync("sync.enter", { welcome });
  await Promise.all([note(laptop, "a"), note(phone, "b")]);
  for (const device of devices) device.goOnline();
  await settle([...devices, runner]);

  for (const device of [laptop, phone, runner]) {
    expect(names(device).sort()).toEqual(["phone", "runner", "study"]);
    expect(await notesOn(device)).toEqual(["a", "b"]);
    for (const out of [tablet, desktop]) {
      expect(groupOf(out).keyOf(keyOf(device).id)).toBeUndefined();
    }
  }
});

test("a device that was added by one already revoked is no member", async () => {
  const { devices, relay, settle } = await startSpace(some(3));
  const [laptop, phone, tablet] = devices;
  laptop.goOffline();
  await laptop.sync("sync.revoke", { id: phone.deviceId });
  const guest = await stranger(relay);
  await invite(phone, guest);
  await settle([phone, tablet, guest]);
  expect(names(tablet)).toContain("guest");
  laptop.goOnline();
  await settle([laptop, tablet, guest]);
  expect(names(tablet)).toEqual(["tablet", "laptop"]);
  expect(guest.view().state).toBe("removed");
  expect(groupOf(guest).keyOf(keyOf(tablet).id)).toBeUndefined();
});

test("what a removed founder signs afterwards removes nobody, and lets nobody in", async () => {
  const { devices, settle } = await startSpace(some(3));
  const [laptop, phone, tablet] = devices.map(groupOf);
  const sign = (claim, { signer } = laptop.standing.seat) =>
    state(laptop.standing.id, signer, claim);
  const [deviceKey, about] = [randomBytes(32), { name: "x", kind: "browser" } as const];
  const [first, second] = [await apply(deviceKey, about), await apply(deviceKey, about)];
  const id = await deviceIdOf(first.key);
  const admit = (member) => ({ type: "admit", member: { id, rights: RIGHTS, ...member } });
  // While a member, it adds a seat of its own and removes it, with leave to admit a second.
  await phone.adopt(laptop.self.signingKey, [
    await sign(admit(first)),
    await sign({ type: "revoke", who: first.signingKey, keeps: [second.signingKey] }),
  ]);
  await phone.revoke(laptop.self.id);
  await settle();

  const said = [
    await sign({ type: "revoke", who: phone.self.signingKey, keeps: [] }),
    await sign({ type: "revoke", who: tablet.self.signingKey, keeps: [] }),
    await sign(admit({ ...phone.self, rights: ["view"] })),
  ];
  const { roster } = tablet;
  await tablet.adopt(laptop.self.signingKey, said);
  const admission = await sign(admit(second), await seatOf(deviceKey, first.seat));
  await tablet.adopt(second.signingKey, [admission, ...said]);
  // Nor does a member that has yet to hear of the removal pass on a change of key or rights.
  await tablet.adopt(phone.self.signingKey, [
    said[2],
    await sign(admit({ ...tablet.self, id, key: first.key })),
  ]);
  expect(tablet.roster).toBe(roster);
  expect(names(devices[2])).toEqual(["tablet", "phone"]);
});

test("a device that is removed in the midst of a long sending gets nothing written after that", async () => {
  const { devices, relay, settle } = await startSpace(some(3));
  const [laptop, phone, tablet] = devices;
  for (const key of ["a", "b", "c"]) await note(laptop, key, noise(1100 * 1024));
  const before = relay.seen.length;
  const sending = laptop.sync("sync.now");
  await until(() => relay.seen.length > before);
  await laptop.sync("sync.revoke", { id: phone.deviceId });
  await note(laptop, "secret");
  await sending;
  await settle();
  expect(await notesOn(tablet)).toEqual(["a", "b", "c", "secret"]);
  expect(phone.view().state).toBe("removed");
  expect(await notesOn(phone)).not.toContain("secret");
});

test("a device that leaves sends its last changes first, and keeps no trace of the space", async () => {
  const { devices, settle } = await startSpace(some(2));
  const [laptop, phone] = devices;
  phone.goOffline();
  await note(laptop, "last");
  expect(await laptop.sync("sync.leave")).toEqual({ told: true });
  phone.goOnline();
  await settle();
  expect([names(phone), await notesOn(phone)]).toEqual([["phone"], ["last"]]);
  expect([laptop.view(), await laptop.files.list("/.floe/sync")]).toEqual([undefined, []]);
  phone.goOffline();
  expect(await phone.sync("sync.leave")).toEqual({ told: false });
});

test("a copy of the stored membership is of no use to another device", async () => {
  const { devices, relay } = await startSpace(some(1));
  const path = "/.floe/sync/space.json";
  const stored = await devices[0].files.read(path);
  const other = await stranger(relay);
  await other.files.write(path, stored);
  await other.restart();
  expect(other.view()).toMatchObject({ state: "removed", problems: [{ code: "other_device" }] });
  await invite(devices[0], other);
  expect(names(other)).toEqual(["guest", "laptop"]);
});
