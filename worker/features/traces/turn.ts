import type { ApprovalDecision, TaskOutcome } from "../../protocol/events.ts";
import type { StopReason, ToolCall, ToolOutput } from "../../protocol/messages.ts";
import { NO_TALLY } from "../../protocol/tally.ts";
import {
  ACTIVITIES,
  type Activity,
  type Stretch,
  type TimeSplit,
  type ToolStep,
  type TraceStep,
} from "../../protocol/trace-views.ts";

const ARGUMENTS_LENGTH = 300;
/** PenguinHarness records no question, only the decision. One that comes sooner was not a person's. */
const LEAST_HUMAN_MS = 100;

export const NO_TIME: TimeSplit = { approval: 0, model: 0, tool: 0, retry: 0, other: 0 };

export function statusOf(reason: StopReason): TraceStep["status"] {
  if (reason === "aborted") return "stopped";
  return reason === "completed" ? reason : "failed";
}

/** A slice would keep the whole of a long string alive. */
export function startOf(text: string, length: number): string {
  return text.length > length ? [...text.slice(0, length)].join("").toWellFormed() : text;
}

/** The steps of one turn, and where its time went. */
export class Turn {
  prompt = "";
  answer = "";
  outcome?: TaskOutcome;
  tally = NO_TALLY;
  breaks = 0;
  end: number;
  readonly steps: TraceStep[] = [];

  #openCalls = new Map<string, ToolStep>();
  #openStretches = new Map<TraceStep, Stretch>();
  #time?: TimeSplit;

  constructor(
    readonly sequence: number,
    readonly start: number,
    /** False for a turn without Floe's own events. */
    readonly isNative: boolean,
  ) {
    this.end = start;
  }

  get time(): TimeSplit {
    const stretches = (): Stretch[] => this.steps.flatMap((step) => step.stretches);
    return (this.#time ??= splitTime(stretches(), this.start, this.end));
  }

  /** What is under way lasts at least until `at`. */
  reach(at: number): void {
    this.end = Math.max(this.end, at);
    for (const stretch of this.#openStretches.values()) stretch.end = Math.max(stretch.end, at);
    this.#time = undefined;
  }

  begin(step: TraceStep, activity: Activity, at: number): void {
    if (this.#openStretches.get(step)?.activity === activity) return;
    const stretch = { activity, start: at, end: at };
    step.stretches.push(stretch);
    this.#openStretches.set(step, stretch);
  }

  pause(step: TraceStep): void {
    this.#openStretches.delete(step);
  }

  addCall(call: ToolCall, sequence: number, start: number): void {
    const isWhole = call.stop_reason === "completed";
    const step: ToolStep = {
      kind: "tool",
      sequence,
      start,
      stretches: [],
      name: call.name,
      arguments: startOf(call.arguments, ARGUMENTS_LENGTH),
      status: isWhole ? "running" : statusOf(call.stop_reason),
    };
    this.steps.push(step);
    this.#openCalls.set(call.tool_call_id, step);
  }

  ask(callId: string, at: number): void {
    const step = this.#openCalls.get(callId);
    if (step) this.begin(step, "approval", at);
  }

  decide({ tool_call_id, decision }: ApprovalDecision, at: number): void {
    const step = this.#openCalls.get(tool_call_id);
    if (!step) return;
    this.pause(step);
    if (!this.isNative && at - step.start >= LEAST_HUMAN_MS) {
      step.stretches.push({ activity: "approval", start: step.start, end: at });
    }
    if (decision === "allow") this.begin(step, "tool", at);
    else step.status = "denied";
  }

  addResult(output: ToolOutput, sequence: number, at: number): void {
    const step = this.#openCalls.get(output.tool_call_id);
    if (!step) return;
    this.#openCalls.delete(output.tool_call_id);
    const run = this.#openStretches.get(step);
    this.pause(step);
    // An approved call may have waited for an earlier one on the same file.
    if (run?.activity === "tool" && output.duration_ms !== undefined) {
      run.start = Math.min(run.end, Math.max(run.start, at - output.duration_ms));
    }
    step.result = sequence;
    if (step.status === "denied") return;
    step.status = output.exit_code ? "failed" : statusOf(output.stop_reason);
  }

  /** Nothing more will be recorded of what is under way. */
  abandon(): void {
    for (const step of [...this.#openStretches.keys(), ...this.#openCalls.values()]) {
      if (step.status === "running") step.status = "unfinished";
    }
    this.#openStretches.clear();
  }
}

/** Gives each moment to one activity, so that calls which ran together count once. */
function splitTime(stretches: Stretch[], start: number, end: number): TimeSplit {
  const within = (at: number): number => Math.min(Math.max(at, start), end);
  const edges = stretches.flatMap((stretch) => [
    { at: within(stretch.start), activity: stretch.activity, change: 1 },
    { at: within(stretch.end), activity: stretch.activity, change: -1 },
  ]);
  const [time, active] = [{ ...NO_TIME }, { ...NO_TIME }];
  let reached = start;
  for (const { at, activity, change } of edges.sort((a, b) => a.at - b.at)) {
    time[ACTIVITIES.find((one) => active[one] > 0) ?? "other"] += at - reached;
    active[activity] += change;
    reached = at;
  }
  time.other += end - reached;
  return time;
}
