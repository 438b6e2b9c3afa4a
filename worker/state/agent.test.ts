import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { AGENT_STATE, startRig, write } from "../host/testing/rig.ts";
import { ensureAgent, readAgentConfig } from "./agent.ts";
import { createMemoryFiles } from "./memory-files.ts";
import { buildPrompt } from "./prompt.ts";
import { decodeText, encodeText } from "./text.ts";

const agent = { projectId: "default_project", agentId: "default_agent" };
const CONFIG = `${AGENT_STATE}/system_config.yaml`;

async function readConfig(content) {
  const files = createMemoryFiles();
  await files.write(CONFIG, typeof content === "string" ? encodeText(content) : content);
  return readAgentConfig(files, agent);
}

test("missing files of an agent are created, and existing ones are left alone", async () => {
  const files = createMemoryFiles();
  await files.write(`${AGENT_STATE}/AGENTS.md`, encodeText("Mine"));
  await ensureAgent(files, agent);
  expect((await files.list(AGENT_STATE)).map(({ name }) => name).sort()).toEqual([
    ...["AGENTS.md", "memory", "schedule", "skills", "system_config.yaml", "tools"],
  ]);
  expect(decodeText(await files.read(`${AGENT_STATE}/AGENTS.md`))).toBe("Mine");
});

test("the settings file that an agent starts with spells out the defaults", async () => {
  const files = createMemoryFiles();
  await ensureAgent(files, agent);
  expect(await readAgentConfig(files, agent)).toMatchObject(await readConfig(""));
});

test.each([
  ["a BOM and CRLF", "\ufeff\r\nmax_turns: 3\r\n"],
  ["UTF-16", Buffer.from("\ufeffmax_turns: 3\n", "utf16le")],
  ["keys with no value", "---\nmax_turns: 3\nmodel:\ntools:\n  builtin:\n"],
])("settings saved with %s are read", async (_name, content) => {
  const { config, problem } = await readConfig(content);
  expect([problem, config.max_turns, config.model.max_tokens]).toEqual([undefined, 3, 32_000]);
});

test.each([
  [
    "name: a\nmodel:\n  thinking_level: hunter2\n",
    /line 3, key model.thinking_level: expected one of .*, xhigh/,
  ],
  ["name: a\nmodel:\n\tmax_tokens: hunter2\n", /line 3: .*tabs/],
  ["name: hunter2\nname: b\n", /line 2: .*twice/],
  ["name: *hunter2\n", /alias/],
  ["```yaml\nname: hunter2\n```\n", /line 1: remove the ```/],
  ["name:\u00a0hunter2\nmax_turns: 3\n", /line 1: .*no-break/],
  ['name: "C:\\hunter2"\n', /line 1: .*backslash/],
])("a fault in %j is placed, and nothing is quoted", async (content, expected) => {
  const { problem } = await readConfig(content);
  expect(problem).toMatch(expected);
  expect(problem).not.toContain("hunter2");
});

test("a wrong value costs only its own key, so a typo lifts no limit", async () => {
  const { config, problem } = await readConfig(
    "max_turns: 3\nmodel: { thinking_level: hgih }\ntools:\n  builtin: [{}, { name: read_file }]",
  );
  expect(problem).toMatch(/line 2, key model.thinking_level: .* key tools.builtin\[0\].name/);
  expect(config).toMatchObject({
    max_turns: 3,
    model: { thinking_level: "medium" },
    tools: { builtin: [{ name: "read_file" }] },
  });
});

test("a fault in the agent's settings or a conversation's leaves the other's in force", async () => {
  const files = createMemoryFiles();
  for (const [own, overrides] of [
    ["[", "max_turns: 3"],
    ["max_turns: 3", "["],
  ]) {
    await files.write(CONFIG, encodeText(own));
    const read = await readAgentConfig(files, { ...agent, settings: { overrides } });
    expect([read.config.max_turns, read.problem]).toEqual([3, expect.stringContaining("line 1")]);
  }
});

test("each key that does nothing is placed once, and not quoted", async () => {
  const agentConfig =
    "maxTurns: 3\nx-mine: 1\nmodel:\n  hunter2: 1\nmemory:\n\u00a0\u00a0enabled: false\nhooks: {}\nagent: { hooks: {} }";
  const rig = await startRig({ script: ["One.", "Two."], agentConfig });
  const project = "/default_project/.project_config.toml";
  const toml = decodeText(await rig.files.read(project));
  await rig.files.write(project, encodeText(`${toml}\n[spending_caps]\ntask = 1`));
  await rig.ask();
  await rig.ask();
  expect(rig.payloads("extension_notice").map(({ message }) => message)).toEqual([
    "system_config.yaml, line 1: Floe has no such key. Did you mean max_turns?",
    expect.stringMatching(/line 4: Floe has no such key. The keys here are max_tokens, /),
    expect.stringMatching(/line 6: .*no-break/),
    `.project_config.toml, line ${toml.split("\n").length + 2}: Floe has no such key. Did you mean task_usd?`,
  ]);
});

test("PenguinHarness's own settings are all known", async ({ skip }) => {
  const root = `${process.env.FLOE_CORPUS}/penguin`;
  skip(!existsSync(root), "FLOE_CORPUS has no data root");
  const paths = readdirSync(root, { recursive: true }).filter((one) => one.endsWith("config.yaml"));
  expect(paths.length).toBeGreaterThan(0);
  for (const path of paths) {
    const read = await readConfig(readFileSync(`${root}/${path}`));
    expect([read.problem, read.ignored], path).toEqual([undefined, []]);
  }
});

test("an agent that broke its own settings still runs, and the person is told", async () => {
  const rig = await startRig({ script: ["Hello."], agentConfig: "max_turns: [" });
  await rig.ask();
  expect(rig.items().slice(1)).toMatchObject([
    { notice: "config_ignored", detail: expect.stringContaining("system_config.yaml, line 1") },
    { text: "Hello." },
    { outcome: "completed" },
  ]);
});

test("a value with only one meaning is understood, however it is written", async () => {
  const { config } = await readConfig(
    'max_turns: "5"\nmodel: { thinking_level: High }\nmemory: { enabled: no }\ntools:\n  disabled: a, b',
  );
  expect(config).toMatchObject({
    max_turns: 5,
    model: { thinking_level: "high" },
    memory: { enabled: false },
    tools: { disabled: ["a", "b"] },
  });
});

test("the prompt is built from the agent's files in one pass", async () => {
  const files = createMemoryFiles();
  await files.write("/SOUL.md", encodeText("Be kind.\n"));
  await files.write(`${AGENT_STATE}/SOUL.md`, encodeText("Be brief."));
  await files.write(`${AGENT_STATE}/AGENTS.md`, encodeText("\ufeffKeep {{CWD}} and $& as is.\r\n"));
  const template = "{{SOUL}}\n\n{{VAULT}}\n\n{{AGENTS_MD}}\nIn {{CWD}} as {{MODEL_ID}}; {{OTHER}}";
  const agentConfig = `system_prompt: ${JSON.stringify(template)}`;
  const rig = await startRig({ files, agentConfig, script: ["Ok"] });
  await rig.ask();
  expect(rig.model.requests[0].system).toBe(
    "Be kind.\n\nBe brief.\n\nKeep {{CWD}} and $& as is.\nIn /workspace as a; {{OTHER}}",
  );
});

test.each([
  [
    "soul_file: PERSONA.md\nglobal_soul_file: TEAM.md",
    "Team.\n\nFrom /workspace/PERSONA.md:\nPersona.",
  ],
  ['soul_file: ""\nglobal_soul_file: ""', ""],
  ["soul_file: .env\nglobal_soul_file: p/TEAM.md", "All.\n\nFrom /workspace/SOUL.md:\nHere."],
])("the soul files are chosen by name, among Markdown files: %j", async (keys, souls) => {
  const [files, workspace] = [createMemoryFiles(), createMemoryFiles()];
  await files.write("/SOUL.md", encodeText("All."));
  await files.write("/TEAM.md", encodeText("Team."));
  await files.write(`${AGENT_STATE}/system_config.yaml`, encodeText(keys));
  for (const [name, text] of [
    ["SOUL.md", "Here."],
    ["PERSONA.md", "Persona."],
    [".env", "K=1"],
  ]) {
    await workspace.write(`/workspace/${name}`, encodeText(text));
  }

  const { config } = await readAgentConfig(files, agent);
  const runtime = { files: workspace, about: {}, ground: { workspace: "/workspace" } };
  const settings = { ...config, system_prompt: "{{SOUL}}" };
  expect(await buildPrompt(files, settings, { agent, runtime, model: {} })).toBe(souls);
});

test("an agent's edit of its instructions reaches the next session, and not its own", async () => {
  const script = [{ calls: [write("/agent/AGENTS.md", "Answer in verse.")] }, "Noted.", "A rhyme."];
  const rig = await startRig({ script });
  await rig.ask();
  await rig.start();
  await expect.poll(() => rig.model.requests.length, { timeout: 60_000 }).toBe(3);
  expect(rig.model.requests.map(({ system }) => system.includes("verse"))).toEqual([
    false,
    false,
    true,
  ]);
});
