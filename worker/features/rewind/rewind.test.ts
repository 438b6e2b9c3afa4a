import { expect, onTestFinished, test, vi } from "vitest";
import { gate } from "../../../e2e/model/script.ts";
import { MemoryStore } from "../../host/testing/memory-store.ts";
import { delegate, read, run, write } from "../../host/testing/rig.ts";
import { startTrackedRig } from "../../host/testing/tracked-rig.ts";
import { paths } from "../../testing/checkpoints-contract.ts";

const twoTasks = [
  { calls: [write("a", "1\n"), write("b", "1\n")] },
  "Made.",
  { calls: [write("a", "2\n")] },
  { calls: [run("rm b")] },
  "Changed.",
];

async function afterTwoTasks() {
  const rig = await startTrackedRig({ script: [...twoTasks] });
  await rig.ask("Make");
  await rig.ask("Change");
  return { ...rig, turns: (await rig.query("rewind.history")).turns };
}

test("turns have checkpoints, and each task's changes include its commands'", async () => {
  const rig = await afterTwoTasks();
  expect(rig.payloads("checkpoint").map(({ checkpoint }) => checkpoint)).toEqual([
    ...[0, 1, 1],
    ...[1, 2, 3, 3],
  ]);
  expect(rig.turns).toMatchObject([
    { prompt: "Change", changes: [{ path: "a" }, { path: "b", after: undefined }] },
    { prompt: "Make", total: 2 },
  ]);
  const diff = await rig.query("rewind.diff", rig.turns[0].changes[0]);
  expect(diff.change.diff).toBe("@@ -1,1 +1,1 @@\n-1\n+2");
  expect(await rig.query("rewind.history", { limit: 1 })).toMatchObject({ hasEarlier: true });
});

test("a turn that only reads takes no checkpoint", async () => {
  const script = [[write("a", "1")], [read("a")], [read("a"), write("b", "1")], [read("b")]];
  const rig = await startTrackedRig({ script: [...script.map((calls) => ({ calls })), "Done."] });
  await rig.ask("Go");
  expect(rig.payloads("checkpoint").map(({ checkpoint }) => checkpoint)).toEqual([0, 1, 2, 2]);
});

test("a rewind keeps the person's files, tells the model, and can be undone", async () => {
  const rig = await afterTwoTasks();
  await rig.save("mine", "x");
  const rewound = await rig.command("rewind.restore", await rig.choose(rig.turns[0].checkpoint));
  expect(rewound).toMatchObject({ changed: 2, skipped: [] });
  expect(await rig.texts()).toEqual({ a: "1\n", b: "1\n", mine: "x" });

  rig.model.enqueue("Seen.");
  await rig.ask("Look");
  expect(JSON.stringify(rig.model.requests.at(-1).messages)).toMatch(/files_rewound.*a.*b.*Look/);
  const [latest] = (await rig.query("rewind.history")).turns;
  expect(latest).toMatchObject({ kind: "rewind", checkpoint: rewound.undo });
  await rig.command("rewind.restore", await rig.choose(rewound.undo));
  expect(await rig.texts()).toEqual({ a: "2\n", mine: "x" });
});

test("what a command did just before a crash can be rewound", async () => {
  const first = await afterTwoTasks();
  const lastResult = first.records().findLastIndex(({ payload }) => "output" in payload);
  const store = MemoryStore.holding(first.records().slice(0, lastResult));
  const rig = await startTrackedRig({ store, database: first.database, minutesLater: 60 });
  await rig.idle();
  expect(rig.summary().lastOutcome).toBe("interrupted");

  const [turn] = (await rig.query("rewind.history")).turns;
  expect(paths(turn.changes)).toEqual(["a", "b"]);
  await rig.command("rewind.restore", await rig.choose(turn.checkpoint));
  expect(await rig.texts()).toEqual({ a: "1\n", b: "1\n" });
});

test("no file changes during a task, or before the way back is stored", async () => {
  const rig = await afterTwoTasks();
  const choice = await rig.choose(0);
  const held = gate();
  rig.model.enqueue({ text: "Wait.", gate: held });
  await rig.command("session.send", { text: "Go" });
  await expect(rig.command("rewind.restore", choice)).rejects.toMatchObject({ code: "busy" });
  held.release();
  await rig.idle();

  rig.store.refuses = () => true;
  await expect(rig.command("rewind.restore", choice)).rejects.toThrow("full");
  expect(await rig.texts()).toEqual({ a: "2\n" });
});

test("a task goes on without checkpoints, and the reason is told once", async () => {
  const put = IDBObjectStore.prototype.put;
  const spy = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (...args) {
    if (this.name === "histories") throw new DOMException("", "QuotaExceededError");
    return put.apply(this, args);
  });
  onTestFinished(() => spy.mockRestore());
  const rig = await startTrackedRig({ script: twoTasks.slice(0, 2) });
  await rig.ask();
  expect(rig.summary().lastOutcome).toBe("completed");
  expect(rig.payloads("checkpoint_failed")).toHaveLength(1);
  expect((await rig.query("rewind.history")).problem).toContain("full");
});

test("a diff says so when it cannot show lines", async () => {
  const rig = await afterTwoTasks();
  await rig.save("a", "2\r\n");
  await rig.save("binary", "a\0b\0\0");
  await rig.save("large", "x".repeat(3e6));
  const { others } = await rig.query("rewind.preview", { checkpoint: 3 });
  const diffs = await Promise.all(others.map((change) => rig.query("rewind.diff", change)));
  expect(diffs.map(({ kind }) => kind)).toEqual(["same_text", "binary", "too_large"]);
});

test("deleting the conversation frees all that its checkpoints held", async () => {
  const rig = await afterTwoTasks();
  const { hash } = rig.turns[0].changes[0].before;
  const isKept = () => rig.database.read(["blobs"], (all) => all.objectStore("blobs").count(hash));
  expect(await isKept()).toBe(1);
  await rig.command("session.delete");
  expect(await isKept()).toBe(0);
});

test("a subagent's changes are its parent's, also once the subagent is deleted", async () => {
  const writes = [write("a", "1\n"), write("/scratchpad/note", "kept")];
  const rig = await startTrackedRig({
    script: [{ calls: [delegate("Write")] }, { calls: writes }, "Written.", "Done."],
  });
  await rig.ask("Delegate");
  await rig.command("session.delete", { sessionId: rig.summary().subagents[0].id });
  const place = { sessionId: rig.id() };
  expect((await rig.query("file.text", { place, path: "/scratchpad/note" })).text).toBe("kept");

  const { turns } = await rig.query("rewind.history");
  expect(turns).toMatchObject([{ prompt: "Delegate", changes: [{ path: "a" }] }]);
  await rig.command("rewind.restore", await rig.choose(turns[0].checkpoint));
  expect(await rig.texts()).toEqual({});
});
