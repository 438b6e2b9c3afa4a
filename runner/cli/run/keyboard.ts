import { openSync } from "node:fs";
import { createInterface } from "node:readline";
import { ReadStream } from "node:tty";

/** Whether a person is watching and can answer. Their terminal is not stdin if text was piped in. */
export function hasKeyboard(): boolean {
  return process.stdin.isTTY || process.stderr.isTTY;
}

/** One typed line, or nothing at Ctrl-D, on `signal` or without a terminal. */
export async function readTypedLine(signal?: AbortSignal): Promise<string | undefined> {
  const input = process.stdin.isTTY ? process.stdin : openTerminal();
  if (!input) return undefined;
  // The terminal itself edits the line, so Ctrl-C stays a signal.
  const lines = createInterface({ input, terminal: false, signal });
  try {
    if (!input.readableEnded) for await (const line of lines) return line;
    return undefined;
  } finally {
    lines.close();
    if (input !== process.stdin) input.destroy();
  }
}

function openTerminal(): ReadStream | undefined {
  try {
    return new ReadStream(openSync("/dev/tty", "r"));
  } catch {
    return undefined;
  }
}
