import { expect, test } from "vitest";
import { AGENT_STATE, startRig } from "../host/testing/rig.ts";
import { agentDirectory, scratchpadDirectory } from "./layout.ts";
import { GLOBAL_SOUL } from "./prompt.ts";
import { encodeLike } from "./rewrite.ts";

const agent = { projectId: "default_project", agentId: "default_agent" };
const asNotepad = (text: string) =>
  Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");

test("a command that changes a person's file keeps its encoding and line ends", async () => {
  const rig = await startRig();
  await rig.command("session.create");
  const skill = "---\nname: own\ndescription: Mine\n---\nOld\n";
  const benchmark = `${agentDirectory(agent)}/benchmarks/own/benchmark_config.toml`;
  const edits = [
    {
      path: `${scratchpadDirectory(agent, rig.id())}/plans/a.md`,
      before: "---\nstatus: active\n---\nCafé\n",
      command: ["plan.setStatus", { path: "/scratchpad/plans/a.md", status: "done" }],
      after: "---\nstatus: done\n---\nCafé\n",
    },
    { path: GLOBAL_SOUL, before: "a\n", command: ["soul.set", { text: "b\n" }], after: "b\n" },
    {
      path: `${AGENT_STATE}/system_config.yaml`,
      before: "# Mine\nname: Old\n",
      command: ["agent.configure", { changes: [{ path: ["name"], value: "New" }] }],
      after: "# Mine\nname: New\n",
    },
    {
      path: `${AGENT_STATE}/mcp.json`,
      before: '{\n  "mcpServers": {\n    "a": { "command": "a" }\n  }\n}\n',
      command: ["mcp.remove", { name: "a" }],
      after: '{\n  "mcpServers": {\n  }\n}\n',
    },
    {
      path: `${AGENT_STATE}/skills/own/SKILL.md`,
      before: skill,
      command: ["skill.save", { name: "own", before: skill, text: `${skill}New\n` }],
      after: `${skill}New\n`,
    },
    {
      path: `${AGENT_STATE}/memory/user/MEMORY.md`,
      before: "# Mine\n- [a](a.md)\n",
      command: ["memory.delete", { scope: "user", file: "a.md" }],
      after: "# Mine\n",
    },
    {
      path: benchmark,
      before: '# Mine\ntitle = "Old"\ndescription = ""\nruns = 1\n',
      command: ["benchmark.save", { benchmarkId: "own", title: "New", description: "", runs: 1 }],
      after: '# Mine\ntitle = "New"\ndescription = ""\nruns = 1\n',
    },
  ];
  for (const { path, before, command, after } of edits) {
    await rig.files.write(path, asNotepad(before));
    await rig.command(command[0], { ...agent, agent, ...command[1] });
    const saved = Buffer.from(await rig.files.read(path)).toString("utf16le");
    expect.soft(saved, path).toBe(asNotepad(after).toString("utf16le"));
  }

  const schedule = `${AGENT_STATE}/schedule/daily.toml`;
  await rig.files.write(schedule, asNotepad('prompt = "Old"\n'));
  const fields = { prompt: "New", enabled: false, start_at: "2099-01-01T09:00", timezone: "UTC" };
  await rig.command("schedule.save", { ...agent, name: "daily", fields });
  expect(Buffer.from(await rig.files.read(schedule)).toString("utf16le")).toMatch(
    /^\uFEFF[^]*New.*\r\n/,
  );
});

test.each([
  ["lacks a character", Buffer.from("é\r\n", "latin1"), "é東\n", "é東\r\n"],
  ["would not be recognised", Buffer.from("abc\r\n", "utf16le"), "東京", "東京"],
  ["is UTF-8", Buffer.from("a\r\n"), "b\r\nc\n", "b\r\nc\r\n"],
])("text is saved as UTF-8 where the old encoding %s", (_, old, text, saved) => {
  expect(Buffer.from(encodeLike(old, text)).toString()).toBe(saved);
});
