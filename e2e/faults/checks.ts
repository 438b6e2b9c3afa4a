// What must hold after every round, whatever struck.
import type { TraceRecord } from "../../worker/protocol/trace.ts";
import { expect } from "../support/chat.ts";
import type { Plan } from "./plan.ts";
import { answerOf, commandsOf, messageOf, steeringOf } from "./script.ts";
import { type Lane, readLog, type Stage } from "./stage.ts";

/** What became of a command, by the result that the model was given. */
export type Fate = "ended" | "not run" | "unknown";

const RUNS: Record<Fate, number[]> = { ended: [1], "not run": [0], unknown: [0, 1] };

export async function checkLane(stage: Stage, lane: Lane, plan: Plan): Promise<Fate[]> {
  const { witness, model } = stage;
  const { sessionId, chat, name } = lane;
  expect(model.rejections, "no request is invalid").toEqual([]);

  const acknowledged = [...witness.acknowledged.get(sessionId)];
  const stored = await witness.stored(sessionId);
  const kept = stored.slice(0, acknowledged.length);
  expect(kept, `${name}: no acknowledged record is lost or changed`).toEqual(acknowledged);

  const payloads = stored.map(({ payload }) => payload);
  const last = payloads.findLast(({ type }) => type === "task_end");
  expect(last, `${name}: the task is completed`).toMatchObject({ outcome: "completed" });
  for (const text of [messageOf(plan.round), ...(plan.steers ? [steeringOf(plan.round)] : [])]) {
    const copies = payloads.filter((one) => one.type === "text" && one.text.includes(text));
    expect(copies, `${name}: "${text}" is delivered once`).toHaveLength(1);
  }

  const log = await readLog(stage, lane);
  const twice = log.filter((command, index) => log.indexOf(command) !== index);
  expect(twice, `${name}: no command runs twice`).toEqual([]);
  const fates = commandsOf(plan.round).map((command) => {
    const fate = fateOf(command, payloads);
    const runs = log.filter((line) => line === command).length;
    expect(RUNS[fate], `${name}: ${command} is reported as ${fate}`).toContain(runs);
    return fate;
  });

  await expect(chat.transcript, `${name}: the tab catches up`).toContainText(answerOf(plan.round));
  await expect(chat.message, `${name}: a sent message leaves the field`).toHaveValue("");
  await expect(chat.button("Stop"), `${name}: the tab sees the task end`).toBeHidden();
  return fates;
}

function fateOf(command: string, payloads: TraceRecord["payload"][]): Fate {
  const calls = payloads.filter(
    (one) => one.type === "tool_call" && one.arguments.includes(command),
  );
  const ids = calls.map((call) => call.tool_call_id);
  const results = payloads.filter(
    (one) => one.type === "tool_call_output" && ids.includes(one.tool_call_id),
  );
  expect(results, `${command} has one result`).toHaveLength(1);
  const [{ output }] = results;
  if (output.includes("outcome is unknown")) return "unknown";
  if (output.includes("not run")) return "not run";
  expect(output, `${command} has its whole output, once`).toBe(`ended ${command}\n`);
  return "ended";
}
