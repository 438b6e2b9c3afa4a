import { expect, test } from "vitest";
import { userMessage } from "../../protocol/messages.ts";
import { TOUR_REQUEST, tourRequestIn } from "../../protocol/tour.ts";
import { createTourModel } from "./model.ts";

const clock = { now: () => 0, sleep: async () => {} };
const said = (text, sender?) => ({ role: "user", parts: [userMessage(text, sender)] });
const textOf = ({ parts }) => parts.map((part) => part.text ?? "").join("");

/** A new model for each reply, as after a reload. */
function ask(turns, signal = new AbortController().signal, onDelta = () => {}) {
  return createTourModel(clock).generate({ turns }, signal, onDelta);
}

async function play(runTool, request = TOUR_REQUEST) {
  const turns = [said(request)];
  for (;;) {
    const reply = await ask(turns);
    const calls = reply.parts.filter((part) => part.type === "tool_call");
    turns.push({ role: "assistant", parts: reply.parts });
    if (calls.length === 0) return { reply, turns };
    const results = calls.map(({ name, tool_call_id, arguments: input }) => ({
      name,
      tool_call_id,
      stop_reason: "completed",
      output: "",
      ...runTool(name, JSON.parse(input)),
    }));
    turns.push({ role: "tool", results });
  }
}

test("the closing words hold what the commands printed, and no usage is reported", async () => {
  const reports = ["Mate 1 9.00\n", "Chai 7 70.50\nMate 1 9.00\n"];
  const { reply, turns } = await play((_name, { cmd }) =>
    cmd === "bash report.sh" ? { output: reports.shift() } : {},
  );
  expect(textOf(reply)).toContain("**Chai earns the most:** $70.50 from 7 cups.");
  expect(textOf(reply)).toContain("Mate seemed to be ahead");
  expect(textOf(reply)).toContain("| Mate | 1 | $9.00 |");
  expect(Object.keys(reply)).toEqual(["parts", "ending"]);

  const ids = turns.flatMap((turn) => turn.results ?? []).map((result) => result.tool_call_id);
  expect(new Set(ids).size).toBe(7);
});

test("asked in Chinese, it answers in Chinese, off the script too", async () => {
  const { reply, turns } = await play(() => ({ output: "Chai 7 70.50\n" }), tourRequestIn("zh-CN"));
  expect(textOf(reply)).toContain("**Chai 最赚钱**：卖出 7 杯，收入 $70.50。");
  expect(textOf(await ask([...turns, said("你好")]))).toContain("我只是脚本演示");
});

test("with no totals printed it makes none up", async () => {
  expect(textOf((await play(() => ({}))).reply)).toContain("printed no totals");
});

test.each([
  ["edit_file", { stop_reason: "aborted" }],
  ["exec_command", { exit_code: 127 }],
])("it stops and says so when %s ends with %j", async (tool, result) => {
  const { reply } = await play((name) => (name === tool ? result : {}));
  expect(textOf(reply)).toContain(`\`${tool}\` step did not go through`);
});

test("any other message is told that this is a script, and where to go", async () => {
  const { turns } = await play(() => ({}));
  for (const before of [[], turns]) {
    const reply = await ask([...before, said("What is 2 + 2?")]);
    expect(reply.parts).toHaveLength(1);
    expect(textOf(reply)).toMatch(/scripted.*Models/);
  }
});

test("a stop keeps what was said, and the tour can go on", async () => {
  const stop = new AbortController();
  const reply = await ask([said(TOUR_REQUEST)], stop.signal, () => stop.abort());
  expect(reply).toMatchObject({ parts: [{ thinking: "I need d" }], ending: { status: "aborted" } });

  const resumed = await ask([said(TOUR_REQUEST), said("[turn_aborted]", "harness")]);
  expect(resumed.parts.at(-1).name).toBe("write_file");
});

test("the deltas add up to the reply", async () => {
  const streamed = [];
  const { parts } = await ask([said(TOUR_REQUEST)], undefined, ({ index, text }) => {
    streamed[index] = (streamed[index] ?? "") + text;
  });
  expect(streamed).toEqual(parts.map((part) => part.thinking ?? part.text ?? part.arguments));
});
