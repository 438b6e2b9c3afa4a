import { expect, test } from "vitest";
import { run, startRig } from "../../host/testing/rig.ts";
import { startSpentRig } from "../../host/testing/spent-rig.ts";

const ending = (rig) => rig.payloads("task_end").map(({ cap, outcome }) => cap ?? outcome);

test.each([
  { name: "one call", lines: ["a"], requests: 6 },
  { name: "two calls in turn", lines: ["a", "b"], requests: 12 },
])(
  "$name over and over is warned about once, then stopped, and can be continued",
  async ({ lines, requests }) => {
    let turn = 0;
    const call = () => ({
      name: "exec_command",
      args: { description: `Try ${turn}`, cmd: lines[turn++ % lines.length] },
    });
    const rig = await startRig({ script: () => (turn > requests ? "Done." : { calls: [call()] }) });
    await rig.ask();
    expect([rig.model.requests.length, rig.payloads("repetition_warning").length]).toEqual([
      requests,
      1,
    ]);
    expect(rig.model.requests[requests / 2].messages.at(-1).text).toContain("same calls");
    await rig.command("session.continue");
    await rig.idle();
    expect(ending(rig)).toEqual(["repetition", "completed"]);
  },
);

test("a refused call that keeps coming is stopped too", async () => {
  const rig = await startRig({ script: () => ({ calls: [run("a")] }) });
  await rig.ask("Go", { approval_mode: "deny-all" });
  expect(ending(rig)).toEqual(["repetition"]);
});

test("a task's cap starts afresh with each task, and a day's holds across conversations", async () => {
  let turn = 0;
  // Each request costs a dollar.
  const rig = await startRig({
    script: () => ({ calls: [run(`step ${turn++}`)], usage: { input: 100_000, output: 0 } }),
  });
  await rig.command("caps.set", { task_usd: 2, day_usd: 3 });
  await rig.ask();
  await rig.command("session.continue");
  await rig.idle();
  expect([ending(rig), turn]).toEqual([["task_cost", "day_cost"], 3]);

  const { id } = await rig.command("session.start", { text: "Another" });
  await expect.poll(() => rig.store.summaries.get(id).lastOutcome).toBe("capped");
  expect(await rig.engine.query("caps.get", {})).toMatchObject({ value: { spentToday: 3 } });
});

test.each([
  [0.555, "day_cost"],
  [0.565, "completed"],
])(
  "a cap of %d dollars counts a parent's 1k, a subagent's 50k and a summary's 5k",
  async (cap, end) => {
    const rig = await startSpentRig();
    expect(rig.summary().spending.tokens.total).toBe(56_000);
    await rig.command("caps.set", { day_usd: cap });
    rig.model.enqueue("More.");
    await rig.ask("Again");
    expect(ending(rig).at(-1)).toBe(end);
  },
);
