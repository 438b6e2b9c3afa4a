import fc from "fast-check";
import { expect, test } from "vitest";
import { MemoryStore } from "../host/testing/memory-store.ts";
import { read, run, startRig, write } from "../host/testing/rig.ts";
import { CLIENT_TYPES } from "../protocol/model.ts";

/** Answers every question until the task ends, denying the commands that say so. */
async function attend(rig) {
  const calls = new Map();
  rig.engine.subscribe({ name: "session", sessionId: rig.id(), from: 0 }, ({ records = [] }) => {
    for (const { payload } of records) {
      if (payload.type === "tool_call") calls.set(payload.tool_call_id, payload.arguments);
      if (payload.type !== "approval_request") continue;
      const decision = calls.get(payload.tool_call_id).includes("deny") ? "deny" : "allow";
      void rig.command("session.approve", { toolCallId: payload.tool_call_id, decision });
    }
  });
  await rig.idle();
}

const reply = fc.record({
  thinks: fc.boolean(),
  fault: fc.constantFrom("none", "none", "error", "cut"),
  calls: fc.array(fc.constantFrom("run", "run", "deny", "write", "read", "broken"), {
    minLength: 1,
    maxLength: 3,
  }),
});

function scriptOf(replies) {
  const steps = replies.flatMap(({ thinks, fault, calls: kinds }, turn) => {
    const callsIn = (prefix) =>
      kinds.map((kind, index) => {
        const name = `${prefix}${kind}-${turn}-${index}`;
        if (kind === "write") return write(name, "text");
        if (kind === "read") return read(name);
        return kind === "broken" ? { name: "missing_tool", args: {} } : run(name);
      });
    const whole = { thinking: thinks ? "Thinking." : undefined, text: "Next.", calls: callsIn("") };
    if (fault === "error") return [{ error: { status: 503 } }, whole];
    if (fault === "cut") return [{ ...whole, calls: callsIn("cut-"), cut: "close" }, whole];
    return [whole];
  });
  return [...steps, "Done."];
}

const payloadsOf = (records, type) =>
  records.map(({ payload }) => payload).filter((payload) => payload.type === type);

/** The commands that a trace has cleared to start; after a crash, any of them may have run. */
function allowedCommands(records) {
  const allowed = payloadsOf(records, "approval_decision")
    .filter(({ decision }) => decision === "allow")
    .map(({ tool_call_id }) => tool_call_id);
  return payloadsOf(records, "tool_call")
    .filter((call) => call.name === "exec_command" && allowed.includes(call.tool_call_id))
    .map((call) => JSON.parse(call.arguments).cmd);
}

test.each(CLIENT_TYPES)(
  "over %s, a trace cut after any record resumes with valid requests and runs nothing twice",
  async (protocol) => {
    const scenario = fc.record({
      replies: fc.array(reply, { minLength: 2, maxLength: 3 }),
      approval_mode: fc.constantFrom("allow-all", "read-only", "always-ask"),
      minutesLater: fc.constantFrom(0, 0, 60),
    });
    const property = fc.asyncProperty(
      scenario,
      async ({ replies, approval_mode, minutesLater }) => {
        const first = await startRig({ protocol, script: scriptOf(replies) });
        await first.start("Go", { approval_mode });
        await attend(first);
        const whole = [...first.records()];

        for (let length = 1; length <= whole.length; length++) {
          const kept = whole.slice(0, length);
          const store = MemoryStore.holding(kept);
          const rig = await startRig({ protocol, store, minutesLater, script: () => "Done." });
          await attend(rig);
          await rig.ask("Are you there?");
          const after = rig.records();

          expect(rig.model.rejections).toEqual([]);
          expect(rig.summary().lastOutcome).toBe("completed");
          expect(after.slice(0, length)).toEqual(kept);
          expect([...allowedCommands(kept), ...rig.shell.ran].sort()).toEqual(
            [...new Set(allowedCommands(after))].sort(),
          );
          expect(rig.shell.ran.filter((line) => /cut|deny/.test(line))).toEqual([]);
          const answered = payloadsOf(after, "tool_call_output").map((one) => one.tool_call_id);
          const sent = rig.model.requests.at(-1).messages.flatMap(({ calls }) => calls);
          expect([answered.length, new Set(answered).size]).toEqual([sent.length, sent.length]);
          await rig.model.close();
        }
      },
    );
    // Recovery is the same for all, so each protocol takes other scenarios.
    const seed = 7364 + CLIENT_TYPES.indexOf(protocol);
    await fc.assert(property, { seed, numRuns: 1, endOnFailure: true });
  },
);

/** A new engine on what the first had stored up to and including its first record of `type`. */
async function crashAfter(type, options = {}, settings = {}) {
  const first = await startRig({ script: [{ calls: [run("deploy")] }, "Done."] });
  await first.start("Go", settings);
  await attend(first);
  const length = first.records().findIndex(({ payload }) => payload.type === type) + 1;
  const store = MemoryStore.holding(first.records().slice(0, length));
  return startRig({ store, files: first.files, script: () => "Checked.", ...options });
}

test("after a crash during a tool, its outcome is unknown to both the model and the person", async () => {
  const rig = await crashAfter("approval_decision");
  await rig.idle();
  expect(rig.shell.ran).toEqual([]);
  expect(rig.model.requests[0].messages.at(-1).text).toMatch(/outcome is unknown/);
  expect(rig.items()[1]).toMatchObject({ kind: "tool", state: "interrupted" });
});

test("after a crash during a reply, the loss is noted and the model is asked again", async () => {
  const rig = await crashAfter("request_begin");
  await rig.idle();
  expect(rig.items().map((item) => item.notice ?? item.text ?? item.outcome)).toEqual([
    ...["Go", "reply_interrupted", "resumed", "Checked.", "completed"],
  ]);
});

test("a pending approval is asked again, however much later", async () => {
  const settings = { approval_mode: "always-ask" };
  const rig = await crashAfter("approval_request", { minutesLater: 10_000 }, settings);
  const { tool_call_id: toolCallId } = await rig.question(2);
  expect(rig.shell.ran).toEqual([]);
  await rig.command("session.approve", { toolCallId, decision: "allow" });
  await rig.idle();
  expect(rig.shell.ran).toEqual(["deploy"]);
});

test("a task left long ago ends as interrupted, and asks the model nothing", async () => {
  const rig = await crashAfter("request_end", { minutesLater: 11 });
  await rig.idle();
  expect([rig.summary().lastOutcome, rig.model.requests, rig.shell.ran]).toEqual([
    "interrupted",
    [],
    [],
  ]);
});

test("a task that keeps dying at one step is not taken up for ever", async () => {
  let rig = await crashAfter("request_begin");
  const outcomes = [];
  for (let crash = 0; crash < 4; crash++) {
    await rig.idle();
    outcomes.push(rig.summary().lastOutcome);
    const length =
      rig.records().findLastIndex(({ payload }) => payload.type === "request_begin") + 1;
    const store = MemoryStore.holding(rig.records().slice(0, length));
    rig = await startRig({ store, script: () => "Checked." });
  }
  await rig.idle();
  expect(outcomes).toEqual(["completed", "completed", "completed", "interrupted"]);
});
