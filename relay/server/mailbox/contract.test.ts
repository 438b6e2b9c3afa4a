import { randomBytes } from "node:crypto";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { ENTRY_OVERHEAD_BYTES, MAX_ENTRY_BYTES } from "../../link/mailbox-wire.ts";
import { onEachDeployment, openMailbox } from "../../testing/deployments.ts";
import { DAY_MS } from "../limits.ts";
import { nameOf } from "../token.ts";

const [LOG, OTHER] = ["log-of-the-laptop", "log-of-the-laptop-2"];
const entries = (...texts: string[]) => texts.map((text) => new TextEncoder().encode(text));
const base64 = (list: Uint8Array[]) => list.map((one) => Buffer.from(one).toString("base64"));
const outcome = (call: Promise<unknown>) => call.then(() => "done").catch((error) => error.code);
const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 60_000, interval: 5 });

onEachDeployment((deploy) => {
  /** Two devices of one space, each at its own relay. */
  async function setUp(options = {}) {
    const relays = await deploy(options);
    const laptop = openMailbox(relays[0]);
    return { relays, laptop, phone: openMailbox(relays[1], { token: laptop.token }) };
  }

  test("one device reads what another left, and is told of each change", async () => {
    const { laptop, phone } = await setUp();
    expect(await phone.heads()).toEqual({ logs: [], used: 0, quota: 256 * 1024 * 1024 });
    expect(phone.heard.changes).toBe(1);
    await laptop.append(LOG, 0, entries("one", "", "three"));
    await until(() => phone.heard.changes === 2);
    const used = 8 + 3 * ENTRY_OVERHEAD_BYTES;
    expect(await phone.heads()).toMatchObject({
      logs: [{ id: LOG, length: 3, bytes: used }],
      used,
    });
    expect(await phone.read(LOG, 1)).toEqual(entries("", "three"));
    expect([await phone.read(LOG, 3), await phone.read(OTHER, 0)]).toEqual([[], []]);
    await laptop.drop(LOG);
    await until(() => phone.heard.changes === 3);
  });

  test("any run of appends, repeats, gaps and drops ends as it would in a plain list", async () => {
    const { laptop, phone } = await setUp();
    const step = fc.record({
      log: fc.constantFrom(LOG, OTHER),
      back: fc.integer({ min: -1, max: 4 }),
      texts: fc.array(fc.constantFrom("a", "a", "a", "b"), { minLength: 1, maxLength: 5 }),
      drops: fc.nat(14).map((number) => number === 7),
    });
    const model = { [LOG]: [], [OTHER]: [] };
    const outcomes = new Set();
    for (const [turn, { log, back, texts, drops }] of fc.sample(step, { seed: 9 }).entries()) {
      const [writer, reader] = turn % 2 ? [laptop, phone] : [phone, laptop];
      if (drops) await writer.drop(log).then(() => (model[log] = []));
      const at = Math.max(0, model[log].length - back);
      const there = model[log].slice(at, at + texts.length);
      const fits = back >= 0 && there.every((text, index) => text === texts[index]);
      if (fits) model[log].push(...texts.slice(there.length));
      const result = await outcome(writer.append(log, at, entries(...texts)));
      expect(result).toBe(fits ? "done" : "conflict");
      expect(await reader.read(log, at)).toEqual(entries(...model[log].slice(at)));
      outcomes.add(result).add(drops);
    }
    expect(outcomes.size).toBe(4);
  });

  test("of two writers at one place exactly one wins, and writers of two logs both do", async () => {
    const { laptop, phone } = await setUp();
    const winners = [];
    for (let at = 0; at < 20; at++) {
      const results = await Promise.all([
        outcome(laptop.append(LOG, at, entries("laptop"))),
        outcome(phone.append(LOG, at, entries("phone"))),
      ]);
      expect(results.toSorted()).toEqual(["conflict", "done"]);
      winners.push(results[0] === "done" ? "laptop" : "phone");
    }
    await Promise.all(
      winners.flatMap((text, at) => [
        laptop.append(LOG, 20 + at, entries(text)),
        phone.append(OTHER, at, entries(text)),
      ]),
    );
    expect(await phone.readAll(LOG)).toEqual(entries(...winners, ...winners));
    expect(await laptop.readAll(OTHER)).toEqual(entries(...winners));
  });

  test("entries of any size up to the limit cross, and outlast the relays", async () => {
    const { relays, laptop } = await setUp();
    const sizes = [MAX_ENTRY_BYTES, 0, 300_000, MAX_ENTRY_BYTES, ...Array(600).fill(40)];
    const written = sizes.map((size) => randomBytes(size));
    await laptop.append(LOG, 0, written);
    const tooLarge = [new Uint8Array(MAX_ENTRY_BYTES + 1)];
    expect(await outcome(laptop.append(LOG, written.length, tooLarge))).toBe("refused");
    for (const relay of relays) await relay.close();

    const later = openMailbox((await deploy())[0], { token: laptop.token });
    await later.append(LOG, 0, written);
    expect(base64(await later.readAll(LOG))).toEqual(base64(written));
  });

  test("a full space takes nothing new, still answers, and has room again after a drop", async () => {
    const { laptop, phone } = await setUp({ limits: { spaceBytes: 3000, logsPerSpace: 2 } });
    const large = [new Uint8Array(1000)];
    await Promise.all([laptop.append(LOG, 0, large), phone.append(OTHER, 0, large)]);
    expect(await outcome(phone.append(OTHER, 1, large))).toBe("full");
    expect(await outcome(phone.append("a-third-small-log", 0, entries("x")))).toBe("full");
    await phone.append(OTHER, 0, large);
    await phone.drop(LOG);
    await phone.append(OTHER, 1, large);
    expect(await laptop.readAll(OTHER)).toEqual([...large, ...large]);
  });

  test("a full relay refuses every space until one makes room", async () => {
    const [before] = await deploy();
    const totalBytes = (await before.store.size()) + 150_000;
    await before.close();
    const { relays, laptop } = await setUp({ limits: { totalBytes } });
    const [stranger, large] = [openMailbox(relays[0]), [new Uint8Array(100_000)]];
    await laptop.append(LOG, 0, large);
    await expect(stranger.append(LOG, 0, large)).rejects.toThrow("The relay is full.");
    await laptop.drop(LOG);
    await stranger.append(LOG, 0, large);
  });

  test("a space's id opens nothing, and starting a space takes the operator's pass", async () => {
    const [near, far] = await deploy({ pass: "sésame" });
    const owner = openMailbox(near, { pass: "sésame" });
    await owner.append(LOG, 0, entries("mine"));
    const id = nameOf(owner.token);
    for (const token of [Buffer.from(id), Buffer.from(id + id, "hex")]) {
      const stranger = openMailbox(far, { token, pass: "guess" });
      expect(await stranger.read(LOG, 0)).toEqual([]);
      await stranger.drop(LOG);
      expect(await outcome(stranger.append(LOG, 0, entries("theirs")))).toBe("refused");
    }
    await openMailbox(far, { token: owner.token }).append(LOG, 1, entries("ours"));
    expect(await owner.read(LOG, 0)).toEqual(entries("mine", "ours"));
  });

  test("a log that the store has partly lost is dropped, so that its writer starts again", async () => {
    const { relays, laptop, phone } = await setUp();
    await laptop.append(LOG, 0, entries("lost"));
    await relays[0].store.erase(nameOf(laptop.token));
    expect(await phone.read(LOG, 0)).toEqual([]);
    expect((await laptop.heads()).logs).toEqual([]);
    await laptop.append(LOG, 0, entries("again"));
    expect(await phone.read(LOG, 0)).toEqual(entries("again"));
  });

  test("a space is erased after 30 days without a visit", async () => {
    const { relays, laptop } = await setUp();
    const forgotten = openMailbox(relays[0]);
    for (const device of [laptop, forgotten]) await device.append(LOG, 0, entries("kept?"));
    for (const relay of relays) await relay.close();
    vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());

    vi.setSystemTime(Date.now() + 20 * DAY_MS);
    const midway = await deploy();
    await openMailbox(midway[0], { token: laptop.token }).heads();
    for (const relay of midway) await relay.close();
    vi.setSystemTime(Date.now() + 20 * DAY_MS);
    const [{ store, ...relay }] = await deploy();
    await until(async () => !(await store.spaces()).includes(nameOf(forgotten.token)));
    expect(await store.batch(`${nameOf(forgotten.token)}.${LOG}.0.0`)).toBeUndefined();
    expect(await store.batch(`${nameOf(laptop.token)}.${LOG}.0.0`)).toBeDefined();
    expect(await openMailbox(relay, { token: laptop.token }).read(LOG, 0)).toEqual(
      entries("kept?"),
    );
  });
});
