import { Buffer } from "buffer";
import { type CustomCommand, defineCommand, type ExecResult } from "just-bash/browser";
import type { Stream } from "../terminal.ts";
import { asStdout, type Shell } from "./command.ts";

export type ProgramContext = Parameters<Parameters<typeof defineCommand>[1]>[1];

/** A program's streams, which work alike on the terminal, in a pipe and on a file. */
export interface Streams {
  /** False if stdin is a pipe or a file; the first `read` then gives all of it. */
  liveInput: boolean;
  /**
   * Sends to the terminal at once, and to a pipe or a file at the end. Awaiting it keeps a flood
   * from running ahead of the reader.
   */
  write: (stream: Stream, output: Uint8Array | string) => Promise<void>;
  /** More of stdin (from the terminal, a line), or nothing at its end. It may be left pending. */
  read: () => Promise<Uint8Array | undefined>;
  /** Catches Ctrl-C until the program ends. Uncaught, it ends the whole line and its worker. */
  onInterrupt: (handler: (() => void) | undefined) => void;
}

/** `run` returns the exit code. */
export function defineProgram(
  { terminal, live, input }: Shell,
  name: string,
  run: (args: string[], streams: Streams, context: ProgramContext) => Promise<number>,
): CustomCommand {
  return defineCommand(name, async (args, context): Promise<ExecResult> => {
    const [liveOutput, liveInput] = [live.claim(name), input.claim(name)];
    const held: Record<Stream, Uint8Array[]> = { stdout: [], stderr: [] };
    const ended = new AbortController();
    // just-bash's stdin is a string with one character for each byte.
    let piped = context.stdin as unknown as string;

    const streams: Streams = {
      liveInput,
      async write(stream, output) {
        if (liveOutput) await terminal.write(stream, output);
        else held[stream].push(Buffer.from(output));
      },
      async read() {
        if (liveInput) {
          const line = await terminal.readLine(ended.signal);
          return line === undefined ? undefined : Buffer.from(line);
        }
        const bytes = piped ? Buffer.from(piped, "latin1") : undefined;
        piped = "";
        return bytes;
      },
      onInterrupt: (handler) => (terminal.onInterrupt = handler),
    };

    const outer = terminal.onInterrupt;
    try {
      const exitCode = await run(args, streams, context);
      const stderr = Buffer.concat(held.stderr).toString();
      return { ...asStdout(Buffer.concat(held.stdout)), stderr, exitCode };
    } finally {
      ended.abort();
      terminal.onInterrupt = outer;
    }
  });
}
