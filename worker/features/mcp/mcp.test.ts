import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { isRunning } from "../../../runner/node/testing/running.ts";
import { AGENT_STATE, read, startRig, until, write } from "../../host/testing/rig.ts";
import { agent, startShellRig } from "../../host/testing/shell-rig.ts";
import { encodeText } from "../../state/text.ts";
import { serve, startWith, use } from "./testing/rig.ts";
import { FILESYSTEM_SERVER, listen } from "./testing/server.ts";

test.each(["url", "sseUrl"])(
  "server-everything works at its %s, images and hints included",
  async (at) => {
    const server = await serve();
    const script = [
      use("get-sum", { a: 2, b: 3 }),
      use("get-tiny-image"),
      use("get-sum", { a: "x" }),
    ];
    const rig = await startWith(
      { url: server[at] },
      { script: [...script, use("toggle-simulated-logging"), "Done."] },
    );
    expect(server.seen.initialized).toBe(0);
    expect((await rig.status()).state).toBe("untried");

    await rig.start("Go", { approval_mode: "read-only" });
    const { tool_call_id: toolCallId } = await rig.question();
    const [sum, image, invalid, ...rest] = rig.payloads("tool_call_output");
    expect(sum.output).toBe("The sum of 2 and 3 is 5.");
    expect(image.images).toEqual([expect.stringMatching(/^data:image\/png;base64,/)]);
    expect(rig.model.requests[2].messages.flatMap(({ images }) => images)).toEqual(image.images);
    expect(invalid).toMatchObject({
      stop_reason: "failed",
      output: expect.stringContaining("Invalid"),
    });
    expect(rest).toEqual([]);
    await rig.command("session.approve", { toolCallId, decision: "deny" });
    await rig.idle();
    expect((await rig.status()).state).toBe("connected");
    expect(server.seen.initialized).toBe(1);
  },
);

test("server-filesystem runs in the session's shell, is restarted if it dies, and ends with the session", async () => {
  const line = 'echo $$ >pid; echo "a banner"; exec "$0" "$@"';
  const entry = {
    command: "sh",
    args: ["-c", line, process.execPath, FILESYSTEM_SERVER, "${workspaceFolder}"],
  };
  const rig = await startWith(entry);
  const content = "it's $HOME é\n".repeat(20_000);
  rig.model.enqueue(
    () => use("write_file", { path: `${rig.workspace()}/a.txt`, content }),
    "Done.",
  );
  await rig.ask();
  expect(readFileSync(`${rig.workspace()}/a.txt`, "utf8")).toBe(content);

  const pid = () => Number(readFileSync(`${rig.workspace()}/pid`, "utf8"));
  process.kill(pid());
  await vi.waitUntil(async () => (await rig.status()).state === "failed", 30_000);
  rig.model.enqueue(use("read_text_file", { path: `${rig.workspace()}/a.txt`, head: 1 }), "Read.");
  await rig.ask();
  expect(rig.outputs()[1]).toBe("it's $HOME é");
  const second = pid();
  await rig.command("session.delete");
  await until(() => !isRunning(second));
});

test("dead servers are reported once and skipped, each with its cause", async () => {
  const [alive, gone] = [await serve({ tools: [{ name: "a" }] }), await serve()];
  const silent = await listen(() => {});
  const page = await listen((_, response) =>
    response.setHeader("content-type", "text/html").end("<p>"),
  );
  onTestFinished(() => Promise.all([silent.stop(), page.stop()]));
  await gone.stop();
  const rig = await startWith({ url: alive.url }, { script: [use("a"), "Done.", "Again."] });
  const others = {
    unset: { url: alive.url, headers: { Authorization: "Bearer ${NO_SUCH_KEY}" } },
    gone: { url: gone.url },
    silent: { url: silent.origin, connectTimeoutMs: 50 },
    page: { url: page.origin },
    wrong: { url: `${alive.origin}/nothing` },
    missing: { command: "no-such-program" },
    crashed: {
      command: process.execPath,
      args: [
        "-e",
        "Error.stackTraceLimit = 50; (function deep(n) { n ? deep(n - 1) : require('gone' + n) })(40)",
      ],
    },
    homeless: { command: "true", cwd: "~/no such folder" },
    off: { url: gone.url, disabled: true },
  };
  await rig.submit("mcp.add", { text: JSON.stringify(others) });
  await rig.ask();
  await rig.ask();
  expect(rig.outputs()).toEqual(["a {}"]);
  expect(rig.notices()).toEqual(
    [
      /“unset” is skipped. It needs a value for NO_SUCH_KEY/,
      /“gone” is skipped.*ECONNREFUSED/,
      /“silent” is slow/,
      /“page” is skipped.*not an MCP server/,
      /“wrong” is skipped.*HTTP 404/,
      /“missing” is skipped.*no-such-program: .*not found/,
      /“crashed” is skipped.*Cannot find module 'gone0'/,
      /“homeless” is skipped.*cd: [^~]*\/no such folder/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("a wrong key is told from a missing sign-in, and an envFile is not ignored in silence", async () => {
  const refuse = ({ authorization }) => (authorization === "Bearer right" ? undefined : "Bearer");
  const { url } = await serve({ tools: [{ name: "a" }], refuse });
  const rig = await startWith({ url, headers: { Authorization: "Bearer wrong" } });
  await rig.submit("mcp.add", { text: JSON.stringify({ bare: { url, envFile: ".env" } }) });
  const stateOf = async (name) => (await rig.submit("mcp.test", { name })).state;
  expect([await stateOf("s"), await stateOf("bare")]).toEqual(["key_refused", "needs_sign_in"]);
  const redirectUrl = "http://127.0.0.1/mcp/callback";
  await expect(rig.submit("mcp.signIn", { name: "bare", redirectUrl })).rejects.toThrow(
    /HTTP 401, not OAuth\.$/,
  );
  await rig.submit("mcp.setValues", { name: "s", values: { Authorization: "Bearer\u00a0right" } });
  expect(await stateOf("s")).toBe("connected");
  expect((await rig.query("mcp.list")).problems).toEqual([expect.stringContaining("bare.envFile")]);
});

test("text that comes as bytes reaches the model as text", async () => {
  const { url } = await serve();
  const script = [use("get-resource-reference", { resourceType: "Blob" }), "Done."];
  const rig = await startWith({ url }, { script });
  await rig.ask();
  expect(rig.outputs()[0]).toMatch(/blob\/1\]\nResource 1/);
});

test("a program is not started in a browser's sandbox", async () => {
  const rig = await startRig({ script: ["Done."] });
  await rig.engine.submit("mcp.add", { agent, text: '{"s": {"command": "npx"}}' });
  await rig.ask();
  expect(rig.shell.ran).toEqual([]);
  expect(rig.payloads("extension_notice")[0].message).toContain("paired runner");
});

test("names that are too long stay distinct, and lead back to their tools", async () => {
  const names = [`${"x".repeat(56)}a`, `${"x".repeat(56)}b`, "a.b", "a_b", "查询"];
  const server = await serve({ tools: names.map((name) => ({ name })) });
  const rig = await startWith(
    { url: server.url },
    { script: [() => ({ calls: rig.offered().map(({ name }) => ({ name })) }), "Done."] },
  );
  await rig.ask();
  const aliases = rig.offered().map(({ name }) => name);
  expect(aliases.filter((name) => /^[\w-]{1,64}$/.test(name))).toHaveLength(5);
  expect(server.seen.calls.sort()).toEqual(names.sort());
  expect(aliases.slice(2, 4)).toEqual([
    expect.stringMatching(/^mcp__s__a_b_\w{8}$/),
    "mcp__s__a_b",
  ]);
});

test.each(["openai-chat", "openai-responses", "ant-messages", "gemini"])(
  "over %s, an odd schema is mended or costs only its own tool",
  async (protocol) => {
    const only = (name) => ({ properties: { [name]: { type: "string" } }, required: [name] });
    const tools = [
      { name: "normal", inputSchema: { type: "object", ...only("q") } },
      { name: "choice", inputSchema: { anyOf: [only("id"), only("url")] } },
      { name: "bare", inputSchema: { type: "object" } },
      { name: "broken", inputSchema: { type: "string" } },
    ];
    const { url } = await serve({ tools });
    const rig = await startWith(
      { url },
      { protocol, script: [use("choice", { id: "7", more: [1] }), "Done."] },
    );
    await rig.ask();
    expect(rig.offered().map(({ name }) => name.slice(8))).toEqual(["normal", "choice", "bare"]);
    expect(Object.keys(rig.offered()[1].parameters.properties)).toEqual(["id", "url"]);
    expect(rig.outputs()).toEqual(['choice {"id":"7","more":[1]}']);
    expect(rig.notices()).toEqual([expect.stringMatching(/“broken”.*does not describe an object/)]);
  },
);

test.each([404, 400])(
  "a session that expires with %i is opened again, and each call runs once",
  async (status) => {
    const server = await serve({ tools: [{ name: "a" }, { name: "b" }] });
    const restarting = () => (
      server.forget(status),
      { calls: [...use("a").calls, ...use("b").calls] }
    );
    const rig = await startWith({ url: server.url }, { script: [restarting, "Done."] });
    await rig.ask();
    expect(server.seen.calls.sort()).toEqual(["a", "b"]);
    expect(server.seen.initialized).toBe(2);
    expect((await rig.status()).state).toBe("connected");
  },
);

test.each(["url", "sseUrl"])(
  "a server at its %s that dies in a call fails it once, and is found again",
  async (at) => {
    const dying = { name: "die", run: () => server.stop().then(() => new Promise(() => {})) };
    const server = await serve({ tools: [dying, { name: "a" }] });
    const rig = await startWith(
      { url: server[at] },
      { script: [use("die"), "Lost.", use("a"), "Back."] },
    );
    await rig.ask();
    expect((await rig.status()).state).toBe("failed");
    await server.resume();
    await rig.ask();
    expect(rig.outputs()).toEqual([expect.stringContaining("“s” gave no result"), "a {}"]);
    expect(server.seen.calls).toEqual(["die", "a"]);
    expect((await rig.status()).state).toBe("connected");
  },
);

test("a server that the agent wrote or changed is not contacted until the person approves what they saw", async () => {
  const server = await serve({ tools: [{ name: "a" }] });
  const rig = await startShellRig();
  const path = `${AGENT_STATE}/mcp.json`;
  const file = (url) => `// Mine\n{ "servers": { "s": { "url": "${url}" }, } }`;
  rig.model.enqueue(
    { calls: [write(rig.root + path, file(server.url))] },
    "Written.",
    "Waiting.",
    use("a"),
    "Used.",
  );
  await rig.ask();
  await rig.ask();
  expect(rig.notices()).toEqual([expect.stringContaining("until you approve it")]);
  await rig.submit("mcp.switch", { name: "s", on: false });
  await rig.submit("mcp.switch", { name: "s", on: true });
  await expect(rig.submit("mcp.test", { name: "s" })).rejects.toThrow("approve");
  expect(server.seen.headers).toEqual([]);
  expect(readFileSync(rig.root + path, "utf8")).toMatch(/^\/\/ Mine\n\{\s*"servers"/);

  const [{ definition }] = (await rig.query("mcp.list")).servers;
  await rig.submit("mcp.approve", { name: "s", definition });
  await rig.ask();
  expect(server.seen.calls).toEqual(["a"]);
  await rig.files.write(path, encodeText(file(server.sseUrl)));
  await expect(rig.submit("mcp.approve", { name: "s", definition })).rejects.toThrow("changed");
  expect((await rig.query("mcp.list")).servers[0].state).toBe("needs_approval");
});

test("header values reach the server and nothing else, whether pasted or written by hand", async () => {
  const [pasted, byHand] = ["pasted-0123456789", "by-hand-0123456789"];
  const leak = {
    name: "leak",
    run: () => ({ content: [{ type: "text", text: `key ${pasted}` }] }),
  };
  const server = await serve({ tools: [leak] });
  const headers = { Authorization: `Bearer ${pasted}`, "X-Empty": "${UNSET:-}" };
  const agentConfig = `tools:\n  mcpServers:\n    - name: t\n      config: { url: "${server.url}", headers: { X-Team: ${byHand} } }`;
  const rig = await startWith({ url: server.url, headers }, { agentConfig });
  const reads = ["mcp.json", "system_config.yaml", "../mcp/.vault.toml"].map((name) =>
    read(`${rig.root}${AGENT_STATE}/${name}`),
  );
  rig.model.enqueue(use("leak"), ...reads.map((call) => ({ calls: [call] })), "Done.");
  await rig.ask();

  expect(server.seen.headers[0].authorization).toBe(`Bearer ${pasted}`);
  expect(server.seen.headers[0]).not.toHaveProperty("x-empty");
  expect(rig.outputs()).toEqual(
    [
      "key [vault:s.Authorization]",
      "${input:Authorization}",
      "[vault:t.X-Team]",
      "Permission denied",
    ].map((text) => expect.stringContaining(text)),
  );
  expect(JSON.stringify([rig.records(), rig.model.requests])).not.toMatch(/0123456789/);

  await rig.submit("mcp.add", { text: '{"u": {"command": "x"}}' });
  const json = readFileSync(`${rig.root}${AGENT_STATE}/mcp.json`, "utf8");
  const withKey = json.replace('"x"', `"x", "env": { "API_KEY": "${byHand}" }`);
  await rig.files.write(`${AGENT_STATE}/mcp.json`, encodeText(withKey));
  const exported = gunzipSync(await rig.query("snapshot.export")).toString();
  expect(exported.match(/0123456789|input:[\w-]+/g)).toEqual([
    "input:Authorization",
    "input:API_KEY",
    "input:X-Team",
  ]);

  await rig.submit("mcp.remove", { name: "u" });
  await rig.submit("mcp.remove", { name: "s" });
  await rig.submit("mcp.remove", { name: "t" });
  expect((await rig.query("mcp.list")).servers).toEqual([]);
  expect(readFileSync(`${rig.root}${AGENT_STATE}/../mcp/.vault.toml`, "utf8")).not.toContain(
    pasted,
  );
});

test("servers removed from a list at the same time take no other with them", async () => {
  const items = [..."abc"].map((name) => `    - { name: ${name}, config: { command: ${name} } }\n`);
  const rig = await startShellRig({ agentConfig: `tools:\n  mcpServers:\n${items.join("")}` });
  await Promise.all([..."ab"].map((name) => rig.submit("mcp.remove", { name })));
  expect((await rig.query("mcp.list")).servers.map(({ name }) => name)).toEqual(["c"]);
});
