import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { gate } from "../../../../e2e/model/script.ts";
import { isRunning } from "../../../../runner/node/testing/running.ts";
import { byPrompt, delegate, read, run, until, write } from "../../../host/testing/rig.ts";
import { isScheduleOf } from "../../../protocol/client/handover.ts";
import { runtimeIdOf } from "../../../protocol/runner-runtime.ts";
import { canConfine } from "../../devices/testing/paired.ts";
import { AGENT, KEY, recordsOnDisk, startHousehold } from "./testing/household.ts";

const FREELY = { approval_mode: "allow-all" };
const told = (request) => request.messages.map(({ text }) => text).join("\n");
const failure = (work: Promise<unknown>) => work.then(String, ({ code }) => code);

test("a goal finishes its step, goes on in a real shell with its queue, and is taken back", async () => {
  const home = await startHousehold();
  const { laptop, model, mark, machine } = home;
  const step = gate();
  const complete = (request) => {
    const scratchpad = /\/\S+\/scratchpad\b/.exec(request.system)[0];
    return { calls: [write(`${scratchpad}/GOAL.yaml`, "status: complete")] };
  };
  model.enqueue({ calls: [{ name: "exec_command", args: { cmd: "serve", yield_time_ms: 0 } }] });
  model.enqueue({ calls: [mark("one")], gate: step });
  model.enqueue({ calls: [{ ...run("cat one.txt > two.txt; uname"), id: "real" }] });
  model.enqueue(complete, "Reached.", "And that too.");
  await laptop.submit("session.create");
  await laptop.command("goal.start", { objective: "Count", budget: 900_000 });
  await step.reached;
  await laptop.command("queue.add", { text: "One more thing", when: "after_task" });
  await home.handOver();
  expect(laptop.summary().settings.approval_mode).toBe("allow-all");

  step.release();
  await home.heard("waits");
  await until(() => laptop.summary().elsewhere);
  await laptop.allow("real");
  await home.heard("ended", 2);
  await until(() => !laptop.summary().task && !laptop.summary().queue);
  expect(machine.news).toEqual(["arrived", "waits", "ended", "began", "ended"]);
  expect(model.requests[2].system).toContain("the user's own machine");
  expect(told(model.requests[2])).toMatch(/stopped before it finished[^]*moved to another device/);
  expect(model.requests[3].messages.at(-1).text).toMatch(/Linux|Darwin/);
  const events = (await recordsOnDisk(home.spaceRoot(), laptop.summary().id)).map(
    (one) => one.payload,
  );
  expect(events).toContainEqual(expect.objectContaining({ outcome: "complete", rounds: 1 }));

  await laptop.command("handover.takeBack");
  await until(laptop.isHome);
  expect(await laptop.texts()).toEqual({ "one.txt": "one\n", "two.txt": "one\n" });
  model.enqueue("Back.");
  await laptop.command("session.send", { text: "Where are you?" });
  await until(() => model.requests[6]);
  expect(model.requests[6].system).toContain("a browser");
  expect([laptop.summary().runtime, home.marks()]).toEqual(["offline", ["one"]]);
  await until(() => !laptop.summary().task);
});

test("a subagent and its open question move too, and survive a restart of the runner", async () => {
  const scripts = { Go: [{ calls: [delegate("Child")] }, "Waiting.", "All done."], Child: [] };
  const home = await startHousehold(byPrompt(scripts));
  const { laptop, machine } = home;
  scripts.Child.push({ calls: [{ ...home.mark("child"), id: "asked" }] }, "Child done.");
  await laptop.submit("session.start", { text: "Go", approval_mode: "read-only" });
  await until(() => laptop.children()[0]?.task?.state === "awaiting_approval");
  await home.handOver();
  await home.heard("waits");
  await until(() => scripts.Go.length === 1);
  await until(() => laptop.summary().task.turns === 2);
  await machine.stop();
  await machine.start();

  const answer = { sessionId: laptop.children()[0].id, toolCallId: "asked", decision: "allow" };
  await laptop.submit("session.approve", answer);
  await until(() => laptop.summary().lastOutcome);
  expect([laptop.summary().lastOutcome, home.marks()]).toEqual(["completed", ["child"]]);
  expect(told(home.model.requests.at(-1))).toContain("Child done.");
});

test("files that stay behind are named, kept, and do not cost an open question", async () => {
  const home = await startHousehold();
  const { laptop, model } = home;
  const long = "長".repeat(90);
  const texts = { ".gitignore": ".env", ".env": "A=1", [long]: "x", 'a "b"/-é': "y" };
  model.enqueue({ calls: [{ ...run("ls -A; ln -s .gitignore link"), id: "asked" }] }, "Listed.");
  const { workspace } = await laptop.submit("session.create", { approval_mode: "read-only" });
  for (const [path, text] of Object.entries(texts)) {
    await laptop.files.write(`${workspace}/${path}`, Buffer.from(text));
  }
  await laptop.command("session.send", { text: "List" });
  await until(() => laptop.summary().task?.state === "awaiting_approval");
  await home.handOver();
  await home.heard("waits");
  await until(() => laptop.summary().elsewhere);
  await laptop.allow("asked");
  await home.heard("ended");
  expect(told(model.requests[1])).toContain(`too long a name:\n".env"\n"${long}"`);
  expect(model.requests[1].messages.at(-1).text).toContain('.gitignore\na "b"');

  await laptop.command("handover.takeBack");
  await until(laptop.isHome);
  expect(await laptop.texts()).toMatchObject(texts);
  expect((await laptop.records()).at(-1).payload.message).toMatch(/stayed[^]*:\n"link"$/);
});

test("a move that waits can be called off, and is refused without a key or the right", async () => {
  const home = await startHousehold();
  const { laptop, model, machine } = home;
  const step = gate();
  model.enqueue({ calls: [home.mark("one")], gate: step }, "Done here.");
  await laptop.submit("session.start", { text: "Go" });
  await step.reached;

  machine.grants = ["view", "chat"];
  await laptop.submit("runner.pair", { link: machine.invite(), name: "laptop" });
  expect([await failure(home.handOver()), laptop.sync().space]).toEqual(["not_allowed", undefined]);
  machine.grants = ["view", "chat", "shell"];
  await laptop.submit("runner.pair", { link: machine.invite(), name: "laptop" });
  expect(await failure(home.handOver({ sendsKey: false }))).toBe("key_missing");
  expect(laptop.summary().handover).toBeUndefined();

  await home.handOver();
  expect(laptop.summary().handover).toMatchObject({ device: laptop.runner().id });
  await laptop.command("handover.cancel");
  step.release();
  await until(() => laptop.summary().lastOutcome === "completed");
  expect(laptop.summary()).toMatchObject({ handover: undefined, settings: FREELY });
  expect([laptop.isHome(), machine.news]).toEqual([true, []]);

  const model_id = "small.gguf";
  await laptop.submit("model.save", { provider: "on-device", model_id, client_type: "on-device" });
  const wanted = { ...home.place, agent: AGENT, model: { provider: "on-device", model_id } };
  expect(await failure(laptop.submit("handover.equip", wanted))).toBe("model_stays");
});

test("work stays within the runner's bounds, and gets keys and hooks only by choice", async () => {
  const home = await startHousehold();
  const { laptop, model, machine } = home;
  process.env.CUSTOM_API_KEY = `${KEY}-of-the-runner`;
  onTestFinished(() => void delete process.env.CUSTOM_API_KEY);
  writeFileSync(`${machine.top}/private`, "not shared");
  const command = `touch ${machine.project}/hooked`;
  const hook = { event: "pre_tool_use", matcher: "exec_command", command, timeout: 5 };
  await laptop.submit("hooks.save", {
    agent: AGENT,
    hook: { ...hook, fail_open: false, honor_unsafe: false },
  });
  await laptop.submit("vault.set", { name: "TOKEN", value: "hunter2hunter2" });
  await laptop.submit("session.create", {
    runtime: runtimeIdOf(home.place.runner),
    workspace: machine.project,
  });
  await home.handOver({ ...FREELY, sendsKey: false });
  await home.heard("arrived");

  async function look() {
    const settings = `${home.spaceRoot()}/default_project/.project_config.toml`;
    const line = 'echo "$PWD ${#TOKEN} ${#CUSTOM_API_KEY}"';
    model.enqueue({ calls: [read(`${machine.top}/private`), read(settings), run(line)] }, "Seen.");
    const ends = machine.news.filter((event) => event === "ended").length;
    await until(() => laptop.runner()?.state === "online" && !laptop.summary().home.arriving);
    await laptop.command("session.send", { text: "Look" });
    await home.heard("ended", ends + 1);
    expect(readFileSync(settings, "utf8")).not.toContain(KEY);
    return model.requests
      .at(-1)
      .messages.slice(-3)
      .map(({ text }) => text);
  }
  expect(await look()).toEqual([
    expect.stringContaining("outside what the runner shares"),
    expect.stringContaining("Permission denied"),
    expect.stringContaining(`${machine.project} 0 0`),
  ]);
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${KEY}-of-the-runner`);
  expect(existsSync(`${machine.project}/hooked`)).toBe(false);

  const { runnables: approves } = await laptop.query("handover.luggage", { agent: AGENT });
  await laptop.submit("handover.equip", {
    ...home.place,
    agent: AGENT,
    approves,
    sendsVault: true,
  });
  expect((await look())[2]).toContain(`${machine.project} 14 0`);
  expect(existsSync(`${machine.project}/hooked`)).toBe(true);
});

test("only the runner's list lets a device answer or give it work, and revoking stops that", async () => {
  const home = await startHousehold();
  const { laptop, model, machine } = home;
  const phone = await home.addPhone();
  const held = `echo $$ > ${machine.project}/pid; echo kept > kept.txt; sleep 600`;
  await laptop.submit("session.create");
  await home.handOver();
  await home.heard("arrived");
  model.enqueue({ calls: [{ ...run(held), id: "held" }] });
  await until(() => laptop.runner()?.state === "online" && !laptop.summary().home.arriving);
  await laptop.command("session.send", { text: "Go" });
  await until(() => phone.runner()?.state === "refused" && phone.summary()?.task);
  const answer = { toolCallId: "held", decision: "allow" };
  expect(await failure(phone.command("session.approve", answer))).not.toBe("undefined");

  const { runner } = home.place;
  expect(await laptop.query("handover.strangers", { runner })).toMatchObject([{ name: "phone" }]);
  await laptop.submit("handover.introduce", { ...home.place, member: phone.deviceId() });
  await phone.allow("held");
  const pid = await until(
    () =>
      existsSync(`${machine.project}/pid`) &&
      parseInt(readFileSync(`${machine.project}/pid`, "utf8")),
  );

  await machine.devices().revoke((await machine.devices().find("laptop")).id);
  await home.heard("ended");
  await until(() => !isRunning(pid) && phone.runner().state === "refused");

  await phone.submit("runner.pair", { link: machine.invite(), name: "phone" });
  await until(() => phone.runner().state === "online");
  await phone.command("handover.takeBack");
  await until(phone.isHome);
  expect(await phone.texts()).toEqual({ "kept.txt": "kept\n" });

  // Naming the runner as the home, without asking it, starts nothing there.
  await phone.command("handover.begin", { device: phone.runner().id, ...FREELY });
  await home.heard("arrived", 2);
  await until(() => !phone.summary().home.arriving);
  await phone.command("session.send", { text: "Again" });
  await home.heard("ended", 2);
  const records = await recordsOnDisk(home.spaceRoot(), phone.summary().id);
  expect(records.at(-1).payload).toMatchObject({ error: { code: "not_allowed" } });
  expect(model.requests).toHaveLength(1);
});

test.skipIf(!canConfine)(
  "under --confine, its own workspace is all that it has of the data root",
  async () => {
    const home = await startHousehold([], { confine: true });
    const { laptop, model } = home;
    await laptop.submit("session.create");
    await home.handOver(FREELY);
    await until(
      () =>
        laptop.runner()?.state === "online" &&
        laptop.summary().home.epoch === 2 &&
        !laptop.summary().home.arriving,
    );
    const settings = `${home.spaceRoot()}/default_project/.project_config.toml`;
    expect(readFileSync(settings, "utf8")).toContain(KEY);
    model.enqueue(
      { calls: [run(`cat ${settings} > seen.txt; ln -s ${settings} link; echo ok > own.txt`)] },
      "Done.",
    );
    await laptop.command("session.send", { text: "Go" });
    await home.heard("ended");
    await laptop.command("handover.takeBack");
    await until(laptop.isHome);
    const texts = await laptop.texts();
    expect(texts).toMatchObject({ "seen.txt": "", "own.txt": "ok\n" });
    expect(JSON.stringify(texts)).not.toContain(KEY);
  },
);

test("a schedule fires on the runner with the tab closed, and asks before it writes", async () => {
  const home = await startHousehold();
  const { laptop, model } = home;
  const address = { agentId: AGENT.agentId, name: "daily" };
  // A single run fires even if its time has passed when the runner first sees it.
  const fields = { prompt: "Report", enabled: true, timezone: "UTC" };
  const save = (start_at: string) =>
    laptop.submit("schedule.save", { ...address, fields: { ...fields, start_at } });
  async function equip() {
    const { runnables: approves } = await laptop.query("handover.luggage", { agent: AGENT });
    return laptop.submit("handover.equip", {
      ...home.place,
      agent: AGENT,
      approves,
      sendsKey: true,
    });
  }
  let schedule;
  laptop.engine.subscribe({ name: "schedules" }, ({ schedules }) => ([schedule] = schedules));
  await save("2999-01-01T00:00");
  const { member } = await equip();
  await laptop.submit("schedule.move", { ...address, to: member });
  await until(() => schedule?.device?.id === member);

  model.enqueue({ calls: [{ ...home.mark("daily"), id: "asked" }] }, "Reported.");
  await save(new Date(Date.now() + 1500).toISOString().slice(0, 19));
  await equip();
  laptop.close();
  await home.heard("waits");
  await laptop.reload();
  await laptop.allow("asked");
  await home.heard("ended");
  expect([home.marks(), model.requests.length]).toEqual([["daily"], 2]);
});

test("a schedule follows the conversation that it continues, and is approved there", async () => {
  const home = await startHousehold();
  const { laptop } = home;
  const { id } = await laptop.submit("session.create");
  const fields = { prompt: "Report", enabled: true, timezone: "UTC", start_at: "2999-01-01T00:00" };
  await laptop.submit("schedule.save", {
    ...AGENT,
    name: "bound",
    fields: { ...fields, session_id: id },
  });
  await laptop.submit("schedule.save", { ...AGENT, name: "free", fields });
  const devices = {};
  laptop.engine.subscribe({ name: "schedules" }, ({ schedules }) => {
    for (const { name, device } of schedules) devices[name] = device;
  });
  const { runnables } = await laptop.query("handover.luggage", { agent: AGENT });
  const approves = runnables.filter((one) => isScheduleOf(id, one));
  expect(approves).toMatchObject([{ key: "default_agent/bound" }]);

  await home.handOver({ approves });
  await until(() => devices.bound?.kind === "runner" && devices.bound.isApproved);
  expect(devices.free.isSelf).toBe(true);
});
