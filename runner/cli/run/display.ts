import type { TraceEvent } from "../../../worker/protocol/events.ts";
import type { ModelMessage, ToolCall, ToolOutput } from "../../../worker/protocol/messages.ts";
import type { Fragment } from "../../../worker/protocol/trace.ts";
import type { Happening } from "../../node/conversation.ts";
import { remark, type Style, styled } from "../print.ts";
import { oneLine, printable } from "../printable.ts";
import type { Words } from "../words/index.ts";
import { describeCall, diffLines, subagentLabel } from "./describe.ts";

const MAX_WIDTH = 200;
const FIRST_LINES = 8;
const LAST_LINES = 4;

interface Step {
  call: ToolCall;
  /** The output since the last line end. */
  pending: string;
  /** Whole lines so far. The first ones are shown as they come. */
  lines: number;
}

/** Shows a task as it runs: the model's words on stdout, and its steps on stderr. */
export class Display {
  #steps = new Map<string, Step>();
  /** The step whose output a line now printed would seem to be. */
  #current?: Step;
  #isMidLine = false;
  #hasStreamed = false;

  constructor(
    private readonly words: Words["run"],
    private readonly callOf: (id: string, origin?: string) => ToolCall | undefined,
  ) {}

  show(item: Happening): void {
    if (item.origin) this.#showSubagent(item, item.origin[0]);
    else if (!("payload" in item)) this.#showFragment(item);
    else if (item.type === "model_msg") this.#showMessage(item.payload);
    else if (item.type === "event_msg") this.#showEvent(item.payload);
  }

  /** Of a subagent only the steps are named; its answer comes as its parent's result. */
  #showSubagent(item: Happening, origin: string): void {
    if (item.type !== "event_msg" || item.payload.type !== "approval_decision") return;
    const call =
      item.payload.decision === "allow" && this.callOf(item.payload.tool_call_id, origin);
    if (!call) return;
    this.#current = undefined;
    this.#note(
      shortened(`${subagentLabel(origin)} ${call.name} ${describeCall(call).subject}`),
      "dim",
    );
  }

  #showFragment(fragment: Fragment): void {
    if (fragment.type === "partial_text") {
      this.#hasStreamed = true;
      this.#write(fragment.text);
      if (fragment.event_type === "stop") this.#endLine();
    } else if (fragment.type === "partial_thinking" && fragment.event_type === "start") {
      this.#note(this.words.thinking, "dim");
    } else if (fragment.type === "partial_tool_call_output") {
      const step = this.#stepOf(fragment.tool_call_id);
      if (step) this.#showLiveOutput(step, fragment.output);
    }
  }

  #showMessage(message: ModelMessage): void {
    if (message.type === "tool_call_output") {
      this.#showResult(message);
    } else if (message.type === "text" && message.role === "assistant" && !this.#hasStreamed) {
      this.#write(message.text);
      this.#endLine();
    }
  }

  #showEvent(event: TraceEvent): void {
    const { words } = this;
    if (event.type === "request_begin") this.#hasStreamed = false;
    if (event.type === "approval_request") this.#current = undefined;
    if (event.type === "approval_decision" && event.decision === "allow") {
      this.#turnTo(this.#stepOf(event.tool_call_id));
    }
    if (event.type === "compaction_begin") this.#note(words.compacting, "dim");
    if (event.type === "repetition_warning") this.#note(words.repeating);
    if (event.type === "goal_finished") this.#note(words.goal(event.outcome, event.rounds), "dim");
    if (event.type === "task_resumed") this.#note(words.resumed);
    if (event.type === "task_end" && event.outcome === "interrupted") this.#note(words.interrupted);
    if (event.type === "extension_notice") this.#note(words.extension[event.source](event.message));
    if (event.type === "config_ignored") this.#note(words.configIgnored(event.reason));
    if (event.type !== "request_end") return;
    this.#endLine();
    if (event.error_code === "interrupted") this.#note(words.cutAnswer);
    if (event.cut_off) this.#note(words.cutOff);
    if (event.retry_in_ms !== undefined) {
      this.#note(words.retrying(event.error_message ?? "", Math.ceil(event.retry_in_ms / 1000)));
    }
  }

  #showLiveOutput(step: Step, output: string): void {
    const lines = (step.pending + output).split("\n");
    step.pending = lines.pop() ?? "";
    for (const line of lines.slice(0, FIRST_LINES - step.lines)) {
      this.#turnTo(step);
      remark(indented(line), "dim");
      step.lines++;
    }
  }

  #showResult({ tool_call_id, output, change, stop_reason }: ToolOutput): void {
    const step = this.#stepOf(tool_call_id);
    const failed = stop_reason !== "completed";
    this.#turnTo(step);
    this.#steps.delete(tool_call_id);
    if (step?.call.name === "read_file" && !failed) return;

    const lines = change
      ? diffLines(printable(change.diff), styled).map((line) => `  ${line}`)
      : output
          .replace(/\n$/, "")
          .split("\n")
          .map((line, at, all) =>
            styled(indented(line), failed && at === all.length - 1 ? "red" : "dim"),
          );
    const left = lines.length - FIRST_LINES - LAST_LINES;
    if (left > 1) lines.splice(FIRST_LINES, left, styled(`  ${this.words.moreLines(left)}`, "dim"));
    for (const line of lines.slice(step?.lines)) remark(line);
  }

  #stepOf(callId: string): Step | undefined {
    const call = this.callOf(callId);
    if (call && !this.#steps.has(callId)) this.#steps.set(callId, { call, pending: "", lines: 0 });
    return this.#steps.get(callId);
  }

  /** Calls run together, so a step is named again whenever another has printed since. */
  #turnTo(step: Step | undefined): void {
    if (!step || step === this.#current) return;
    const { subject, otherArguments } = describeCall(step.call);
    const name = styled(`● ${oneLine(step.call.name)}`, "cyan");
    remark(`${name} ${shortened(oneLine(subject || otherArguments))}`);
    this.#current = step;
  }

  #note(text: string, style: Style = "yellow"): void {
    this.#endLine();
    remark(oneLine(text), style);
  }

  #write(text: string): void {
    if (text === "") return;
    // A file or a pipe gets the answer exactly.
    process.stdout.write(process.stdout.isTTY ? printable(text) : text);
    this.#isMidLine = !text.endsWith("\n");
  }

  #endLine(): void {
    if (this.#isMidLine) this.#write("\n");
  }
}

/** Of a line that redraws itself, as a progress bar does, only the last state counts. */
function indented(line: string): string {
  return `  ${shortened(printable(line.replace(/\r$/, "").split("\r").at(-1) ?? ""))}`;
}

function shortened(text: string): string {
  return text.length > MAX_WIDTH ? `${text.slice(0, MAX_WIDTH).toWellFormed()}…` : text;
}
