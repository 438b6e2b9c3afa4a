// The library's examples are run as they are written, so that a skill cannot teach what is gone.
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { unpackAgent } from "../../worker/state/snapshots.ts";
import { AGENT_STATE, calling, CHECKOUT, FLOE, setUpMachine } from "./machine.ts";

function examples(skill: string, language: string): string[] {
  const text = readFileSync(`${CHECKOUT}skills/${skill}/SKILL.md`, "utf8");
  const blocks = text.matchAll(new RegExp(`^( *)\`\`\`${language}\\n([^]*?)^ *\`\`\``, "gm"));
  return [...blocks].map(([, indent, code]) => code.replace(new RegExp(`^${indent}`, "gm"), ""));
}

test("floe run has the skills and the memory, and names a skill that it skips", async () => {
  const { workspace, root, model, put, succeed } = await setUpMachine({ script: ["Done."] });
  put(
    `${workspace}/.claude/skills/ours/SKILL.md`,
    "---\r\ndescription: Use when: here\r\n---\r\nOur way.",
  );
  put(`${workspace}/.claude/skills/bad/SKILL.md`, "Nothing");
  put(`${workspace}/notes/SKILL.md`, examples("agent-creation", "markdown")[0]);
  put(`${AGENT_STATE}/memory/user/MEMORY.md`, "- Likes tea");
  put(`${AGENT_STATE}/system_config.yaml`, examples("agent-creation", "yaml")[0]);

  expect((await succeed(["skills", "install", "notes/SKILL.md"])).stdout).toBe(
    "Installed release-notes.\n",
  );
  const { stderr } = await succeed(["run", "-m", "[use_skills]\nskills: ours\n[/use_skills]\nGo"]);
  expect(stderr).toContain("skills/bad/SKILL.md: It has no front matter");
  const [{ system, messages, tools }] = model.requests;
  expect(system).toContain(`${root}/${AGENT_STATE}/skills/NAME/SKILL.md`);
  expect(system).toMatch(/- code-review: [^]*- ours \(.*\): Use when: here[^]*- release-notes: /);
  expect(system).toMatch(/- Likes tea\n.*memory\/my-work-[\da-f]{8}/);
  expect(JSON.stringify(messages)).toContain("Our way.");
  expect(tools).toHaveLength(1);
});

test("an agent writes itself a tool, which is approved, copied and exported", async () => {
  const { root, workspace, model, floe, succeed, lastMessages } = await setUpMachine();
  const file_path = `${root}/${AGENT_STATE}/tools/count.yaml`;
  const content = examples("agent-creation", "yaml")[1];
  model.enqueue(calling("write_file", { file_path, content }), "Written.");
  await succeed(["run", "-m", "Go"]);
  expect((await succeed(["config", "tools"])).stdout).toMatch(/count +needs approval/);
  expect((await succeed(["config", "tools", "approve", "--yes"])).stdout).toContain("wc -w");

  await succeed(["agents", "create", "Word Counter", "--copy", "default_agent"]);
  model.enqueue(calling("count", { text: "one two" }), "Two.");
  await succeed(["run", "-m", "Go", "--agent-id", "word_counter"]);
  expect(lastMessages().at(-1).trim()).toBe("2");

  expect((await floe(["agents", "export", "mistyped"])).stderr).toContain('no agent "mistyped"');
  await succeed(["agents", "export", "word_counter"]);
  const packed = await unpackAgent(readFileSync(`${workspace}/word_counter.tar.gz`));
  expect(packed.map(({ path }) => path)).toContain("tools/count.yaml");
  expect((await floe(["agents", "export", "word_counter"])).stderr).toContain("is there already");
});

test("the examples of floe-cli, floe-sdk and model-apis run", async () => {
  const time = calling("time", { zone: "America/Lima" });
  const script = ["A folder.", "Three.", time, "Noon."];
  const { workspace, put, launch } = await setUpMachine({ script });
  mkdirSync(`${workspace}/node_modules`);
  symlinkSync(CHECKOUT, `${workspace}/node_modules/floe`);
  // The scripted model only streams.
  const api = createServer(({ url, headers }, response) => {
    const content = `${url} ${headers.authorization}`;
    response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void api.close());
  await once(api, "listening");
  const env = {
    MODEL_BASE_URL: `http://127.0.0.1:${api.address().port}/v1`,
    MODEL_ID: "m",
    MODEL_API_KEY: "k",
  };
  async function output(program: string, args: string[]): Promise<string> {
    const { code, stdout, stderr } = await launch(program, args, { env, input: "" }).ended;
    expect(code, stderr).toBe(0);
    return stdout;
  }

  const floe = `floe() { "${process.execPath}" "${FLOE}" "$@"; }`;
  const lines = [floe, ...examples("floe-cli", "sh")].join("\n");
  expect(await output("bash", ["-ec", lines])).toMatch(
    /Installed code-review[^]*A folder[^]*task_end/,
  );

  const more = `await agent.uninstallSkill("code-review");
    console.log((await agent.installSkills({ library: ["code-review"] })).installed.join());
    console.log((await agent.listSkills()).skills.some(({ name }) => name === "code-review"));`;
  put(`${workspace}/sdk.mjs`, examples("floe-sdk", "js")[0] + more);
  expect(await output(process.execPath, ["sdk.mjs"])).toBe("Noon.\ncode-review\ntrue\n");

  put(`${workspace}/api.mjs`, examples("model-apis", "js")[0]);
  expect(await output(process.execPath, ["api.mjs"])).toBe("/v1/chat/completions Bearer k\n");
});
