// Examples in other languages than the shell's. Those that import "floe" are checked against the
// package in e2e/cli/package.test.ts.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { LevelStore } from "../../relay/server/mailbox/level-store.ts";
import { Relay } from "../../relay/server/relay.ts";
import { temporaryFolder } from "../../runner/node/testing/folder.ts";
import { ROOT } from "../../runner/scripts/shell.js";
import { readCommand } from "../../worker/features/extensions/custom-command.ts";
import { readTool } from "../../worker/features/extensions/custom-tool.ts";
import { hooksInYaml } from "../../worker/features/hooks/config.ts";
import { configOf, entriesIn } from "../../worker/features/mcp/config.ts";
import { statusOf } from "../../worker/features/plans/status.ts";
import { parseSchedule } from "../../worker/features/schedules/format.ts";
import { parseSkill } from "../../worker/features/skills/skill-file.ts";
import { agentConfigPath, readAgentConfig } from "../../worker/state/agent.ts";
import { parseJsonFile } from "../../worker/state/json-file.ts";
import { projectConfigPath } from "../../worker/state/layout.ts";
import { createMemoryFiles } from "../../worker/state/memory-files.ts";
import { ignoredProjectKeys, readProjectConfig } from "../../worker/state/project-config.ts";
import { encodeText } from "../../worker/state/text.ts";
import { blocksIn } from "./pages.ts";

const agent = { projectId: "p", agentId: "a" };

async function holding(path: string, text: string) {
  const files = createMemoryFiles();
  await files.write(path, encodeText(text));
  return files;
}

/** By language, or by page and language where a page shows another kind of file. */
const READERS: Record<string, (text: string) => unknown> = {
  async toml(text) {
    const files = await holding(projectConfigPath(agent.projectId), text);
    await readProjectConfig(files, agent.projectId);
    expect(await ignoredProjectKeys(files, agent.projectId)).toEqual([]);
  },
  async yaml(text) {
    const files = await holding(agentConfigPath(agent), text);
    const { problem, ignored } = await readAgentConfig(files, agent);
    expect([problem, ignored, hooksInYaml("example", text).problems]).toEqual([undefined, [], []]);
  },
  "docs/agents.md yaml"(text) {
    expect(readTool("example", { path: "example", text }, async () => {}).ignored).toEqual([]);
  },
  "docs/agents.md markdown"(text) {
    expect(readCommand("example", { path: "example", text }).hint).toBeDefined();
  },
  "docs/chat.md markdown": (text) => expect(text).toContain(`status: ${statusOf(text)}`),
  async "docs/deployment.md json"(text) {
    const relay = new Relay({ store: new LevelStore(temporaryFolder()) });
    onTestFinished(() => relay.close());
    expect({ ...JSON.parse(text), connections: 0, rooms: 0 }).toEqual(relay.health);
  },
  "docs/mcp.md jsonc"(text) {
    expect(entriesIn("example", parseJsonFile("example", text)).map(configOf)).not.toEqual([]);
  },
  "docs/schedules.md toml": (text) => parseSchedule(text, "example"),
  "docs/skills.md markdown"(text) {
    expect(parseSkill(text, /^name: (.*)/m.exec(text)[1]).warnings).toEqual([]);
  },
};

test.each(blocksIn("toml", "yaml", "json", "jsonc", "markdown"))(
  "Floe reads the $lang in $page (%#)",
  async ({ page, lang, text }) => {
    const read = READERS[`${page} ${lang}`] ?? READERS[lang];
    expect(read, "Add its reader to READERS").toBeDefined();
    await read(text);
  },
);

test("the examples for contributors type-check, as files in e2e/", () => {
  mkdirSync(join(ROOT, ".cache"), { recursive: true });
  const folder = mkdtempSync(join(ROOT, ".cache/examples-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "e2e"));
  const examples = blocksIn("ts").filter(({ text }) => !/from "floe\b/.test(text));
  const misuse = { page: "misuse", text: 'import { test } from "./fixtures.ts";\ntest(1);' };
  for (const [at, { page, text }] of [misuse, ...examples].entries()) {
    writeFileSync(join(folder, "e2e", `${page.replace(/\W/g, "-")}-${at}.ts`), text);
  }
  const compilerOptions = { rootDirs: [".", "../.."] };
  const project = {
    extends: "../../tsconfig.json",
    compilerOptions,
    include: ["e2e"],
    exclude: [],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(project));
  const tsc = join(ROOT, "node_modules/typescript-native/bin/tsc");
  const { stdout } = spawnSync(process.execPath, [tsc], { cwd: folder, encoding: "utf8" });
  // The tests' own code, which they import, is not held to the compiler.
  const errors = stdout.split("\n").filter((line) => /^\w/.test(line));
  expect(errors).toEqual([expect.stringMatching(/^e2e\/misuse-0\.ts\(2,/)]);
});
