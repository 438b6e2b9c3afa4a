import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createDiskCheckpoints } from "../../../../runner/node/checkpoints/store.ts";
import { createDiskFiles } from "../../../../runner/node/files.ts";
import { DiskTraceStore } from "../../../../runner/node/traces/store.ts";
import { MemoryStore } from "../../../host/testing/memory-store.ts";
import { byPrompt, delegate, until, write } from "../../../host/testing/rig.ts";
import { unwrap } from "../../../protocol/failure.ts";
import { CONTENTS, INSTALMENTS } from "../../../state/instalments/format.ts";
import { MOUNTED_GROUND, mountGround } from "../../../state/mounts.ts";
import { decodeText, encodeText } from "../../../state/text.ts";
import { textsIn } from "../../../testing/checkpoints-contract.ts";
import { withoutHomes } from "../../bundles/backup/without-homes.ts";
import { browser } from "../testing/browser-device.ts";
import { type Device, type DeviceOptions, startSpace } from "../testing/space-rig.ts";
import { Conversations } from "./collection.ts";
import { LIMITS } from "./snapshot.ts";

const ALLOWED = { approval_mode: "allow-all" };

async function space(count = 2, more: DeviceOptions[] = []) {
  const options = await Promise.all(Array.from({ length: count }, (_, at) => browser(more[at])));
  const rig = await startSpace(options);
  const hostOf = (device: Device) => options[rig.devices.indexOf(device)].seen.host;
  const local = (device: Device, name, input) =>
    hostOf(device).routing.local.query(name, input).then(unwrap);
  return {
    ...{ ...rig, hostOf, local },
    /** As the device shows them when the home is away. */
    async shown(device: Device, sessionId = device.id()) {
      const { files, ground } = hostOf(device).sessions.get(sessionId).runtime;
      return textsIn(files, ground.workspace);
    },
    async move(from: Device, to: Device) {
      const id = from.id();
      await hostOf(from).sessions.homes.giveAway(id, to.deviceId, new AbortController().signal);
      await rig.settle();
      await until(() => hostOf(to).sessions.get(id).isHere);
    },
  };
}

const save = (device: Device, path: string, text: string) =>
  device.sync("file.put", {
    place: { sessionId: device.id() },
    entries: [{ path, kind: "file", bytes: encodeText(text), mode: 0o644 }],
  });

const titlesOn = async ({ engine }: Device) =>
  unwrap(await engine.query("session.list", {}))
    .map(({ settings }) => settings.title)
    .sort();

async function work(device: Device, text: string, files: Record<string, string>, settings = {}) {
  const calls = Object.entries(files).map(([path, content]) => write(path, content));
  device.model.enqueue({ calls }, "Done.");
  await device.ask(text, { ...ALLOWED, ...settings });
}

test("a conversation arrives read-only with its files and their history, and can be forked", async () => {
  const {
    devices: [a, b],
    settle,
    shown,
    local,
    hostOf,
  } = await space();
  const ignored = { ".env": "key", "node_modules/x/i.js": "" };
  await work(a, "One", { "a.txt": "1", ".gitignore": ".env", "/scratchpad/n": "note", ...ignored });
  await settle();
  await work(a, "Two", { "a.txt": "2" });
  await settle();
  await save(a, "mine.txt", "by hand");
  await settle();
  a.goOffline();

  const sessionId = a.id();
  expect(b.records()).toEqual(a.records());
  const files = { "a.txt": "2", ".gitignore": ".env", "mine.txt": "by hand" };
  expect(await shown(b)).toEqual(files);
  expect(decodeText(await local(b, "replay.attachment", { sessionId, path: "n" }))).toBe("note");
  const { turns } = await local(b, "rewind.history", { sessionId, limit: 5 });
  expect(turns.map(({ changes }) => changes.map(({ path }) => path))).toEqual([
    ["a.txt"],
    [".gitignore", "a.txt"],
  ]);

  for (const [name, input] of Object.entries({
    "session.send": { text: "x" },
    "queue.add": { text: "x", when: "after_task" },
    "shell.run": { line: "ls" },
    "terminal.open": { columns: 80, rows: 24 },
    "exchange.undo": {},
    "file.remove": { place: { sessionId }, path: "a.txt" },
  })) {
    const result = await hostOf(b).routing.local.submit(name, { sessionId, ...input });
    expect([name, result.error?.code]).toEqual([name, "homed_elsewhere"]);
  }

  const fork = await b.command("session.fork");
  expect(fork.home?.device ?? b.deviceId).toBe(b.deviceId);
  expect(fork.spending.tokens.total).toBe(0);
  expect(await shown(b, fork.id)).toMatchObject({ "a.txt": "2" });
  await b.sync("sync.leave");
  await b.restart();
  expect(await shown(b, sessionId)).toEqual(files);
});

test("another device refills a mailbox that was wiped while the home is away", async () => {
  const {
    devices: [a, b, c],
    settle,
    shown,
    relay,
  } = await space(3);
  c.goOffline();
  await work(a, "One", { "a.txt": "1" });
  await settle();
  a.goOffline();
  await relay.wipe();
  await b.restart();
  c.goOnline();
  await settle();
  expect(c.records()).toEqual(a.records());
  expect(await shown(c)).toEqual({ "a.txt": "1" });
});

test("no page from elsewhere makes a session this device's, or names another folder", async () => {
  const {
    devices: [a, b],
    settle,
    hostOf,
  } = await space();
  await work(a, "One", { "a.txt": "1" });
  await settle();
  const [meta] = a.records();
  for (const record of [
    { ...meta, type: "event_msg", payload: { type: "home_changed", device: b.deviceId, epoch: 1 } },
    { ...meta, type: "event_msg", payload: { type: "home_changed", epoch: 2 } },
    { ...meta, payload: { ...meta.payload, source: "schedule", scratchpad: "/" } },
  ]) {
    const page = { start: b.records().length, records: [record] };
    await expect(hostOf(b).sessions.homes.receive(a.id(), page)).rejects.toMatchObject({
      code: "bad_trace",
    });
  }
});

test("a move rewinds across homes, and coming back overwrites nobody's edit", async () => {
  const {
    devices: [a, b],
    settle,
    shown,
    move,
    local,
  } = await space();
  const { folder } = await a.sync("workspace.create", { name: "Shared" });
  await work(a, "One", { "a.txt": "1", "b.txt": "1" }, { workspace: folder });
  await work(a, "Two", { "a.txt": "2" });
  await settle();
  await move(a, b);
  expect(await textsIn(b.files, b.summary().workspace)).toEqual({ "a.txt": "2", "b.txt": "1" });

  await work(b, "Three", { "b.txt": "3" });
  const sessionId = a.id();
  const { turns } = await local(b, "rewind.history", { sessionId, limit: 5 });
  expect(turns.map(({ prompt }) => prompt)).toEqual(["Three", "Two", "One"]);
  const { checkpoint } = turns[1];
  const { seen } = await local(b, "rewind.preview", { sessionId, checkpoint });
  await b.command("rewind.restore", { checkpoint, seen, include: [] });
  expect(await shown(b)).toEqual({ "a.txt": "1", "b.txt": "1" });

  await work(b, "Four", { "b.txt": "4" });
  await a.files.write(`${folder}/b.txt`, encodeText("someone's"));
  await settle();
  await move(b, a);
  const files = await textsIn(a.files, folder);
  expect(files).toMatchObject({ "a.txt": "1", "b.txt": "someone's" });
  expect(
    Object.entries(files).filter(([path]) => /^b\.conflict-\w+\.txt$/.test(path)),
  ).toMatchObject([[expect.anything(), "4"]]);
  expect(a.payloads("extension_notice")).toMatchObject([{ source: "sync" }]);
});

test("labels given while the home is away show at once, and become its record", async () => {
  const {
    devices: [a, b, c],
    settle,
    hostOf,
  } = await space(3);
  await work(a, "One", { "a.txt": "1" });
  await settle();
  a.goOffline();
  unwrap(
    await hostOf(b).routing.local.submit("session.update", { sessionId: a.id(), title: "New" }),
  );
  await b.restart();
  await settle();
  expect([await titlesOn(b), await titlesOn(c)]).toEqual([["New"], ["New"]]);
  a.goOnline();
  await settle();
  expect(c.summary().settings.title).toBe("New");
  await a.command("session.update", { title: "Newer" });
  await settle();
  expect(await titlesOn(b)).toEqual(["Newer"]);
});

test.each([
  ["nothing", []],
  ["a task", ["One (kept after deletion)"]],
])("a deletion reaches a home that was away and added %s", async (added, left) => {
  const {
    devices: [a, b],
    settle,
    shown,
  } = await space();
  await work(a, "One", { "a.txt": "1" });
  await settle();
  const id = a.id();
  a.goOffline();
  await b.command("session.delete");
  if (added === "a task") await work(a, "Two", { "a.txt": "2" });
  await settle();
  a.goOnline();
  await settle();
  await b.restart();
  await settle();
  expect([await titlesOn(a), await titlesOn(b)]).toEqual([left, left]);
  expect(b.store.summaries.has(id)).toBe(false);
  if (left.length > 0) expect(await shown(b)).toEqual({ "a.txt": "2" });
});

test("a damaged wish is passed over, and conversations go on syncing", async () => {
  const {
    devices: [a, b],
    settle,
  } = await space();
  await b.files.write(`${INSTALMENTS}/wishes/torn`, encodeText('{"id":'));
  await b.restart();
  await work(a, "One", { "a.txt": "1" });
  await settle();
  expect([await titlesOn(b), b.view().problems]).toEqual([["One"], []]);
});

test("a device that may only chat deletes its own conversations for all, and no other's", async () => {
  const {
    devices: [a, b],
    settle,
    hostOf,
  } = await space(2, [{}, { rights: ["view", "chat"] }]);
  await work(a, "One", { "a.txt": "1" });
  const sessionId = a.id();
  b.model.enqueue("Done.");
  const own = await b.sync("session.start", { text: "Two" });
  await until(() => b.store.summaries.get(own.id)?.lastOutcome);
  await settle();
  expect(await titlesOn(a)).toEqual(["One", "Two"]);
  await expect(b.sync("session.delete", { sessionId })).rejects.toThrow("full access");
  await b.sync("session.delete", { sessionId: own.id });
  // As an app that skips that check would.
  unwrap(await hostOf(b).routing.local.submit("session.delete", { sessionId }));
  await settle();
  expect([await titlesOn(a), await titlesOn(b)]).toEqual([["One"], []]);
  expect([a.view().problems, b.view().problems]).toEqual([[], []]);
});

test("subagents arrive with their conversation, and go with it", async () => {
  const {
    devices: [a, b],
    settle,
    shown,
  } = await space();
  const script = byPrompt({
    One: [{ calls: [delegate("Build")] }, "Built."],
    Build: [{ calls: [write("made.txt", "1")] }, "Made."],
  });
  a.model.enqueue(script, script, script, script);
  await a.ask("One", ALLOWED);
  await settle();
  const child = [...b.store.summaries.values()].find(({ parentId }) => parentId);
  expect(b.store.traces).toEqual(a.store.traces);
  expect(await shown(b, child.id)).toEqual({ "made.txt": "1" });
  await b.sync("session.delete", { sessionId: child.parentId });
  await settle();
  expect([a.store.traces.size, b.store.traces.size]).toEqual([0, 0]);
});

test("a file over the limit stays, and a workspace over it is named while the records go on", async () => {
  const before = { ...LIMITS };
  onTestFinished(() => void Object.assign(LIMITS, before));
  Object.assign(LIMITS, { fileBytes: 8, entries: 2 });
  const {
    devices: [a, b],
    settle,
    shown,
  } = await space();
  await work(a, "One", { "a.txt": "1", "large.txt": "123456789" });
  await settle();
  await work(a, "Two", { "a.txt": "2", "b.txt": "2" });
  await settle();
  expect(a.view().problems[0].message).toContain("“One” syncs without its files");
  expect([b.records(), await shown(b)]).toEqual([a.records(), { "a.txt": "1" }]);
  await a.sync("file.remove", { place: { sessionId: a.id() }, path: "b.txt" });
  await settle();
  expect([a.view().problems, await shown(b)]).toEqual([[], { "a.txt": "2" }]);
});

test("an instalment in a home's name is refused unless that home signed it", async () => {
  const apply = vi.spyOn(Conversations.prototype, "apply");
  const {
    devices: [a, b],
    settle,
  } = await space();
  await work(a, "One", { "a.txt": "1" });
  await settle();
  const at = apply.mock.calls.findIndex(([{ key }]) => key.startsWith("chain/"));
  const [[item, home], onPhone] = [apply.mock.calls[at], apply.mock.contexts[at]];
  const text = JSON.stringify({ ...JSON.parse(item.data.text), line: "forged" });
  const send = (signature) =>
    onPhone.apply({ ...item, key: "chain/forged", data: { text, signature } }, home);
  const others = await onPhone.space.sign(encodeText(`instalment ${text}`));
  for (const signature of [undefined, "short", item.data.signature, others]) {
    expect(await send(signature)).toBe("refused");
  }
  expect(await onPhone.apply(item, home)).toBe("applied");
  expect(b.records()).toEqual(a.records());
});

test("two devices that imported one bundle both keep theirs", async () => {
  const {
    devices: [a, b],
    settle,
    shown,
  } = await space();
  a.goOffline();
  b.goOffline();
  await work(a, "One", { "a.txt": "1" });
  const text = unwrap(await a.engine.query("session.export", { sessionId: a.id() }));
  const files = [{ path: "trace.jsonl", bytes: encodeText(text) }];
  await b.sync("import.files", { files });
  expect(b.id()).toBe(a.id());
  await b.command("session.update", { title: "Imported" });
  a.goOnline();
  await settle();
  b.goOnline();
  await settle();
  for (const device of [a, b]) expect(await titlesOn(device)).toEqual(["Imported", "One"]);
  expect(await shown(b, a.id())).toEqual({ "a.txt": "1" });
});

test("a browser that restores a backup and then joins keeps its own beside the synced one", async () => {
  const {
    devices: [a],
    add,
    settle,
  } = await space(1);
  await work(a, "One", { "a.txt": "1" });
  await settle();
  const workspace = a.summary().workspace;
  const backup = {
    entries: [{ path: workspace }],
    sessions: [{ summary: a.summary(), records: a.records() }],
  };
  const [{ records }] = withoutHomes(backup, Date.now()).sessions;
  const restored = await browser({ store: MemoryStore.holding(records) });
  await restored.files.write(`${workspace}/.git/HEAD`, encodeText("never synced"));
  const b = await add(restored);
  await settle();

  const [own] = unwrap(await b.engine.query("session.list", {})).filter((one) => !one.elsewhere);
  for (const device of [a, b]) expect(await titlesOn(device)).toEqual(["One", "One"]);
  expect(await b.files.stat(`${own.workspace}/.git/HEAD`)).toBeDefined();
  await b.sync("session.delete", { sessionId: own.id });
  await settle();
  for (const device of [a, b]) expect(await titlesOn(device)).toEqual(["One"]);
});

test("a conversation moves to a disk and back", async () => {
  const root = await mkdtemp(join(tmpdir(), "floe-homes-"));
  onTestFinished(() => rm(root, { recursive: true, force: true, maxRetries: 5 }));
  const [files, store] = [createDiskFiles(root), new DiskTraceStore(root)];
  onTestFinished(() => store.close());
  const openRuntime = (ground) => ({
    id: "offline",
    ground: MOUNTED_GROUND,
    files: mountGround(files, ground),
    checkpoints: createDiskCheckpoints(root, { ...ground, workspace: root + ground.workspace }),
  });
  const {
    devices: [a, disk],
    settle,
    move,
    hostOf,
  } = await space(2, [{}, { files, store, openRuntime }]);
  await work(a, "One", { "a.txt": "1", "old/b.txt": "1" });
  await settle();
  await move(a, disk);
  const [id, { workspace }] = [a.id(), a.summary()];
  expect(await textsIn(files, workspace)).toMatchObject({ "a.txt": "1", "old/b.txt": "1" });

  await files.remove(`${workspace}/old`);
  await files.write(`${workspace}/a.txt`, encodeText("2"));
  await hostOf(disk).sessions.homes.giveAway(id, a.deviceId, new AbortController().signal);
  await settle();
  expect(await textsIn(a.files, workspace)).toEqual({ "a.txt": "2" });
  expect(a.summary().home).toEqual({ device: a.deviceId, epoch: 3 });
  expect(await store.read(id, 0, Infinity)).toEqual(a.records());
});

test("a home whose trace is put back to an older one catches up, and goes on", async () => {
  const {
    devices: [a, b],
    settle,
    shown,
  } = await space();
  await work(a, "One", { "a.txt": "1" });
  await settle();
  const [id, summary, records] = [a.id(), a.summary(), a.records()];
  await work(a, "Two", { "a.txt": "2" });
  await settle();
  a.store.summaries.set(id, summary);
  a.store.traces.set(id, records);
  await a.restart();
  await settle();
  await work(a, "Three", { "b.txt": "3" });
  await settle();
  expect(
    b.records().filter(({ copy, payload }) => !copy && payload.type === "task_begin"),
  ).toHaveLength(3);
  expect(await titlesOn(b)).toEqual(["One"]);
  expect(await shown(b)).toEqual({ "a.txt": "2", "b.txt": "3" });
});

test("a deleted conversation's bytes leave the mailbox and the devices at the next reclaim", async () => {
  const {
    devices: [a, b],
    settle,
  } = await space();
  await work(a, "One", { "a.txt": "1" });
  await save(a, "noise", randomBytes(200_000).toString("base64"));
  await settle();
  const { used } = a.view().room;
  await b.command("session.delete");
  await settle();
  await a.sync("sync.now", { reclaim: true });
  await settle();
  expect(a.view().room.used).toBeLessThan(used - 200_000);
  for (const { files } of [a, b]) expect(await files.list(CONTENTS)).toEqual([]);
});
