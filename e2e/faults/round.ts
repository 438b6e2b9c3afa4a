// One round: a task in each lane at once, the planned faults, and the wait until all is quiet.
import { setTimeout as delay } from "node:timers/promises";
import type { TraceRecord } from "../../worker/protocol/trace.ts";
import { expect } from "../support/chat.ts";
import { STRIKES } from "./faults.ts";
import type { Plan } from "./plan.ts";
import { commandsOf, messageOf, steeringOf } from "./script.ts";
import { type Lane, readLog, type Stage } from "./stage.ts";
import { until } from "./until.ts";

export async function playRound(stage: Stage, plan: Plan): Promise<void> {
  const { lanes, witness, script } = stage;
  const message = messageOf(plan.round);
  const approval_mode = plan.asks ? "always-ask" : "allow-all";
  script.commandSeconds = plan.aims ? 0.5 : 0.05;
  for (const { sessionId, chat } of lanes) {
    await witness.submit("session.update", { sessionId, approval_mode });
    await chat.message.fill(message);
  }

  const [begun, ended] = [new Set<string>(), new Set<string>()];
  const commands: Promise<unknown>[] = [];
  let records = 0;
  script.beforeAnswer = async () => {
    await until("the witness sees both tasks begin", () => begun.size === lanes.length);
    await Promise.allSettled(commands);
  };
  witness.onRecord = (sessionId, record) => {
    records++;
    if (record.payload.type === "task_begin") begun.add(sessionId);
    if (record.payload.type === "task_end") ended.add(sessionId);
    const command = responseTo(record, plan);
    if (!command) return;
    const answer = witness.submit(command.name, { sessionId, ...command.input });
    // A refusal fails the round at its end.
    answer.catch(() => {});
    commands.push(answer);
  };

  // A reload may cut the key press short.
  const pressed = Promise.allSettled(lanes.map(({ chat }) => chat.page.keyboard.press("Enter")));
  if (plan.aims) {
    const [command] = commandsOf(plan.round);
    await until("a command begins", async () => (await readLog(stage, lanes[0])).includes(command));
  }
  for (const { kind, afterRecords, delayMs, chance } of plan.faults) {
    await until("the moment comes", () => records >= afterRecords || ended.size === lanes.length);
    await delay(delayMs);
    await STRIKES[kind](stage, chance);
  }
  await pressed;
  await Promise.all(lanes.map((lane) => sendIfLeft(lane, message, begun)));
  await until("both tasks end", () => ended.size === lanes.length);
  await Promise.all(commands);
}

/** What a person at another tab does on seeing a record. */
function responseTo({ payload }: TraceRecord, { round, steers }: Plan) {
  if (payload.type === "approval_request") {
    const input = { toolCallId: payload.tool_call_id, decision: "allow" };
    return { name: "session.approve", input };
  }
  if (payload.type === "request_end" && payload.retry_in_ms) return { name: "session.retryNow" };
  if (payload.type === "task_begin" && steers) {
    return { name: "queue.add", input: { text: steeringOf(round), when: "next_turn" } };
  }
  return undefined;
}

/** A message that a reload kept from the engine must still be in the field, and is sent again. */
async function sendIfLeft({ chat, sessionId }: Lane, message: string, begun: Set<string>) {
  await expect(chat.message).toBeVisible();
  if (begun.has(sessionId) || (await chat.message.inputValue()) !== message) return;
  await chat.message.press("Enter");
}
