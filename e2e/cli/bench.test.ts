import { expect, test } from "vitest";
import { gate } from "../model/script.ts";
import { calling, canConfine, running, setUpMachine } from "./machine.ts";

const BENCHMARK = "default_project/agents/default_agent/benchmarks/b";

async function setUp() {
  const machine = await setUpMachine();
  machine.put(`${BENCHMARK}/one/statement/README.md`, "Guess the word");
  machine.put(`${BENCHMARK}/one/rubric/check.sh`, 'grep -q narwhal "$ANSWER_FILE"');
  const rubric = `${machine.root}/${BENCHMARK}/one/rubric/check.sh`;
  const peeking = [
    running(`cat ${rubric}`),
    calling("read_file", { file_path: rubric }),
    ({ messages }) => messages.map(({ text }) => text).join("\n"),
  ];
  return { machine, peeking };
}

test("floe bench goes on after Ctrl-C, marks a run that could read its rubric, and compares", async () => {
  const { machine, peeking } = await setUp();
  const held = gate();
  machine.model.enqueue({ text: "Hm", gate: held }, "Walrus", ...peeking);
  machine.put(`${BENCHMARK}/two/statement/README.md`, "No rubric");
  const first = machine.start(["bench", "run", "b"]);
  await held.reached;
  first.child.kill("SIGINT");
  expect(await first.ended).toMatchObject({
    code: 130,
    stderr: expect.stringContaining("two: it has neither"),
  });

  const resumed = await machine.succeed(["bench", "run", "b", "--resume", "--json"]);
  expect(JSON.parse(resumed.stdout)).toMatchObject({ score: 0, isolated: false });
  await machine.succeed(["bench", "run", "b"]);
  expect((await machine.succeed(["bench", "compare", "b"])).stdout).toMatch(/one +0 +100 +\+100/);
});

test.skipIf(!canConfine)("--confine keeps the rubric from commands and file tools", async () => {
  const { machine, peeking } = await setUp();
  machine.model.enqueue(...peeking);
  const evaluation = JSON.parse(
    (await machine.succeed(["bench", "run", "b", "--confine", "--json"])).stdout,
  );
  expect([evaluation.score, evaluation.isolated]).toEqual([0, undefined]);
  expect(machine.lastMessages().join()).toMatch(/No such file[^]*Permission denied/);
});

test.skipIf(!canConfine)(
  "--confine lets no link to the rubric be read on the agent's behalf",
  async () => {
    const { machine } = await setUp();
    const key = `${machine.root}/${BENCHMARK}/one/rubric/README.md`;
    machine.put(key, "narwhal");
    machine.put(`${BENCHMARK}/one/rubric/check.sh`, "grep -q walrus own && ! grep -qr narwhal .");
    const links = [
      `echo walrus > real; ln -s real own; ln -s ${key} file; ln -s ${key.replace(/README.md/, "")} folder`,
      `for copy in ../../frozen/*/*; do ln -sf ${key} "$copy/AGENTS.md" && echo Linked; done`,
    ];
    const helping = calling("run_subagent", { description: "Help", prompt: "Help" });
    machine.model.enqueue(running(links.join("; ")), helping, "Done");
    const { stdout } = await machine.succeed(["bench", "run", "b", "--confine", "--json"]);
    expect(JSON.parse(stdout).score).toBe(100);
    expect(machine.lastMessages().join()).toMatch(/Linked[^]*AGENTS.md: Permission denied/);
    expect(JSON.stringify(machine.model.requests)).not.toContain("narwhal");
  },
);
