import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { expect, test } from "vitest";
import { gate as createGate } from "../../../e2e/model/script.ts";
import { isRunning } from "../../../runner/node/testing/running.ts";
import { MemoryStore } from "../../host/testing/memory-store.ts";
import {
  byPrompt,
  delegate,
  read,
  type RigOptions,
  run,
  startRig,
  until,
  write,
} from "../../host/testing/rig.ts";
import { unwrap } from "../../protocol/failure.ts";
import { runtimeIdOf } from "../../protocol/runner-runtime.ts";
import { DEFAULT_AGENT, DEFAULT_PROJECT } from "../../protocol/summary.ts";
import { ensureAgent } from "../../state/agent.ts";
import { agentStateDirectory } from "../../state/layout.ts";
import { createTabLink, startMachine } from "./testing/paired.ts";

const HELD = "echo $$ >> ran; echo before; until [ -e go ]; do sleep 0.02; done; echo after";

async function setUp(options: RigOptions = {}) {
  const machine = await startMachine();
  const link = createTabLink();
  const rig = await startRig({ ...options, link });
  const runner = await rig.command("runner.pair", { link: machine.invite(), name: "phone" });
  let status = runner.status;
  rig.engine.subscribe({ name: "devices" }, ({ runners }) => (status = runners[0]?.status));
  const place = { runtime: runtimeIdOf(runner.id), workspace: machine.project };
  const path = (name: string) => `${machine.project}/${name}`;
  const text = (name: string) =>
    fs.existsSync(path(name)) ? fs.readFileSync(path(name), "utf8") : "";
  return {
    ...{ machine, rig, runner, place, path, text },
    freely: { ...place, approval_mode: "allow-all" },
    /** The process id of `HELD`, once it runs. */
    held: () => until(() => parseInt(text("ran"))),
    async cutOff() {
      machine.relay.down = true;
      machine.relay.cutAll();
      await until(() => status.state === "offline");
    },
    reload(later: RigOptions = {}) {
      link.die();
      const store = MemoryStore.holding(rig.records());
      return startRig({ ...later, store, files: rig.files, link: link.reloaded() });
    },
  };
}

const outputs = (rig) => rig.payloads("tool_call_output").map(({ output }) => output);

test("asks before writing, and an approval given in an outage is applied once", async () => {
  const { rig, machine, place, cutOff, text, path } = await setUp();
  fs.writeFileSync(path("a"), "on disk");
  rig.model.enqueue({ calls: [read("a")] }, { calls: [run("echo once >> log")] }, "Done.");
  await rig.start("Go", place);
  const { tool_call_id: toolCallId } = await rig.question();
  expect(rig.summary().settings.approval_mode).toBe("read-only");
  expect(outputs(rig)[0]).toContain("on disk");

  await cutOff();
  await rig.command("session.approve", { toolCallId, decision: "allow" });
  await until(() => rig.payloads("approval_decision").length === 2);
  expect([rig.summary().task?.state, text("log")]).toEqual(["running", ""]);
  machine.relay.down = false;
  await rig.idle();
  expect([rig.summary().lastOutcome, text("log")]).toEqual(["completed", "once\n"]);
});

test("Stop does not wait for a runner that is away, and nothing runs once it is back", async () => {
  const { rig, machine, freely, cutOff, held, path } = await setUp();
  rig.model.enqueue({ calls: [run(HELD)] }, "Fine.");
  await rig.start("Go", freely);
  const pid = await held();
  await cutOff();
  await rig.command("session.stop");
  expect([rig.summary().lastOutcome, isRunning(pid)]).toEqual(["aborted", true]);

  machine.relay.down = false;
  await until(() => !isRunning(pid));
  fs.writeFileSync(path("go"), "");
  await rig.ask("Again");
  expect(rig.summary().lastOutcome).toBe("completed");
});

test("after a subagent, Stop still ends a write that waits for the runner", async () => {
  const { rig, place, cutOff } = await setUp();
  rig.model.enqueue({ calls: [delegate("Look")] }, "Seen.", "Done.", { calls: [write("a", "1")] });
  await rig.ask("Go", place);
  await rig.command("session.send", { text: "Again" });
  const { tool_call_id: toolCallId } = await rig.question();
  await cutOff();
  await rig.command("session.approve", { toolCallId, decision: "allow" });
  await until(() => rig.payloads("approval_decision").length === 2);
  await rig.command("session.stop");
  expect(rig.summary().lastOutcome).toBe("aborted");
});

test("a subagent's end leaves the commands of its family running", async () => {
  const { rig, runner, freely, held, path } = await setUp();
  const gate = createGate();
  const script = byPrompt({
    Go: [{ calls: [delegate("Wait"), delegate("Look")] }, "Done."],
    Wait: [{ calls: [run(HELD)] }, "Waited."],
    Look: [{ text: "Seen.", gate }],
  });
  rig.model.enqueue(...Array(5).fill(script));
  await rig.start("Go", freely);
  await held();
  gate.release();
  await until(() => rig.payloads("subagent_end").length === 1);
  // A round trip, behind whatever that end has asked of the runner.
  await rig.engine.query("runner.devices", { runner: runner.id });
  fs.writeFileSync(path("go"), "");
  await rig.idle();
  expect(JSON.stringify(rig.model.requests)).toContain("before\\nafter");
});

test("a subagent of another agent has its own agent folder, and shares the scratchpad", async () => {
  const { rig, machine, freely } = await setUp();
  const folderOf = (agentId: string) =>
    agentStateDirectory({ projectId: DEFAULT_PROJECT, agentId });
  const owners = async (agentId: string) =>
    (await rig.files.list(folderOf(agentId))).flatMap(({ name }) => name.match(/^of-.*/) ?? []);
  await ensureAgent(rig.files, { projectId: DEFAULT_PROJECT, agentId: "scout" });
  await rig.files.write(`${folderOf("scout")}/of-scout`, new Uint8Array());
  rig.model.enqueue({ calls: [run("true")] }, "Ready.");
  await rig.ask("Go", freely);
  const [checkouts] = fs.readdirSync(`${machine.dataRoot}/.floe/runner/checkouts`);
  const all = `${machine.dataRoot}/.floe/runner/checkouts/${checkouts}`;
  const own = `${all}/${rig.id()}`;

  // What a job of the parent's writes while the subagent works.
  const cmd = `touch ${own}/agent/of-parent; echo found > ${own}/scratchpad/note`;
  const calls = [delegate("Look", { agent_id: "scout" })];
  rig.model.enqueue({ calls }, { calls: [run(cmd)] }, "Seen.", { calls: [run("true")] }, "Done.");
  await rig.ask("Again");
  expect([await owners(DEFAULT_AGENT), await owners("scout")]).toEqual([
    ["of-parent"],
    ["of-scout"],
  ]);
  const guest = fs.readdirSync(all).find((name) => name !== rig.id());
  expect(fs.readdirSync(`${all}/${guest}/agent`)).toContain("of-scout");
  const told = JSON.stringify(rig.model.requests.at(-3));
  for (const path of [`${all}/${guest}/agent`, `${own}/scratchpad`]) expect(told).toContain(path);

  await rig.command("session.delete");
  await until(() => fs.readdirSync(all).length === 0);
});

test("a reloaded tab attaches to the running command, and gets all of its output", async () => {
  const { rig, freely, held, reload, path, text } = await setUp();
  rig.model.enqueue({ calls: [run(HELD)] });
  await rig.start("Go", freely);
  const pid = await held();
  const reloaded = await reload();
  reloaded.model.enqueue("Done.");
  fs.writeFileSync(path("go"), "");
  await reloaded.idle();
  expect([outputs(reloaded), text("ran")]).toEqual([["before\nafter\n"], `${pid}\n`]);
});

test("a background job is listed again after a reload, and can be stopped", async () => {
  const { rig, freely, held, reload } = await setUp();
  const call = { name: "exec_command", args: { cmd: HELD, run_in_background: true } };
  rig.model.enqueue({ calls: [call] }, "Started.");
  await rig.ask("Go", freely);
  const pid = await held();
  const reloaded = await reload();
  let listed = [];
  reloaded.engine.subscribe({ name: "processes", sessionId: rig.id() }, (event) => {
    listed = event.processes;
  });
  await until(() => listed[0]?.tail === "before\n");
  expect(listed).toMatchObject([{ id: rig.summary().jobs[0].id, cmd: HELD }]);
  await reloaded.command("process.stop", { processId: listed[0].id });
  expect(isRunning(pid)).toBe(false);
});

test("a task that is too old to take up shows as interrupted, and its command is ended", async () => {
  const { rig, freely, held, reload } = await setUp();
  rig.model.enqueue({ calls: [run(HELD)] });
  await rig.start("Go", freely);
  const pid = await held();
  const reloaded = await reload({ minutesLater: 60 });
  await reloaded.idle();
  expect(reloaded.summary().lastOutcome).toBe("interrupted");
  expect(outputs(reloaded)[0]).toContain("outcome is unknown");
  await until(() => !isRunning(pid));
});

test("a rewind takes back the agent's work, and leaves the person's and git's alone", async () => {
  const { rig, machine, freely, path, text } = await setUp();
  const git = (line: string) => execFileSync("git", line.split(" "), { cwd: machine.project });
  fs.writeFileSync(path("a"), "first");
  git("init -q");
  git("add a");
  const index = fs.readFileSync(path(".git/index"));
  rig.model.enqueue({ calls: [write("a", "second"), run("echo new > b")] }, "Done.");
  await rig.ask("Go", freely);
  fs.writeFileSync(path("mine"), "by the person");

  const { checkpoint } = rig.payloads("checkpoint")[0];
  const sessionId = rig.id();
  const { seen } = unwrap(await rig.engine.query("rewind.preview", { sessionId, checkpoint }));
  await rig.command("rewind.restore", { checkpoint, seen });
  expect(["a", "b", "mine"].map(text)).toEqual(["first", "", "by the person"]);
  expect(fs.readFileSync(path(".git/index"))).toEqual(index);
});

test("deleting a conversation while its runner is away clears its checkout later", async () => {
  const { rig, machine, freely, cutOff, text } = await setUp();
  rig.model.enqueue({ calls: [run("echo kept > a")] }, "Done.");
  await rig.ask("Go", freely);
  const checkouts = `${machine.dataRoot}/.floe/runner/checkouts`;
  const checkout = `${checkouts}/${fs.readdirSync(checkouts)[0]}/${rig.id()}`;
  expect(fs.existsSync(`${checkout}/agent`)).toBe(true);
  await cutOff();
  await rig.command("session.delete");
  machine.relay.down = false;
  await until(() => !fs.existsSync(checkout));
  expect(text("a")).toBe("kept\n");
});

test("an unpaired runner's conversation fails clearly, and goes on when it is paired again", async () => {
  const { rig, machine, runner, freely } = await setUp();
  rig.model.enqueue("Hello.", { calls: [run("echo back")] }, "Done.");
  await rig.ask("Go", freely);
  expect(await rig.command("runner.unpair", { runner: runner.id })).toEqual({ revoked: true });
  expect(await machine.devices().list()).toMatchObject([{ isRevoked: true }]);
  await rig.ask("More");
  expect(rig.payloads("task_end")[1]).toMatchObject({ error: { code: "unpaired" } });

  await rig.command("runner.pair", { link: machine.invite(), name: "phone" });
  await rig.ask("Now");
  expect(outputs(rig)).toEqual(["back\n"]);
});

test("a model's requests go through the runner, and only through it", async () => {
  const { rig, machine, runner, cutOff } = await setUp({ holdsRetries: true });
  const base_url = rig.model.baseUrl("openai-chat");
  const draft = { provider: "custom", model_id: "a", base_url, runner: runner.id };
  await rig.command("model.save", draft);
  const answer = "A long answer. ".repeat(300);
  rig.model.enqueue(answer);
  const before = Buffer.concat(machine.relay.seen).length;
  await rig.ask("Go");
  expect(rig.payloads("text").at(-1)).toMatchObject({ text: answer });
  expect(Buffer.concat(machine.relay.seen).length - before).toBeGreaterThan(answer.length);
  expect(unwrap(await rig.engine.query("model.discover", draft))).toMatchObject({ ok: true });

  await cutOff();
  const tested = unwrap(await rig.engine.query("model.discover", draft));
  expect(tested).toMatchObject({
    error: { code: "network", message: expect.stringMatching(/cannot be reached/) },
  });
});

test("saved rules hold on a runner, and cover no link that leaves the workspace", async () => {
  const { rig, machine, place, path, text } = await setUp();
  fs.mkdirSync(path("app"));
  fs.writeFileSync(path("beside"), "shared");
  fs.symlinkSync(path("beside"), path("app/near"));
  fs.symlinkSync(`${machine.top}/private`, path("app/far"));
  const calls = [run("echo 1 > a"), run("echo 2 >> a"), write("b", "3"), read("near")];
  calls.push(run("echo 4 > far"), write("far", "5"));
  rig.model.enqueue(...calls.map((call) => ({ calls: [call] })), "Done.");
  await rig.start("Go", { ...place, workspace: path("app") });
  async function answer(nth: number, decision: string) {
    const question = await rig.question(nth);
    if (nth === 1) await rig.command("rules.change", { add: question.offer });
    await rig.command("session.approve", { toolCallId: question.tool_call_id, decision });
    return question;
  }

  expect((await answer(1, "allow")).offer).toEqual([
    { kind: "command", pattern: "echo *", runtime: place.runtime },
    { kind: "write", pattern: path("app/*"), runtime: place.runtime },
  ]);
  expect((await answer(2, "allow")).outside).toBe(path("beside"));
  expect((await answer(3, "deny")).offer).toMatchObject([{ pattern: `${machine.top}/*` }]);
  await rig.command("session.update", { approval_mode: "allow-all" });
  await rig.idle();
  expect([text("app/a"), text("app/b"), text("../private")]).toEqual(["1\n2\n", "3", ""]);
  expect(outputs(rig).at(-1)).toContain("outside what the runner shares");
});
