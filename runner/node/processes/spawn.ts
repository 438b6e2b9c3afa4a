import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import { closeSync } from "node:fs";
import { Socket } from "node:net";
import { takePipes } from "./pipes.ts";

/** A program to run, in full. */
export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface Spawned {
  child: ChildProcess;
  /** Its stdout and stderr. */
  outputs: Socket[];
}

/** Starts a program in a session of its own, so that it has no terminal to prompt on. */
export function spawnDetached({ program, args, cwd, env }: Launch, withInput: boolean): Spawned {
  const options: SpawnOptions = { cwd, env, detached: true };
  const input = withInput ? "pipe" : "ignore";
  const pipes = process.platform === "linux" ? takePipes() : undefined;
  if (!pipes) {
    const child = spawn(program, args, { ...options, stdio: [input, "pipe", "pipe"] });
    return { child, outputs: [child.stdout, child.stderr].filter((end) => end instanceof Socket) };
  }
  const outputs = pipes.map(({ reader }) => new Socket({ fd: reader, writable: false }));
  const writers = pipes.map(({ writer }) => writer);
  try {
    return { child: spawn(program, args, { ...options, stdio: [input, ...writers] }), outputs };
  } catch (thrown) {
    outputs.forEach((output) => output.destroy());
    throw thrown;
  } finally {
    writers.forEach((writer) => closeSync(writer));
  }
}
