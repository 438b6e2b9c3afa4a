import { describe, expect, test } from "vitest";
import { gate } from "../../e2e/model/server.ts";
import { read, run, startRig, until, write } from "../host/testing/rig.ts";
import { CLIENT_TYPES } from "../protocol/model.ts";
import { createMemoryFiles } from "../state/memory-files.ts";

const results = (request) => request.messages.filter((m) => m.role === "tool").map((m) => m.text);

describe.each(CLIENT_TYPES)("over %s", (protocol) => {
  test("a task uses tools until the model is done, and each request extends the last", async () => {
    const rig = await startRig({
      protocol,
      script: [
        {
          thinking: "Write first.",
          text: "Writing.",
          calls: [write("a.txt", "one"), read("a.txt")],
        },
        { error: { status: 503 } },
        { thinking: "Now run.", calls: [run("wc a.txt")] },
        "Done.",
        "Again.",
      ],
    });
    await rig.ask();
    await rig.ask("More");

    expect(rig.summary().lastOutcome).toBe("completed");
    expect(results(rig.model.requests.at(-1))).toEqual([
      expect.stringContaining("a.txt"),
      expect.stringContaining("one"),
      "ran wc a.txt",
    ]);
    rig.model.requests.reduce((before, next) => {
      expect(next.messages.slice(0, before.messages.length)).toEqual(before.messages);
      expect([next.system, next.tools]).toEqual([before.system, before.tools]);
      return next;
    });
  });

  test("stopping during the first of two calls leaves exactly one result for each", async () => {
    const rig = await startRig({ protocol, script: [{ calls: [run("hold"), run("b")] }, "Fine."] });
    await rig.start("Go", { approval_mode: "always-ask" });
    const { tool_call_id: toolCallId } = await rig.question();
    await rig.command("session.approve", { toolCallId, decision: "allow" });
    await until(() => rig.shell.ran.length);
    await rig.command("session.stop");
    expect(rig.summary().lastOutcome).toBe("aborted");

    await rig.ask("And now?");
    expect(results(rig.model.requests[1])).toEqual([
      expect.stringMatching(/^ran hold\n.*stopped/),
      expect.stringMatching(/^Not run/),
    ]);
    expect(rig.shell.ran).toEqual(["hold"]);
  });

  test("a call stopped while its arguments stream is dropped, and never runs", async () => {
    const held = gate();
    const half = { calls: [write("a.txt", "x".repeat(200))], gate: held, after: 3 };
    const rig = await startRig({ protocol, script: [half, "Fine."] });
    await rig.start();
    await held.reached;
    await rig.command("session.stop");
    await rig.command("session.continue");
    await rig.idle();

    expect(rig.model.requests[1].messages.every(({ role }) => role === "user")).toBe(true);
    expect(await rig.files.list(rig.summary().workspace)).toEqual([]);
    expect(rig.summary().lastOutcome).toBe("completed");
  });

  test("reasoning is not sent to another model", async () => {
    const script = [
      { thinking: "Mine.", calls: [run("a")] },
      { thinking: "Too.", text: "Ok" },
      "B",
    ];
    const rig = await startRig({ protocol, script });
    await rig.ask();
    await rig.command("session.update", { model: { provider: "custom", model_id: "b" } });
    await rig.ask("More");

    expect(rig.model.requests[2].model).toBe("b");
    expect(rig.model.requests[2].messages.map((message) => message.thinking).join("")).toBe("");
  });
});

test("approved calls run together, and their results go back in call order", async () => {
  const rig = await startRig({ script: [{ calls: [run("hold 1"), run("hold 2")] }, "Done."] });
  await rig.start();
  await until(() => rig.shell.ran.length === 2);
  rig.shell.release("hold 2");
  await until(() => rig.payloads("tool_call_output").length === 1);
  rig.shell.release("hold 1");
  await rig.idle();
  expect(results(rig.model.requests[1])).toEqual(["ran hold 1", "ran hold 2"]);
});

test("calls on one file keep their order", async () => {
  const edit = (old_string, new_string) => ({
    name: "edit_file",
    args: { file_path: "./f", old_string, new_string },
  });
  const calls = [write("f", "a"), edit("a", "b"), edit("b", "c"), read("/workspace/f")];
  const rig = await startRig({ script: [{ calls }, "Done."] });
  await rig.ask();
  expect(results(rig.model.requests[1]).at(-1)).toMatch(/1\sc$/);
});

test("bad calls go back to the model as results that name the cause", async () => {
  const calls = [
    { name: "functions.launch", args: {} },
    { name: "read_file", args: "{file_path: a}" },
    { name: "read_file", args: "[1]" },
    { name: "write_file", args: { file_path: "a" } },
    read("missing.txt"),
  ];
  const rig = await startRig({ script: [{ calls }, "Sorry."] });
  await rig.ask();
  expect(results(rig.model.requests[1])).toEqual([
    expect.stringContaining('no tool "functions.launch"'),
    expect.stringContaining("JSON"),
    expect.stringContaining("object"),
    expect.stringContaining("content"),
    expect.stringContaining("missing.txt"),
  ]);
});

test.each(["length", "stop"])("half a write that ends with %s writes nothing", async (finish) => {
  const call = { name: "write_file", args: '{"file_path":"a.txt","content":"the first ha' };
  const rig = await startRig({ script: [{ calls: [call], finish }, "I will split it."] });
  await rig.ask();
  expect(results(rig.model.requests[1])[0]).toMatch(/cut off[^]*smaller/);
  expect(await rig.files.list(rig.summary().workspace)).toEqual([]);
});

test("a provider that sends one call id again and again still gets paired results", async () => {
  const same = (cmd) => ({ ...run(cmd), id: "call_1" });
  const rig = await startRig({ script: [{ calls: [same("a")] }, { calls: [same("b")] }, "Done."] });
  await rig.ask();
  expect(results(rig.model.requests[2])).toEqual(["ran a", "ran b"]);
});

test("half an emoji, from the person or in arguments, reaches no provider", async () => {
  const call = { name: "exec_command", args: '{"cmd":"a\\ud83d \\\\ud83d \\ud83d\\ude00"}' };
  const rig = await startRig({ protocol: "ant-messages", script: [{ calls: [call] }, "Done."] });
  await rig.ask("Half: \ud83d");
  const [user, assistant] = rig.model.requests[1].messages;
  expect([user.text, assistant.calls[0].args]).toEqual([
    "Half: \ufffd",
    { cmd: "a\ufffd \\ud83d 😀" },
  ]);
});

test("a reply of nothing but thinking is noted, and left out of later requests", async () => {
  const rig = await startRig({ protocol: "ant-messages", script: [{ thinking: "Hm." }, "Hello."] });
  await rig.ask();
  await rig.ask("Anyone?");
  expect(rig.items()).toContainEqual(expect.objectContaining({ notice: "empty_reply" }));
  expect(rig.model.requests[1].messages.every(({ role }) => role === "user")).toBe(true);
});

test("the model is told how far a stopped reply got", async () => {
  const rig = await startRig({ script: [{ text: "One, two, three", stall: true }, "four"] });
  await rig.start();
  const seen = [];
  rig.engine.subscribe({ name: "session", sessionId: rig.id(), from: 0 }, (e) => seen.push(e));
  await until(() => JSON.stringify(seen).includes("three"));
  await rig.command("session.stop");
  await rig.ask("Go on");

  expect(JSON.stringify(rig.model.requests[1].messages)).toMatch(/turn_aborted.*One, two, three/);
  expect(rig.items().map(({ text, state, outcome }) => [text ?? outcome, state])).toEqual([
    ["Go", undefined],
    ["One, two, three", "cut"],
    ["aborted", undefined],
    ["Go on", undefined],
    ["four", "complete"],
    ["completed", undefined],
  ]);
});

test("max_turns ends a task as capped, and it can be continued", async () => {
  const script = [{ calls: [run("a")] }, { calls: [run("b")] }, "Done."];
  const rig = await startRig({ script, agentConfig: "max_turns: 2" });
  await rig.ask();
  expect([rig.summary().lastOutcome, rig.shell.ran]).toEqual(["max_turns", ["a", "b"]]);
  await rig.command("session.continue");
  await rig.idle();
  expect(rig.summary().lastOutcome).toBe("completed");
});

test("the output limit shrinks to what a small window has left", async () => {
  const rig = await startRig({
    contextWindow: 8000,
    script: [{ calls: [run("x".repeat(6000))] }, "Ok"],
  });
  await rig.ask();
  const [first, second] = rig.model.requests.map((request) => request.maxTokens);
  expect(first).toBeLessThan(8000);
  expect(second).toBeLessThan(first - 2000);
  expect(rig.summary().lastOutcome).toBe("completed");
});

test("the thinking level comes from the agent's settings, and a session can change it", async () => {
  const agentConfig = "model: { thinking_level: none }";
  const rig = await startRig({ protocol: "gemini", script: ["A", "B"], agentConfig });
  await rig.ask();
  expect(rig.summary().settings.thinking_level).toBe("none");
  await rig.command("session.update", { thinking_level: "high" });
  await rig.ask();
  expect(rig.model.requests[1].reasoning).not.toEqual(rig.model.requests[0].reasoning);
});

test("a read that takes long is stored before it ends", async () => {
  const [disk, files] = [gate(), createMemoryFiles()];
  const slowly = (path) => (path.endsWith("slow.txt") ? disk.pass() : Promise.resolve());
  const rig = await startRig({
    files: { ...files, stat: (path) => slowly(path).then(() => files.stat(path)) },
    script: [{ calls: [read("slow.txt")] }, "Done."],
  });
  await rig.start();
  await until(() => rig.payloads("approval_decision").length > 0);
  expect(rig.payloads("tool_call_output")).toEqual([]);
  disk.release();
  await rig.idle();
  expect(rig.summary().lastOutcome).toBe("completed");
});

test("a request whose record cannot be stored is not sent, though it was encoded", async () => {
  const rig = await startRig({ script: [{ calls: [read("a.txt")] }] });
  rig.store.refuses = (records) => records.some((one) => one.payload.type === "tool_call_output");
  const failed = new Promise((resolve) =>
    rig.engine.subscribe(
      { name: "app" },
      ({ session }) => session?.lastOutcome && resolve(session),
    ),
  );
  await rig.start();
  expect(await failed).toMatchObject({ lastOutcome: "failed" });
  expect(rig.model.requests.filter(({ tools }) => tools.length > 0)).toHaveLength(1);
});
