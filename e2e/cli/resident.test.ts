import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createAgent, userText } from "../../runner/index.ts";
import { shareRoot } from "../../runner/node/resident/share.ts";
import { socketPath } from "../../runner/node/resident/socket.ts";
import { isRunning } from "../../runner/node/testing/running.ts";
import { unwrap } from "../../worker/protocol/failure.ts";
import { AGENT_STATE, CHECKOUT, CONFIG, running, setUpMachine, until } from "./machine.ts";

async function hold(root: string) {
  const held = await shareRoot(root);
  onTestFinished(() => held.close());
  const list = async () => unwrap(await held.client.query("session.list", {}));
  return { ...held, list };
}

test("floe run attaches with its own environment and key, and its work ends with it", async () => {
  const { root, model, put, entry, workspace, succeed, start, floe } = await setUpMachine();
  put(CONFIG, `${entry}api_key_env = "MY_KEY"\n`);
  const holder = await hold(root);
  const env = { MY_KEY: "sk-mine", MINE: "yes" };
  model.enqueue(running('echo "$MINE [$MY_KEY] $PPID"; sleep 60 & echo $! > job'), "Done.");
  const { stdout, stderr } = await succeed(["run", "--agent-id", "fresh", "Go"], { env });
  expect([stdout, stderr]).toEqual(["Done.\n", expect.stringContaining(`yes [] ${process.pid}`)]);
  expect(JSON.stringify(model.requests[0])).toContain("sk-mine");
  expect(isRunning(Number(readFileSync(`${workspace}/job`, "utf8")))).toBe(false);
  expect(await holder.list()).toMatchObject([{ agentId: "fresh", titled: false }]);

  model.enqueue({ text: "Slow", stall: true }, { text: "Slow", stall: true });
  const killed = start(["run", "--resume", "-m", "More"], { env, input: "" });
  await until(() => killed.seen.stdout);
  expect((await floe(["run", "--resume", "-m", "Too"], { env })).code).toBe(5);
  killed.child.kill("SIGKILL");
  await until(async () => (await holder.list())[0].lastOutcome === "aborted");

  const orphan = start(["run", "--resume", "-m", "Again"], { env, input: "" });
  await until(() => orphan.seen.stdout);
  await holder.close();
  expect(await orphan.ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/--resume/) });
  model.enqueue("Finished.");
  expect((await succeed(["run", "--resume"], { env })).stdout).toBe("Finished.\n");
});

test("a session of another process is refused while that has it, and taken in after", async () => {
  const { root, model, workspace, lastMessages } = await setUpMachine({ script: () => "Yes." });
  const { client, list } = await hold(root);
  const agent = await createAgent({ root });
  const session = await agent.createSession({ workspaceDir: workspace });
  for await (const message of session.run([userText("One")])) void message;
  const { sessionId } = session;
  expect((await client.submit("session.send", { sessionId, text: "No" })).error.code).toBe("busy");
  await session.close();

  expect(await list()).toHaveLength(1);
  unwrap(await client.submit("session.update", { sessionId, title: "Mine" }));
  unwrap(await client.submit("session.send", { sessionId, text: "Two" }));
  await until(() => model.requests.length === 2);
  expect(lastMessages()).toEqual(["One", "Yes.", "Two"]);
});

test("a second holder stands by on a long path, takes over, and fires schedules", async () => {
  const machine = await setUpMachine({ script: () => "Yes." });
  const root = `${machine.home}/${"long".repeat(30)}`;
  machine.put(`${root}/${CONFIG}`, machine.entry);
  machine.put(socketPath(root), "what a dead holder left");
  const [first, second] = [await hold(root), await hold(root)];
  expect(statSync(dirname(socketPath(root))).mode & 0o777).toBe(0o700);
  const { id } = unwrap(await second.client.submit("session.create", {}));
  expect(await first.list()).toMatchObject([{ id }]);

  const due = `prompt = "Tick"\nenabled = true\nstart_at = "${new Date(Date.now() + 700).toISOString()}"\n`;
  machine.put(`${root}/${AGENT_STATE}/schedule/tick.toml`, due);
  await first.close();
  await until(async () => (await second.list()).some(({ source }) => source === "schedule"));
});

test("the script in the socket's manual prints the answer", async () => {
  const { root, home, put, launch } = await setUpMachine({ script: () => "Hello there." });
  await hold(root);
  put(
    `${home}/ask.mjs`,
    /```js\n([^]*?)```/.exec(readFileSync(`${CHECKOUT}docs/socket.md`, "utf8"))[1],
  );
  const { ended } = launch(process.execPath, [`${home}/ask.mjs`, "Hi"], {
    env: { FLOE_HOME: root },
  });
  expect(await ended).toEqual({ code: 0, stdout: "Hello there.\n", stderr: "" });
});
