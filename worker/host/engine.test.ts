import { expect, test } from "vitest";
import { gate } from "../../e2e/model/server.ts";
import { systemClock } from "../clock.ts";
import { unwrap } from "../protocol/failure.ts";
import { Transcript } from "../protocol/transcript.ts";
import { MemoryStore } from "./testing/memory-store.ts";
import { read, run, startRig, until, write } from "./testing/rig.ts";

function watch(rig, from = 0) {
  const transcript = new Transcript();
  const items = new Map();
  rig.engine.subscribe({ name: "session", sessionId: rig.id(), from }, (event) => {
    const changed =
      event.type === "records"
        ? transcript.applyRecords(event)
        : transcript.applyFragments(event.fragments);
    changed.forEach((item) => items.set(item.id, item));
  });
  return () => [...items.values()];
}

test("subscribers who join before and during a reply see the same, and then what is stored", async () => {
  const held = gate();
  const rig = await startRig({
    script: [
      {
        thinking: "Hm.",
        text: "abcdefgh",
        calls: [run("hold")],
        chunkSize: 4,
        gate: held,
        after: 2,
      },
      "Done.",
    ],
  });
  await rig.start();
  const early = watch(rig);
  await until(() => early().at(-1)?.text === "abcd");
  const late = watch(rig);
  await until(() => late().at(-1)?.text === "abcd");
  expect(late().at(-1)).toEqual({ ...early().at(-1), state: "streaming" });

  held.release();
  await until(() => early().at(-1).output === "ran hold");
  const later = watch(rig);
  await until(() => later().at(-1)?.output === "ran hold");
  rig.shell.release("hold");
  await rig.idle();
  expect([early(), late(), later()]).toEqual([rig.items(), rig.items(), rig.items()]);
});

test("a subscriber that leaves while it catches up hears nothing more", async () => {
  const rig = await startRig({ script: ["One.", "Two."] });
  await rig.ask();
  const heard = [];
  const leave = rig.engine.subscribe({ name: "session", sessionId: rig.id(), from: 0 }, (event) => {
    heard.push(event);
    leave();
  });
  await rig.ask();
  expect(heard).toHaveLength(1);
});

test("a quick read shares a write with its result, and a slow one is shown as running", async () => {
  const sleep = (ms, signal) => systemClock.sleep(ms === 25 && !isSlow ? Infinity : ms, signal);
  let isSlow = false;
  const rig = await startRig({
    script: [{ calls: [read("a.txt")] }, "Gone.", { calls: [read("slow.txt")] }, "Gone."],
    ports: { clock: { now: Date.now, sleep } },
  });
  const writes = [];
  rig.store.refuses = (records) => !writes.push(records.map(({ payload }) => payload.type));
  await rig.ask();
  expect(writes.find((types) => types.includes("tool_call"))).toContain("tool_call_output");

  isSlow = true;
  let answer;
  const disk = new Promise((resolve) => (answer = resolve));
  const { stat } = rig.files;
  rig.files.stat = (path) => (path.endsWith("slow.txt") ? disk.then(() => stat(path)) : stat(path));
  await rig.command("session.send", { text: "Again" });
  await until(() => rig.items().at(-1).state === "running");
  answer();
  await rig.idle();
  expect(rig.payloads("tool_call_output")).toHaveLength(2);
});

test("pages of a long trace, each folded alone, add up to the whole transcript", async () => {
  const turns = Array.from({ length: 70 }, (_, n) => ({ calls: [run(`a${n}`), run(`b${n}`)] }));
  const rig = await startRig({ script: [...turns, "Done."] });
  await rig.ask();
  const pages = [];
  for (let before; before !== 0; before = pages[0].start) {
    pages.unshift(unwrap(await rig.engine.query("session.page", { sessionId: rig.id(), before })));
  }
  expect(pages.length).toBeGreaterThan(2);
  expect(pages.flatMap((page) => new Transcript().applyRecords(page))).toEqual(rig.items());
});

test("a command sent again takes effect once, also on a new engine", async () => {
  const rig = await startRig({ script: ["One."] });
  const start = (engine) => engine.submit("session.start", { text: "Go" }, "same-id");
  await Promise.all([start(rig.engine), start(rig.engine)]);
  await until(() => rig.summary().titled);

  const next = await startRig({ store: MemoryStore.holding(rig.records()) });
  expect(unwrap(await start(next.engine)).id).toBe(rig.id());
  await next.engine.submit("session.send", { sessionId: rig.id(), text: "Go" }, "same-id");
  expect([rig.store.summaries.size, next.records()]).toEqual([1, rig.records()]);
});

test("bad commands are refused with their cause, and change nothing", async () => {
  const rig = await startRig({ script: [{ calls: [run("hold")] }] });
  await rig.start();
  await until(() => rig.shell.ran.length);
  const before = rig.records();
  const sessionId = rig.id();
  const refusal = async (name, input) => (await rig.engine.submit(name, input)).error;

  expect(await refusal("session.send", { sessionId, text: "More" })).toMatchObject({
    code: "busy",
  });
  expect(await refusal("session.start", { text: " \n" })).toEqual({
    code: "bad_input",
    message: "The message is empty.",
  });
  expect((await refusal("session.start", { text: "x".repeat(1_000_001) })).message).toMatch(
    /at most/,
  );
  expect((await refusal("session.update", { sessionId, pinned: 1 })).message).toMatch(/^pinned: /);
  expect((await refusal("session.stop", { sessionId: "gone" })).code).toBe("no_session");
  expect((await refusal("constructor", {})).code).toBe("unknown_operation");
  const model = { provider: "custom", model_id: "none" };
  expect((await refusal("session.start", { text: "Go", model })).code).toBe("model_missing");
  expect([rig.store.summaries.size, rig.records()]).toEqual([1, before]);
  await rig.command("session.stop");
});

test("a title is written on the side, and its tokens count towards the cost", async () => {
  const rig = await startRig({
    script: [{ text: "Hello.", usage: { input: 1000, cached: 400, output: 50 } }, "More."],
    title: { text: '**Title:** "Saying hello."', usage: { input: 100, output: 10 } },
  });
  await rig.ask("Hi   there");
  await until(() => rig.summary().titled);
  expect(rig.summary()).toMatchObject({
    settings: { title: "Saying hello" },
    contextTokens: 1050,
    spending: { tokens: { cache_read: 400, cache_write: 700, output: 60, total: 1160 } },
  });
  expect(rig.summary().spending.cost).toBeCloseTo((400 + 700 * 10 + 60 * 100) / 1e6, 9);
  await rig.ask("Again");
  expect(rig.model.requests[1].messages.map(({ text }) => text)).toEqual([
    "Hi   there",
    "Hello.",
    "Again",
  ]);
  expect(rig.model.titleRequests).toHaveLength(1);
});

test("a name given while the title is being written is kept", async () => {
  const held = gate();
  const rig = await startRig({ script: ["Hello."], title: { text: "Too late", gate: held } });
  await rig.ask("Hi   there");
  expect(rig.summary().settings.title).toBe("Hi there");
  await held.reached;
  await rig.command("session.update", { title: "Mine", pinned: undefined });
  held.release();
  await until(() => rig.payloads("side_usage").length);
  expect(rig.summary().settings).toMatchObject({ title: "Mine", pinned: false });
});

test("search finds titles and messages, whatever the case or punctuation", async () => {
  const rig = await startRig({ script: ["It costs $5 (roughly)."] });
  await rig.ask("Price of tea");
  await rig.command("session.update", { title: "Groceries" });
  const search = async (text) => unwrap(await rig.engine.query("session.search", { text }));
  expect(await search("grocer")).toEqual([{ sessionId: rig.id() }]);
  expect(await search("$5 (ROUGH")).toEqual([
    { sessionId: rig.id(), excerpt: "It costs $5 (roughly)." },
  ]);
  expect(await search(".*")).toEqual([]);
});

test("deleting a running session stops it and removes its trace and its files", async () => {
  const rig = await startRig({
    script: [{ calls: [write("a", "1"), write("/tmp/b", "2"), run("hold")] }],
  });
  await rig.start();
  await until(() => rig.shell.ran.length);
  await rig.command("session.delete");
  expect([rig.store.traces.size, unwrap(await rig.engine.query("session.list", {}))]).toEqual([
    0,
    [],
  ]);
  for (const folder of ["workspaces", "scratchpad"]) {
    expect(await rig.files.list(`/default_project/agents/default_agent/${folder}`)).toEqual([]);
  }
});

test("a failed write stops the task before its tool, is shown, and loses nothing", async () => {
  const rig = await startRig({ script: [{ text: "Precious.", calls: [run("a")] }, "Done."] });
  const faults = [];
  rig.engine.subscribe(
    { name: "app" },
    (event) => event.type === "storage" && faults.push(event.fault),
  );
  rig.store.refuses = (records) => JSON.stringify(records).includes("Precious");
  await rig.start();
  const shown = watch(rig);
  await until(() => shown().at(-1)?.kind === "task_end");

  const sessionId = rig.id();
  expect(rig.shell.ran).toEqual([]);
  expect(shown().at(-1)).toMatchObject({ outcome: "failed", error: { code: "storage_full" } });
  expect(faults).toMatchObject([{ code: "storage_full", sessionIds: [sessionId] }]);
  expect(unwrap(await rig.engine.query("session.export", { sessionId }))).toMatch(
    /"Go"[^]*Precious/,
  );
  await expect(rig.command("session.send", { text: "More" })).rejects.toThrow("full");

  rig.store.refuses = () => false;
  await rig.command("storage.retry");
  expect([faults.length, faults[1], rig.items()]).toEqual([2, undefined, shown()]);
  await rig.command("session.continue");
  await rig.idle();
  expect(rig.model.requests[1].messages.at(-1).text).toMatch(/^Not run/);
});
