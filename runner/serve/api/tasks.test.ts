import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { gate } from "../../../e2e/model/server.ts";
import { running, saying, startApiRig, until } from "./testing/rig.ts";

const textOf = (parts) => parts.map(({ text }) => text).join("");
const recordsOf = (events) =>
  events
    .filter(({ event, payload }) => !event && !payload.type?.startsWith("partial_"))
    .map(({ id: _id, event: _event, ...record }) => record);

test("a task streams, asks, is steered and is followed up", async () => {
  const script = [
    { text: "Writing the file now.", calls: [running("echo hi > hi.txt")] },
    "Done.",
    "Next.",
  ];
  const { ask, succeed, follow, newSession, model } = await startApiRig({ script, title: "Hi" });
  const { path, workspace, tracePath } = await newSession({ approvalMode: "always-ask" });
  const stream = await follow(`${path}/stream`);
  expect((await ask(`POST ${path}/steer`, { text: "Now" })).refusal).toBe("409 not_running");
  expect((await ask(`POST ${path}/tasks`, { ...saying("Go"), thinkingLevel: "vast" })).status).toBe(
    400,
  );
  expect((await ask(`POST ${path}/tasks`, { ...saying("Go"), thinkingLevel: "high" })).status).toBe(
    202,
  );
  const { toolCall } = await stream.next("approval_request");
  expect(stream.events[0]).toMatchObject({ type: "task_state", state: "idle" });
  expect(textOf(stream.payloads("partial_text"))).toBe(script[0].text);

  const late = await follow(`${path}/stream`);
  expect((await late.next("approval_request")).toolCall).toEqual(toolCall);
  expect((await ask(`POST ${path}/tasks`, saying("Too"))).refusal).toBe("409 task_in_progress");
  for (const more of [{ ...saying("Then"), thinkingLevel: "low" }, saying("Last")]) {
    expect((await succeed(`POST ${path}/tasks`, { ...more, queueIfBusy: true })).queued).toBe(true);
  }
  model.enqueue("Last.");
  expect((await ask(`POST ${path}/steer`, { text: "Briefly" })).status).toBe(202);
  const { session } = await succeed(`GET ${path}/`);
  expect(session).toMatchObject({ pendingApprovalCount: 1, pendingFollowUpCount: 2 });
  const decide = (id: string) => ask(`POST ${path}/approvals/${id}`, { decision: "allow" });
  expect((await decide("other")).refusal).toBe("404 approval_not_found");
  expect((await decide(toolCall.payload.tool_call_id)).status).toBe(204);

  await until(() => stream.payloads("task_end").length === 3 && stream.states().at(-1) === "idle");
  expect((await stream.next("session_title")).title).toBe("Hi");
  expect(readFileSync(`${workspace}/hi.txt`, "utf8")).toBe("hi\n");
  expect(model.requests[1].messages.at(-1).text).toMatch(/user_steering.*Briefly/s);
  const levels = model.requests.map(({ body }) => body.reasoning_effort);
  expect(levels).toEqual(["high", "high", "low", undefined]);
  const history = await succeed(`GET ${path}/messages`);
  expect(history).toEqual({
    messages: readFileSync(tracePath, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  });
  expect(recordsOf(stream.events)).toEqual(history.messages.slice(2));
  const numbers = stream.events.map(({ id }) => Number(id.split("-")[1]));
  expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b));
});

test("a reader that comes back misses and repeats nothing, even after a restart", async () => {
  const held = gate();
  const text = "0123456789".repeat(4);
  const rig = await startApiRig({ script: [{ text, chunkSize: 10, after: 2, gate: held }] });
  const { path, idle } = await rig.newSession();
  const first = await rig.follow(`${path}/stream`);
  await rig.succeed(`POST ${path}/tasks`, saying("Count"));
  await until(() => textOf(first.payloads("partial_text")).length === 20);
  const { live } = await rig.succeed(`GET ${path}/messages`);
  expect(live.cursor).toBe(first.events.at(-1).id);
  expect(live.fragments).toMatchObject([
    { payload: { event_type: "start", text: text.slice(0, 20) } },
  ]);
  first.response.destroy();
  held.release();
  await idle();

  const second = await rig.follow(`${path}/stream`, live.cursor);
  await until(() => second.told("session_title").length && second.states().length === 2);
  expect(textOf(second.payloads("partial_text"))).toBe(text.slice(20));
  await until(() => (rig.clock.advance(20_000), second.heartbeats()));

  await rig.restart();
  await until(() => second.response.complete);
  const third = await rig.follow(`${path}/stream`, live.cursor);
  await third.next("task_state");
  expect(recordsOf(third.events)).toEqual(recordsOf(second.events));
  expect(textOf(third.payloads("text"))).toBe(text);
  for (const id of ["nonsense", "ab-999999999999999"]) {
    const lost = await rig.follow(`${path}/stream`, id);
    await lost.next("task_state");
    expect(lost.events.map(({ type }) => type)).toEqual(["resync_required", "task_state"]);
  }
  await rig.succeed(`DELETE ${path}`);
  await until(() => third.response.complete);
});

test("a subagent's messages and questions reach its parent's stream", async () => {
  const delegate = { name: "run_subagent", args: { description: "d", prompt: "Help" } };
  const script = [{ calls: [delegate] }, { calls: [running("true")] }, "Helped.", "Done."];
  const { succeed, follow, newSession } = await startApiRig({ script });
  const { path, idle } = await newSession({ approvalMode: "always-ask" });
  const stream = await follow(`${path}/stream`);
  await succeed(`POST ${path}/tasks`, saying("Go"));
  for (const nth of [1, 2]) {
    const { toolCall } = await stream.next("approval_request", nth);
    await succeed(`POST ${path}/approvals/${toolCall.payload.tool_call_id}`, { decision: "allow" });
  }
  await idle();
  const origin = [(await stream.next("session_created")).sessionId];
  expect(stream.told("approval_request").map((one) => one.origin)).toEqual([undefined, origin]);
  const { messages } = await succeed(`GET ${path}/messages`);
  expect(messages.find(({ payload }) => payload.text === "Helped.").origin).toEqual(origin);
});

test("goals, compaction, forks and aborts", async () => {
  const finish = ({ messages }) => ({
    calls: [running(`echo 'status: complete' > ${/goal_file: (.*)/.exec(messages[0].text)[1]}`)],
  });
  const script = [finish, "Reached.", "[summary]All well.[/summary]", { text: "a", stall: true }];
  const { ask, succeed, follow, newSession, model } = await startApiRig({ script });
  const { path, idle } = await newSession();
  const stream = await follow(`${path}/stream`);
  expect((await ask(`POST ${path}/compact`)).refusal).toBe("409 nothing_to_compact");
  expect((await ask(`POST ${path}/fork`)).refusal).toBe("409 nothing_to_fork");
  await succeed(`POST ${path}/tasks`, { ...saying("Reach it"), goal: { budget: 500_000 } });
  expect(await stream.next("goal_started")).toMatchObject({
    objective: "Reach it",
    budget: 500_000,
  });
  expect(await stream.next("goal_finished")).toMatchObject({ outcome: "complete", rounds: 1 });
  expect((await succeed(`GET ${path}/goal`)).goal.status).toBe("complete");
  await idle();

  const fork = await ask(`POST ${path}/fork`);
  expect(fork.status).toBe(201);
  const copied = await ask(`GET /api/sessions/${fork.json.session.sessionId}/messages`);
  expect(copied.text).toContain("Reached.");
  expect((await ask(`POST ${path}/compact`)).status).toBe(202);
  await idle();
  expect((await succeed(`GET ${path}`)).session.tracePath).toMatch(/_002\.jsonl$/);
  expect(stream.states()).toContain("compacting");

  expect((await ask(`POST ${path}/abort`)).status).toBe(204);
  await succeed(`POST ${path}/tasks`, saying("Again"));
  await until(() => model.requests.length === 4);
  expect((await ask(`POST ${path}/abort`)).status).toBe(202);
  expect((await succeed(`GET ${path}`)).session).toMatchObject({
    status: "idle",
    lastOutcome: "aborted",
  });
});
