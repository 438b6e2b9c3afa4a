import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { AGENT_STATE, calling, running, setUpMachine } from "../../e2e/cli/machine.ts";
import { png } from "../../worker/compose/testing/pictures.ts";
import { byPrompt, delegate } from "../../worker/host/testing/rig.ts";
import {
  type AgentOptions,
  createAgent,
  createLocalRuntime,
  defineTool,
  Environment,
  isCompleteModelMessage,
  isPartialModelMessage,
  type Model,
  userImage,
  userText,
} from "../index.ts";
import { temporaryFolder } from "../node/testing/folder.ts";
import { isRunning } from "../node/testing/running.ts";

const approve = () => "allow" as const;

async function all<Item>(items: AsyncIterable<Item>) {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

async function open(options: AgentOptions = {}, script?) {
  const machine = await setUpMachine({ script });
  const agent = await createAgent({ root: machine.root, ...options });
  const session = await agent.createSession({ workspaceDir: machine.workspace });
  onTestFinished(() => session.close());
  const ask = (more = {}) => all(session.run([userText("Go")], more));
  return { ...machine, agent, session, ask };
}

test("deltas add up to the message, the prompt is not echoed, and calls are denied by default", async () => {
  const { model, workspace, ask } = await open();
  model.enqueue(running("touch ran"), { text: "I was not allowed to.", chunkSize: 3 });
  const outputs = await ask();
  const texts = outputs
    .filter(isCompleteModelMessage)
    .filter(({ payload }) => payload.type === "text");
  const deltas = outputs
    .filter(isPartialModelMessage)
    .filter(({ payload }) => payload.type === "partial_text" && payload.event_type === "delta");
  expect(texts.map(({ payload }) => payload.text)).toEqual(["I was not allowed to."]);
  expect(deltas.map(({ payload }) => payload.text).join("")).toBe("I was not allowed to.");
  expect(outputs.at(-1).payload).toMatchObject({ type: "task_end", outcome: "completed" });
  expect(existsSync(`${workspace}/ran`)).toBe(false);
});

test("a signal, a break and a callback that throws each stop the task, and the session goes on", async () => {
  const { model, session, ask } = await open();
  model.enqueue(running("true"), running("echo $$; sleep 1000"), running("true"), "Still here.");
  const stop = new AbortController();
  const stopped = await ask({
    signal: stop.signal,
    approve: () => new Promise(() => stop.abort()),
  });
  expect(stopped.at(-1).payload.outcome).toBe("aborted");

  let pid = 0;
  for await (const { payload } of session.run([userText("Go")], { approve })) {
    if (payload.type === "partial_tool_call_output") pid = Number(payload.output);
    if (pid) await expect(ask()).rejects.toMatchObject({ code: "busy" });
    if (pid) break;
  }
  await expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);

  await expect(ask({ approve: () => Promise.reject(new Error("Mine")) })).rejects.toThrow("Mine");
  expect((await ask()).at(-1).payload.outcome).toBe("completed");
});

test("a task whose trace cannot be written throws, and its call does not run", async () => {
  const { model, root, workspace, ask } = await open();
  model.enqueue(running("touch ran"));
  const loseLock = () => {
    rmSync(`${root}/.floe/locks`, { recursive: true });
    return "allow";
  };
  await expect(ask({ approve: loseLock })).rejects.toMatchObject({ code: "not_owner" });
  expect(existsSync(`${workspace}/ran`)).toBe(false);
});

test("a thinking level lasts for one run, and a closed session can be resumed", async () => {
  const { model, agent, session, ask, lastMessages } = await open();
  model.enqueue("One.", "Two.", "Three.");
  await ask({ thinkingLevel: "high" });
  await ask();
  expect(model.requests[0].reasoning).not.toEqual(model.requests[1].reasoning);

  const { sessionId } = session;
  await expect(agent.resumeSession({ sessionId })).rejects.toMatchObject({ code: "busy" });
  await session.close();
  const resumed = await agent.resumeSession({ sessionId });
  await all(resumed.run([userText("More")]));
  await resumed.close();
  expect(lastMessages()).toEqual(["Go", "One.", "Go", "Two.", "More"]);
});

test("custom tools are checked, run and offered even where tools.builtin lists others", async () => {
  const add = defineTool({
    name: "add",
    description: "Add",
    parameters: z.object({ a: z.number(), b: z.number().default(1) }),
    execute: ({ a, b }) => ({ sum: a + b }),
  });
  const fail = {
    name: "fail",
    description: "Fail",
    parameters: { type: "object", properties: { why: { type: "string" } }, required: ["why"] },
    execute: ({ why }) => Promise.reject(new Error(why)),
  };
  const { model, put, ask, lastMessages } = await open({ agentId: "mine", tools: [add, fail] });
  put(
    "default_project/agents/mine/agent_state/system_config.yaml",
    "tools: {builtin: [{name: read_file}]}",
  );
  const calls = [
    calling("add", { a: 2 }),
    calling("fail", { why: "Because" }),
    calling("fail", {}),
  ];
  model.enqueue({ calls: calls.flatMap((reply) => reply.calls) }, "Done.");
  await ask({ approve });
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(["read_file", "add", "fail"]);
  expect(lastMessages().slice(-3)).toEqual([
    '{"sum":3}',
    "Because",
    expect.stringContaining("why: missing"),
  ]);
  await expect(createAgent({ tools: [add, add] })).rejects.toThrow("given twice");
});

test("the model and the runtime can be replaced", async () => {
  const said = { role: "assistant", stop_reason: "completed" } as const;
  const model: Model = {
    ref: { provider: "test", model_id: "echo" },
    contextWindow: 100_000,
    async generate({ turns }) {
      const last = turns.at(-1);
      const part =
        last.role === "tool"
          ? { type: "text", text: last.results[0].output }
          : {
              type: "tool_call",
              name: "exec_command",
              arguments: '{"cmd":"echo $WHERE"}',
              tool_call_id: "",
            };
      return { parts: [{ ...said, ...part }], ending: { status: "completed", cutOff: false } };
    },
  };
  const wrap = (launch) => ({ ...launch, env: { WHERE: "wrapped" } });
  const runtime = (ground) => createLocalRuntime(ground, { wrap });
  const root = temporaryFolder();
  const session = await (await createAgent({ root, model, runtime })).createSession();
  const outputs = await all(session.run([userText("Go")], { approve }));
  await session.close();
  expect(outputs.findLast(isCompleteModelMessage).payload.text).toBe("wrapped\n");
  expect([session.workspaceDir.startsWith(root), existsSync(session.workspaceDir)]).toEqual([
    true,
    true,
  ]);
});

test("an Environment runs tools with no session, and ends its jobs", async () => {
  const workspaceDir = temporaryFolder();
  const environment = new Environment({
    workspaceDir,
    toolConfig: { customTools: [{ name: "exec_command" }, { name: "read_file" }], mcpServers: [] },
    vault: { TOKEN: "made-up-value" },
  });
  const execute = (name: string, args: object) => {
    const payload = { name, arguments: JSON.stringify(args), tool_call_id: "c" };
    return all(environment.executeTool({ toolCall: { payload } }));
  };
  expect(
    (await environment.listTools()).map(({ name }) => environment.toolPermission(name)),
  ).toEqual(["rw", "r"]);

  const outputs = await execute("exec_command", { cmd: "echo $TOKEN; sleep 1000 & echo $! > pid" });
  expect(outputs.map(({ payload }) => payload.output)).toEqual([
    "",
    "[vault:TOKEN]\n",
    "",
    expect.stringContaining("process_id"),
  ]);
  expect((await execute("write_file", {}))[0].payload.stop_reason).toBe("failed");
  await environment.dispose();
  expect(isRunning(Number(readFileSync(`${workspaceDir}/pid`, "utf8")))).toBe(false);
});

test("a subagent's messages and questions carry its origin, in each run that it works in", async () => {
  const again = ({ messages }) => {
    const [subagent_id] = /(?<=subagent_id )\w+/.exec(messages.map(({ text }) => text).join());
    return calling("input_subagent", { subagent_id, prompt: "More" });
  };
  const script = byPrompt({
    Go: [{ calls: [delegate("Help")] }, "Done.", again, "Done again."],
    Help: [running("touch made"), "Helped.", "Helped more."],
  });
  const { agent, session, ask, workspace } = await open({}, script);
  const askers = [];
  const approve = ({ origin }) => askers.push(origin) && "allow";
  const runs = [await ask({ approve }), await ask({ approve })];
  const origin = [runs[0].find(({ payload }) => payload.type === "subagent").payload.session_id];
  const texts = runs.map((run) => run.filter(({ payload }) => payload.type === "text"));
  expect(texts.map((run) => run.map((one) => [one.payload.text, one.origin]))).toEqual([
    [
      ["Helped.", origin],
      ["Done.", undefined],
    ],
    [
      ["Helped more.", origin],
      ["Done again.", undefined],
    ],
  ]);
  expect([askers, existsSync(`${workspace}/made`)]).toEqual([[undefined, origin, undefined], true]);
  expect((await agent.listSessions()).map(({ id }) => id)).toEqual([session.sessionId]);
});

test("a compaction shows as events, and its summary as no message", async () => {
  const { model, root, put } = await setUpMachine();
  put(`${AGENT_STATE}/system_config.yaml`, "compaction: { max_session_turns: 1 }");
  model.enqueue(running("true"), "[summary]Ran it.[/summary]", "Done.");
  const session = await (await createAgent({ root })).createSession();
  onTestFinished(() => session.close());
  const payloads = (await all(session.run([userText("Go")], { approve }))).map(
    (one) => one.payload,
  );
  expect(payloads.filter(({ type }) => /^(compaction_|text|task_end)/.test(type))).toMatchObject([
    { type: "compaction_begin" },
    { type: "compaction_end" },
    { text: "Done." },
    { outcome: "completed" },
  ]);
  expect(payloads.filter(({ text }) => text?.includes("Ran it"))).toEqual([]);
});

test("a program compacts the context and asks for a title", async () => {
  const { model, session, ask, lastMessages } = await open();
  await expect(all(session.compact())).rejects.toMatchObject({ code: "empty_context" });
  await expect(session.generateTitle()).rejects.toMatchObject({ code: "no_title" });
  model.enqueue("One.", "[summary]It was counted.[/summary]", "Two.");
  await ask();
  expect((await all(session.compact())).at(-1).payload.outcome).toBe("completed");
  expect(await session.generateTitle()).toBe("Scripted title");
  expect(session.summary.settings.title).toBe("Scripted title");
  await ask();
  expect(lastMessages().join()).toContain("It was counted.");
  expect(lastMessages().join()).not.toMatch(/One\.|Scripted title/);
});

test("a goal goes on in rounds until its budget is spent", async () => {
  const { model, ask } = await open();
  model.enqueue("Working.", "Wrapping up.");
  const payloads = (await ask({ goal: { budget: 1 } })).map(({ payload }) => payload);
  expect(payloads).toContainEqual(
    expect.objectContaining({ type: "goal_finished", outcome: "budget_limited" }),
  );
});

test("images reach the model from the program and from its tools", async () => {
  const draw = defineTool({
    name: "draw",
    description: "Draw",
    execute(_, { showImage, toolCallId }) {
      showImage(png(3000, 2));
      return toolCallId;
    },
  });
  const { model, session } = await open({ tools: [draw] });
  model.enqueue(calling("draw", {}), "Seen.");
  const outputs = await all(session.run([userText("Copy"), userImage(png(2, 2))], { approve }));
  const payloads = outputs.map(({ payload }) => payload);
  const result = payloads.find(({ type }) => type === "tool_call_output");
  expect(result.output).toBe(result.tool_call_id);
  expect(payloads.map(({ type }) => type)).not.toContain("image_url");
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/image\/png[^]*image\/jpeg/);

  expect(() => userImage("photo.png")).toThrow("@PATH");
  expect(() => userImage(new Uint8Array(9))).toThrow("not a PNG");
  await expect(all(session.run(["Hello"]))).rejects.toMatchObject({ code: "bad_input" });
});

test("an Environment reads an image file, and no address", async () => {
  const workspaceDir = temporaryFolder();
  writeFileSync(`${workspaceDir}/a.png`, png(3, 2));
  const environment = new Environment({ workspaceDir });
  onTestFinished(() => environment.dispose());
  async function read(source: string) {
    const payload = {
      name: "read_image",
      arguments: JSON.stringify({ source }),
      tool_call_id: "c",
    };
    return (await all(environment.executeTool({ toolCall: { payload } }))).at(-1).payload;
  }
  expect(await read("a.png")).toMatchObject({
    output: "[image, 3x2]",
    images: [expect.any(String)],
  });
  expect(await read("http://127.0.0.1/a.png")).toMatchObject({
    output: expect.stringContaining("Download"),
  });
});
