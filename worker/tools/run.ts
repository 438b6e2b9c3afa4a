import type { ToolResult } from "../loop/toolbox.ts";
import type { Clock, Runtime } from "../ports.ts";
import { attempt } from "../protocol/failure.ts";
import type { StopReason } from "../protocol/messages.ts";
import { headOf, OutputBuffer } from "./output.ts";
import type { Outcome, ToolContext } from "./tool.ts";

/** More live output than this would only slow the page down. */
const MAX_LIVE_LENGTH = 256 * 1024;

export interface RunOptions {
  runtime: Runtime;
  clock: Clock;
  timeoutMs: number;
  maxOutputLength: number;
  signal: AbortSignal;
  onOutput: (text: string) => void;
}

interface Ending extends Outcome {
  stop_reason: StopReason;
}

/** Runs a tool's work under its limits, and words whatever happens as a result. */
export async function runWithinLimits(
  work: (context: ToolContext) => Promise<Outcome>,
  { runtime, clock, timeoutMs, maxOutputLength, signal, onOutput }: RunOptions,
): Promise<ToolResult> {
  if (signal.aborted) return { stop_reason: "aborted", output: "[stopped before it began]" };

  const buffer = new OutputBuffer(maxOutputLength);
  const ended = new AbortController();
  const interrupted = new AbortController();

  function print(text: string): void {
    if (ended.signal.aborted) return;
    const room = MAX_LIVE_LENGTH - buffer.length;
    buffer.add(text);
    if (text.length <= room) onOutput(text);
    else if (room >= 0) onOutput(`${headOf(text, room)}\n[the rest is shown when it ends]\n`);
  }

  async function finish(): Promise<Ending> {
    const result = await attempt(() =>
      work({ runtime, signal: interrupted.signal, print, maxOutputLength, timeoutMs }),
    );
    if (!result.ok) return { stop_reason: "failed", output: result.error.message };
    const { exit_code, note } = result.value;
    const notes = [`[exit code ${exit_code}]`, note].filter(Boolean).join("\n");
    return exit_code
      ? { ...result.value, stop_reason: "failed", note: notes }
      : { ...result.value, stop_reason: "completed" };
  }

  async function interrupt(): Promise<Ending> {
    signal.addEventListener("abort", () => ended.abort(), { signal: ended.signal });
    await clock.sleep(timeoutMs, ended.signal);
    return signal.aborted
      ? { stop_reason: "aborted", note: "[stopped by the user; it may have done part of its work]" }
      : { stop_reason: "timeout", note: `[timed out after ${timeoutMs / 1000} s and was stopped]` };
  }

  const { output, note, ...ending } = await Promise.race([interrupt(), finish()]);
  // Without a reason, an abort gathers a stack trace.
  ended.abort("ended");
  if (ending.stop_reason === "aborted" || ending.stop_reason === "timeout") interrupted.abort();

  if (output) buffer.add(buffer.length > 0 ? `\n${output}` : output);
  const text = (await buffer.render(runtime)).toWellFormed() || "[no output]";
  return { ...ending, output: note ? `${text.replace(/\n$/, "")}\n${note}` : text };
}
