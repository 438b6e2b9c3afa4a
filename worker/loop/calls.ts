import type { Clock } from "../ports.ts";
import type { ToolCall } from "../protocol/messages.ts";
import { approve } from "./approval.ts";
import { abandoned, denied, NOT_RUN, outputOf } from "./results.ts";
import type { Task } from "./task.ts";
import type { ReadyCall, Toolbox } from "./toolbox.ts";

/** A glance that takes longer is stored and shown as running, like any other call. */
const GLANCE_MS = 25;

interface Started {
  ready: ReadyCall;
  done: Promise<void>;
}

/**
 * Answers the calls of the last reply. Approvals go one at a time and approved calls run together.
 * A failed write stops them all, and is thrown once none is still running.
 */
export async function answerCalls(parent: Task): Promise<void> {
  const failure = new AbortController();
  const task = { ...parent, signal: AbortSignal.any([parent.signal, failure.signal]) };
  const fail = (thrown: unknown): void => failure.abort(thrown);
  const started: Started[] = [];

  for (const { call, decision } of task.context.unanswered) {
    if (task.signal.aborted) break;
    const ready = task.toolbox.prepare(call);
    if (decision) {
      // Only a crash leaves a call that is decided and has no result.
      const rejoined = decision.decision === "allow" ? rejoining(ready) : undefined;
      if (!rejoined) task.journal.append(outputOf(call, abandoned(decision)));
      else started.push({ ready: rejoined, done: runCall(task, call, rejoined).catch(fail) });
      continue;
    }
    if (ready.kind === "invalid") {
      task.journal.append(outputOf(call, ready.result));
      continue;
    }
    const turn = Promise.all(
      started.filter((one) => precedes(one.ready, ready)).map((one) => one.done),
    );
    const verdict = await approve(task, call, ready, turn).catch(fail);
    if (!verdict) break;
    task.journal.append({ type: "approval_decision", tool_call_id: call.tool_call_id, ...verdict });
    if (verdict.decision === "allow") {
      started.push({ ready, done: runCall(task, call, ready, turn).catch(fail) });
    } else {
      task.journal.append(outputOf(call, denied(verdict)));
    }
  }
  const done = Promise.all(started.map((one) => one.done));
  const areGlances = started.every((one) => one.ready.isGlance);
  if (started.length > 0 && !(areGlances && (await endsWithin(GLANCE_MS, done, task.clock)))) {
    await task.journal.save().catch(fail);
  }
  await done;
  failure.signal.throwIfAborted();
}

async function endsWithin(ms: number, work: Promise<unknown>, clock: Clock): Promise<boolean> {
  const ended = new AbortController();
  void work.then(() => ended.abort("ended"));
  await clock.sleep(ms, ended.signal);
  return ended.signal.aborted;
}

function rejoining(ready: ReturnType<Toolbox["prepare"]>): ReadyCall | undefined {
  return ready.kind === "ready" && ready.rejoin ? { ...ready, run: ready.rejoin } : undefined;
}

/** Calls on one file keep their order, and a command sees the files written before it. */
function precedes(earlier: ReadyCall, later: ReadyCall): boolean {
  if (earlier.file === undefined) return false;
  if (later.file === undefined) return earlier.permission === "rw";
  return earlier.file === later.file && (earlier.permission === "rw" || later.permission === "rw");
}

async function runCall(
  task: Task,
  call: ToolCall,
  ready: ReadyCall,
  turn?: Promise<unknown>,
): Promise<void> {
  const { journal, context, clock, signal } = task;
  try {
    // Append, then act: after a crash, the stored approval is what keeps it from running again.
    await Promise.all([ready.isGlance ? undefined : journal.save(), turn]);
  } catch (thrown) {
    journal.append(outputOf(call, NOT_RUN));
    throw thrown;
  }
  if (signal.aborted) {
    journal.append(outputOf(call, NOT_RUN));
    return;
  }

  const startedAt = clock.now();
  const fragment = { type: "partial_tool_call_output", tool_call_id: call.tool_call_id } as const;
  const emit = (event_type: "start" | "delta" | "stop", output = ""): void => {
    // Clients may not have a glance's call yet.
    if (!ready.isGlance) task.emit({ ...fragment, event_type, output });
  };
  emit("start");
  const result = await ready.run(signal, (output) => emit("delta", output));
  emit("stop");
  journal.append(outputOf(call, { ...result, duration_ms: clock.now() - startedAt }));
  // The last result shares a write with whatever the loop does next.
  if (context.unanswered.length > 0) await journal.save();
}
