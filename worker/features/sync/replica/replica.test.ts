import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { seeded } from "../../../../relay/testing/faulty-relay.ts";
import { MAILBOX_FAULTS, SimulatedRelay } from "../../../../relay/testing/simulated-relay.ts";
import { until } from "../../../host/testing/rig.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { SYNC_STATE } from "../../../state/layout.ts";
import { MAX_ITEM_BYTES } from "../collection.ts";
import { hubOf, note, notesOn, textOf, withNotes } from "../testing/notes.ts";
import { startSpace } from "../testing/space-rig.ts";
import { Rounds } from "./rounds.ts";

const KIB = 1024;
const some = (count: number) => Array.from({ length: count }, () => withNotes());
const codes = (device) => device.view().problems.map(({ code }) => code);

test("a change reaches a device that was never online with its author", async () => {
  const { devices, relay } = await startSpace(some(2));
  const [laptop, phone] = devices;
  phone.goOffline();
  await until(() => phone.view().state === "offline");
  await note(laptop, "plan", "meet at the old mill");
  expect(laptop.view().state).toBe("syncing");
  await until(() => laptop.view().state === "synced");
  laptop.goOffline();
  phone.goOnline();
  await until(async () => (await notesOn(phone)).length > 0);
  expect(await textOf(phone, "plan")).toBe("meet at the old mill");
  expect(Buffer.concat(relay.seen).toString("latin1")).not.toMatch(/old mill|laptop|notes/);
});

test("many changes make one entry, compressed, and a large one is split", async () => {
  const { devices, relay, settle } = await startSpace(some(2));
  const [laptop, phone] = devices;
  const before = relay.seen.length;
  for (let n = 0; n < 50; n++) await note(laptop, `n${n}`, "again and ".repeat(1000));
  await settle();
  expect(relay.seen.slice(before).map(({ length }) => length < 10 * KIB)).toEqual([true]);

  const photo = randomBytes(1500 * KIB);
  await note(laptop, "photo", photo);
  await settle();
  expect(relay.seen.length - before).toBe(4);
  expect(photo.equals(await phone.files.read("/notes/photo"))).toBe(true);
});

test("a restart sends nothing again, and nor does the loss of the cursors", async () => {
  const { devices, relay, settle } = await startSpace(some(2));
  const [laptop] = devices;
  await note(laptop, "a");
  await settle();
  const before = relay.seen.length;
  await laptop.restart();
  await settle();
  await laptop.files.remove(SYNC_STATE);
  await laptop.files.remove("/notes");
  await laptop.restart();
  await settle();
  expect(relay.seen.length).toBe(before);
  expect(await notesOn(laptop)).toEqual(["a"]);
});

test("an item waits, across a restart, for the one that it needs", async () => {
  const { devices, settle } = await startSpace(some(2));
  const [laptop, phone] = devices;
  await note(laptop, "b.after.a");
  await note(laptop, "c");
  await settle();
  expect(await notesOn(phone)).toEqual(["c"]);
  await phone.restart();
  await note(laptop, "a");
  await settle();
  expect(await notesOn(phone)).toEqual(["a", "b.after.a", "c"]);
});

test("any device refills a wiped relay, also with what an absent one wrote", async () => {
  const { devices, relay, settle, add } = await startSpace(some(2));
  const [laptop, phone] = devices;
  await note(phone, "from-phone");
  await settle();
  phone.goOffline();
  await relay.wipe();
  await settle();
  const tablet = await add(withNotes(), laptop);
  await settle();
  expect(await notesOn(tablet)).toEqual(["from-phone"]);
  expect(tablet.view().state).toBe("synced");
});

test("altered entries are not applied, are named, and are sent again", async () => {
  const { devices, relay, settle } = await startSpace(some(2));
  const [laptop, phone] = devices;
  phone.goOffline();
  await note(laptop, "a");
  await settle();
  laptop.goOffline();
  relay.odds = { alter: 1 };
  phone.goOnline();
  await until(() => codes(phone).includes("altered"));
  expect(phone.view().problems[0].message).toContain("altered data from laptop");
  expect(await notesOn(phone)).toEqual([]);

  relay.odds = {};
  laptop.goOnline();
  await settle();
  expect(await notesOn(phone)).toEqual(["a"]);
  expect(phone.view().state).toBe("synced");
});

test("a full mailbox says so, still carries a revocation, and has room after a deletion", async () => {
  const relay = new SimulatedRelay(1, { limits: { spaceBytes: 1024 * KIB } });
  const { devices, settle } = await startSpace(some(3), relay);
  const [laptop, phone, tablet] = devices;
  await note(laptop, "old", randomBytes(700 * KIB));
  await settle();
  await note(phone, "new", randomBytes(700 * KIB));
  await expect(phone.sync("sync.now")).rejects.toMatchObject({ code: "full" });
  expect(phone.view().state).toBe("attention");
  await phone.sync("sync.revoke", { id: tablet.deviceId });
  await until(() => tablet.view().state === "removed");

  await note(laptop, "old.gone");
  await settle();
  expect(await notesOn(laptop)).toEqual(["new", "old.gone"]);
  expect(phone.view().state).toBe("synced");
});

test("room comes back by itself once half of a log is deleted", async () => {
  const { devices, settle } = await startSpace(some(2));
  const [laptop, phone] = devices;
  await note(laptop, "film", randomBytes(1100 * KIB));
  await note(laptop, "plan");
  await settle();
  await note(phone, "film.gone");
  await settle();
  expect(laptop.view().room.used).toBeLessThan(10 * KIB);
  expect(await notesOn(phone)).toEqual(["film.gone", "plan"]);
});

test("a wish to free up room outlasts a round that met a conflict", async () => {
  const [laptop] = (await startSpace(some(1))).devices;
  const { run } = Rounds.prototype;
  let wishes = 0;
  vi.spyOn(Rounds.prototype, "run").mockImplementation(function (heads, options) {
    if (options.reclaims && ++wishes === 1) throw new FloeError("conflict", "Another wrote first.");
    return run.call(this, heads, options);
  });
  await laptop.sync("sync.now", { reclaim: true });
  expect(wishes).toBe(2);
});

test("an item over the limit is named, and holds up no other", async () => {
  const { devices, settle } = await startSpace(some(2));
  const [laptop, phone] = devices;
  await note(laptop, "film", new Uint8Array(MAX_ITEM_BYTES + 8 * KIB));
  await note(laptop, "plan");
  await expect(laptop.sync("sync.now")).rejects.toThrow("film is over 64 MiB");
  await settle([phone]);
  expect([await notesOn(phone), codes(laptop)]).toEqual([["plan"], ["too_large"]]);
});

test("a collection of a newer version waits for the update", async () => {
  const known = ["other"];
  const { devices, settle } = await startSpace([withNotes(), withNotes({}, known)]);
  const [laptop, phone] = devices;
  await note(laptop, "a");
  await settle();
  expect(codes(phone)).toEqual(["newer"]);
  known[0] = "notes";
  await phone.restart();
  await settle();
  expect([await notesOn(phone), codes(phone)]).toEqual([["a"], []]);
});

test("rights decide whose items count", async () => {
  const rights = [undefined, ["view", "chat"], ["view"]];
  const { devices, settle } = await startSpace(rights.map((rights) => withNotes({ rights })));
  const [laptop, phone, tablet] = devices;
  await Promise.all([note(phone, "said"), note(phone, "shell.x", "evil"), note(tablet, "seen")]);
  await settle();
  expect(await notesOn(laptop)).toEqual(["said"]);
  await note(laptop, "shell.x", "good");
  await settle();
  expect(await textOf(tablet, "shell.x")).toBe("good");
});

test("what a part signs can be checked by all, and forged by none", async () => {
  const { devices } = await startSpace(some(2));
  const [laptop, phone] = devices.map((device) => hubOf(device).space);
  const bytes = Uint8Array.of(1, 2, 3);
  const signature = await laptop.sign(bytes);
  expect(await phone.verify(laptop.self.id, bytes, signature)).toBe(true);
  expect(await phone.verify(phone.self.id, bytes, signature)).toBe(false);
  expect(await phone.verify("nobody", bytes, signature)).toBeUndefined();
});

test("a relay of another version is named, and sync goes on once it matches", async () => {
  const { devices, relay, settle } = await startSpace(some(2));
  const [laptop, phone] = devices;
  const dial = relay.dial.bind(relay);
  relay.dial = (name) => (url, events) => {
    const socket = dial(name)(url, events);
    // A login's first byte after the envelope's header is its version.
    return { ...socket, send: (login) => socket.send(login.with(5, 99)) };
  };
  relay.cutAll();
  await until(() => codes(laptop).includes("version"));
  expect(laptop.view().state).toBe("attention");
  await note(laptop, "a");
  relay.dial = dial;
  await until(() => codes(laptop).length + codes(phone).length === 0);
  await settle();
  expect(await notesOn(phone)).toEqual(["a"]);
});

test("devices move to a relay that asks for a pass, and fill it", async () => {
  const { devices, relay, settle, add } = await startSpace(some(1));
  const [laptop] = devices;
  await note(laptop, "a");
  await settle();
  const other = new SimulatedRelay(1, { pass: "sesame" });
  onTestFinished(() => other.close());
  const dial = relay.dial.bind(relay);
  relay.dial = (name) => (url, events) =>
    (url.includes("other") ? other.dial(name) : dial(name))(url, events);
  const move = (pass?: string) => laptop.sync("sync.changeRelay", { relay: "ws://other", pass });
  await expect(move()).rejects.toMatchObject({ code: "refused" });
  expect(laptop.view().relayAddress).toBe(relay.url);
  await move("sesame");
  await laptop.restart();
  const phone = await add(withNotes());
  await settle();
  expect([phone.view().relay, await notesOn(phone)]).toEqual(["other", ["a"]]);
});

test("all converge through every fault of a relay", async () => {
  const seed = 2;
  const { devices, relay, settle } = await startSpace(some(3), new SimulatedRelay(seed));
  const random = seeded(seed);
  relay.odds = { ...Object.fromEntries(MAILBOX_FAULTS.map((one) => [one, 0.1])), wipe: 0.01 };
  const written = [];
  for (let step = 10; step < 50; step++) {
    const device = devices[Math.floor(random() * 3)];
    written.push(`n${step}`);
    await note(device, `n${step}`, randomBytes(random() < 0.05 ? 600 * KIB : 10));
    if (random() < 0.1) await device.restart();
    await device.engine.submit("sync.now", {});
  }
  relay.heal();
  await settle();
  for (const device of devices) {
    expect(await notesOn(device)).toEqual(written);
    await until(() => device.view().state === "synced");
  }
});
