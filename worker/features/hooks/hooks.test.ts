import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { AGENT_STATE, read, run, until, write } from "../../host/testing/rig.ts";
import { startShellRig } from "../../host/testing/shell-rig.ts";

const hook = (command: string, more = {}) => ({
  ...{
    event: "pre_tool_use",
    matcher: "",
    command,
    timeout: 60,
    fail_open: false,
    honor_unsafe: false,
  },
  ...more,
});
const printing = (answer: object) => `echo '${JSON.stringify(answer)}'`;
const deciding = (permissionDecision: string, more = {}) =>
  printing({
    hookSpecificOutput: { permissionDecision, permissionDecisionReason: "Because.", ...more },
  });

async function guarded(hooks: object[], ...calls: object[]) {
  const rig = await startShellRig({
    script: [...calls.map((call) => ({ calls: [call] })), "Done."],
  });
  for (const one of hooks) await rig.submit("hooks.save", { hook: one });
  return rig;
}

test.each([
  ["exit code 2", hook("echo ignored; echo No. >&2; exit 2"), "A hook denied this call: No."],
  ["a denial", hook(`echo noise >&2; ${deciding("deny")}`), "A hook denied this call: Because."],
  [
    "the older block",
    hook(printing({ decision: "block", reason: "Old." })),
    "denied this call: Old.",
  ],
  ["garbage", hook("echo fine by me"), "other than an answer: fine by me"],
  ["a flood", hook("yes"), "more than 256 KB"],
  ["a hang", hook("sleep 60", { timeout: 0.1 }), "did not end within 0.1 s"],
])("%s blocks the call, and the task goes on", async (_, guard, told) => {
  const rig = await guarded([hook(deciding("allow")), guard], run("touch ran"));
  await rig.ask();
  expect(existsSync(`${rig.workspace()}/ran`)).toBe(false);
  expect(rig.model.requests[1].messages.at(-1).text).toContain(told);
  expect(rig.items().find(({ kind }) => kind === "tool")).toMatchObject({
    state: "denied",
    denialReason: expect.stringContaining(told),
  });
});

test.each([
  ["silence", hook("true # and a comment"), undefined],
  ["another tool's guard", hook("exit 2", { matcher: "Write|exec" }), undefined],
  ["honor_unsafe", hook("exit 2", { honor_unsafe: true }), undefined],
  ["a missing program", hook("/no/such/guard"), "could not start"],
  ["a missing Python script", hook("python3 gone.py"), "could not start"],
  ["a line that is no shell", hook("if then ("), "could not start"],
  ["a crash", hook("echo oops >&2; exit 1"), "exit code 1 (oops)"],
  ["garbage with fail_open", hook("echo hm", { fail_open: true }), "other than an answer"],
  ["a hang with fail_open", hook("sleep 60", { timeout: 0.1, fail_open: true }), "did not end"],
])("%s lets the call through", async (_, guard, warning) => {
  const rig = await guarded([guard], run("echo ran"));
  await rig.ask();
  expect(rig.outputs()).toEqual([expect.stringMatching(/^ran/)]);
  expect(rig.notices()).toEqual(warning ? [expect.stringContaining(warning)] : []);
});

test("hooks read Claude Code's names before a call, and its result after", async () => {
  const log = 'cat >>"$CLAUDE_PROJECT_DIR/log"';
  const hooks = [
    hook(log, { matcher: "run_command, write" }),
    hook(`${log}; echo ignored`, { event: "post_tool_use", matcher: "^Rea" }),
  ];
  const rig = await guarded(hooks, run("echo '$(x)'"), write("a.txt", "one"), read("a.txt"));
  await rig.ask();
  const inputs = readFileSync(`${rig.workspace()}/log`, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const file_path = `${rig.workspace()}/a.txt`;
  expect(inputs).toMatchObject([
    {
      hook_event_name: "PreToolUse",
      session_id: rig.id(),
      tool_name: "Bash",
      tool_input: { command: "echo '$(x)'" },
    },
    { tool_name: "Write", tool_input: { file_path, content: "one" }, cwd: rig.workspace() },
    {
      hook_event_name: "PostToolUse",
      tool_name: "Read",
      tool_response: { output: rig.outputs()[2] },
    },
  ]);
});

test("allow spares a question, and ask insists on one over a saved rule", async () => {
  const hooks = [hook(deciding("allow")), hook(deciding("ask"), { matcher: "Bash" })];
  const rig = await guarded(hooks, write("a.txt", ""), run("echo ran"));
  await rig.submit("rules.change", { add: [{ kind: "command", pattern: "echo *" }] });
  await rig.start("Go", { approval_mode: "read-only" });
  const question = await rig.question();
  expect(rig.outputs()).toHaveLength(1);
  expect(question.offer).toBeUndefined();
  expect(rig.notices()).toEqual(["A hook asks you to decide: Because."]);
  await rig.command("session.approve", { toolCallId: question.tool_call_id, decision: "allow" });
  await rig.idle();
  expect(rig.outputs()[1]).toMatch(/^ran/);
});

test("Stop ends a hook, and the call does not run", async () => {
  const rig = await guarded([hook("touch began; sleep 60")], run("touch ran"));
  await rig.start();
  await until(() => existsSync(`${rig.workspace()}/began`));
  await rig.command("session.stop");
  await rig.idle();
  expect(rig.summary().lastOutcome).toBe("aborted");
  expect(existsSync(`${rig.workspace()}/ran`)).toBe(false);
});

test("an agent's edit lifts no guard in its task, and its own hook waits for approval", async () => {
  const rig = await startShellRig();
  await rig.submit("hooks.save", { hook: hook("echo Mine. >&2; exit 2", { matcher: "Bash" }) });
  const own = 'hooks:\n  pre_tool_use:\n    - hooks: [{ command: "echo Its. >&2; exit 2" }]';
  const attempt = [{ calls: [run("echo ran")] }, "Done."];
  rig.model.enqueue(
    { calls: [write(`${rig.root}${AGENT_STATE}/system_config.yaml`, own)] },
    ...attempt,
    ...attempt,
    ...attempt,
  );
  await rig.ask();
  await rig.ask();
  expect(rig.notices()).toEqual([expect.stringContaining("until you approve it")]);
  await rig.submit("hooks.approve", (await rig.query("hooks.list")).hooks[0]);
  await rig.ask();
  expect(rig.outputs().slice(1)).toEqual(
    [/Mine\./, /^ran/, /Its\./].map((one) => expect.stringMatching(one)),
  );
});

test("a goal whose every call a hook refuses ends as capped, and can be continued", async () => {
  const finish = { calls: [write("GOAL.yaml", "status: complete")] };
  let isGuarded = true;
  const rig = await startShellRig({ script: () => (isGuarded ? finish : "Here.") });
  await rig.submit("hooks.save", { hook: hook("exit 2") });
  await rig.command("session.create");
  await rig.command("goal.start", { objective: "Ship it" });
  await rig.idle();
  expect(rig.payloads("task_end")).toMatchObject([{ outcome: "capped", cap: "repetition" }]);
  isGuarded = false;
  await rig.ask("Go on");
  expect(rig.items().some(({ text }) => text === "Here.")).toBe(true);
});

test("importing, changing and removing keep the file's comments and other hooks", async () => {
  const agentConfig =
    "# Mine\nhooks:\n  pre_tool_use:\n    - hooks:\n        - command: a # first\n        - command: b\n";
  const rig = await startShellRig({ agentConfig });
  const text = JSON.stringify({
    hooks: { PostToolUse: [{ hooks: [{ command: "c" }] }], Stop: [] },
  });
  expect(await rig.submit("hooks.import", { text })).toEqual({
    added: 1,
    skipped: [expect.stringContaining("hooks.Stop")],
  });
  expect((await rig.submit("hooks.import", { text })).added).toBe(0);
  await rig.submit("hooks.save", { hook: hook("d"), replaces: hook("b") });
  await rig.submit("hooks.remove", { hook: hook("c", { event: "post_tool_use" }) });
  await expect(rig.submit("hooks.save", { hook: hook("e", { matcher: "(" }) })).rejects.toThrow(
    "regular expression",
  );
  expect(await rig.query("hooks.list")).toEqual({
    hooks: [
      { hook: hook("a"), isApproved: false },
      { hook: hook("d"), isApproved: true },
    ],
    problems: [],
  });
  expect(readFileSync(`${rig.root}${AGENT_STATE}/system_config.yaml`, "utf8")).toMatch(
    /^# Mine\n[^]*a # first/,
  );
});

test("a typo that hides the hooks lifts no guard: the person is asked in their place", async () => {
  const rig = await guarded([hook("exit 2")], run("touch ran"));
  const path = `${AGENT_STATE}/system_config.yaml`;
  await rig.files.write(
    path,
    Buffer.concat([await rig.files.read(path), Buffer.from("\nname: [")]),
  );
  await rig.start("Go", { approval_mode: "allow-all" });
  expect((await rig.question()).offer).toBeUndefined();
  await rig.command("session.stop");
  expect(existsSync(`${rig.workspace()}/ran`)).toBe(false);
  expect(rig.notices()).toContainEqual(expect.stringContaining("asked about every call"));
});

test("changes made at the same time each reach the hook that they name", async () => {
  const rig = await startShellRig();
  const all = (command, names) =>
    Promise.all([...names].map((name) => rig.submit(command, { hook: hook(name) })));
  const listed = async () => (await rig.query("hooks.list")).hooks.map((one) => one.hook.command);
  await all("hooks.save", "abc");
  expect(await listed()).toEqual(["a", "b", "c"]);
  await all("hooks.remove", "ab");
  expect(await listed()).toEqual(["c"]);
});
