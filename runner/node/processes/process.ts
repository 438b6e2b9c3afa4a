import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { constants } from "node:os";
import { delimiter, join } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Command, Process } from "../../../worker/index.ts";
import { toFailure } from "../../../worker/protocol/failure.ts";
import { codeOf } from "../disk-error.ts";
import { commandEnvironment } from "./environment.ts";
import { Family } from "./family.ts";
import { endWithFloe } from "./reaper.ts";
import { type Launch, spawnDetached, type Spawned } from "./spawn.ts";

/** How long a killed command has to tidy up, as git does with its lock files. */
const GRACE_MS = 1000;
/** What runs under sudo may be beyond our signals, and must not be waited for without end. */
const MAX_KILLS = 2;
const JOB_CHECK_MS = 50;
/** Input for a command that has left this much unread is dropped. */
const MAX_UNREAD_INPUT_BYTES = 8 * 1024 * 1024;
export const CANNOT_START = 126;

export const SHELL =
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "bash"))
    .find((path) => path.startsWith("/") && existsSync(path)) ?? "/bin/sh";

export interface ProcessOptions {
  /** Changes what is spawned, for example to put a sandbox around it. It refuses by throwing. */
  wrap?: (launch: Launch) => Launch;
  /** Variables of this process that commands must not inherit, besides the usual keys. */
  hiddenVariables?: Iterable<string>;
  /** What to inherit in place of this process's environment, asked for each command. */
  environment?: () => NodeJS.ProcessEnv | undefined;
  /** Lets Node exit while the command runs, which then ends the command. */
  unref?: boolean;
}

/** Runs a command line in this machine's shell. One that cannot start says why, and exits with 126. */
export function startProcess(
  { line, cwd, env, interactive = false }: Command,
  onOutput: (text: string) => void,
  { wrap = (launch) => launch, hiddenVariables, environment, unref = false }: ProcessOptions = {},
): Process {
  const launch = {
    program: SHELL,
    // Bash takes a socket on stdin for a remote login, and would read ~/.bashrc.
    args: [...(SHELL.endsWith("bash") ? ["--norc"] : []), "-c", line],
    cwd,
    env: { ...commandEnvironment(hiddenVariables, environment?.()), PWD: cwd, ...env },
  };
  try {
    return new LocalProcess(spawnDetached(wrap(launch), interactive), onOutput, unref);
  } catch (thrown) {
    const exited = nextTurn().then(() => reportFailure(thrown, onOutput));
    return { exited, write() {}, endInput() {}, interrupt() {}, kill() {} };
  }
}

class LocalProcess implements Process {
  readonly exited: Promise<number>;
  jobs?: Promise<undefined>;
  /** Absent once all have ended, since their ids may then be given to strangers. */
  #family?: Family;
  #killing?: NodeJS.Timeout;
  #kills = 0;
  #spare?: () => void;

  constructor(
    private readonly spawned: Spawned,
    onOutput: (text: string) => void,
    private readonly unref: boolean,
  ) {
    const { child, outputs } = spawned;
    // Each pipe has its own decoder, since a character may be split around the other's output.
    for (const output of outputs)
      output.setEncoding("utf8").on("data", onOutput).on("error", ignore);
    child.stdin?.on("error", ignore);
    if (unref) [child, child.stdin as Socket | null, ...outputs].forEach((one) => one?.unref());
    if (child.pid !== undefined) {
      this.#family = new Family(child.pid);
      this.#spare = endWithFloe(child.pid);
    }
    this.exited = new Promise<number>((resolve) => {
      child.on("error", (error) => resolve(reportFailure(error, onOutput)));
      child.on("exit", (code, signal) =>
        resolve(signal ? 128 + constants.signals[signal] : (code ?? 0)),
      );
    }).then(async (code) => {
      if (this.#killing) await this.#outliveFamily();
      else if (this.#family?.hasJobs) this.jobs = this.#outliveFamily();
      else this.#forgetFamily();
      await drainPipes();
      return code;
    });
  }

  write(text: string): void {
    const { stdin } = this.spawned.child;
    if (stdin?.writable && stdin.writableLength < MAX_UNREAD_INPUT_BYTES) stdin.write(text);
  }

  endInput(): void {
    this.spawned.child.stdin?.end();
  }

  interrupt(): void {
    this.#family?.signal("SIGINT");
  }

  kill(): void {
    if (!this.#family || this.#killing) return;
    this.#family.signal("SIGTERM");
    this.#killing = setInterval(() => {
      this.#family?.signal("SIGKILL");
      this.#kills++;
    }, GRACE_MS);
  }

  async #outliveFamily(): Promise<undefined> {
    while (this.#family?.isAlive && this.#kills <= MAX_KILLS) {
      await sleep(JOB_CHECK_MS, undefined, { ref: !this.unref });
    }
    this.#forgetFamily();
    await drainPipes();
    return undefined;
  }

  #forgetFamily(): void {
    this.#family = undefined;
    this.#spare?.();
    clearInterval(this.#killing);
    // A daemon may hold the pipes for ever, and closing them could end it.
    this.spawned.outputs.forEach((output) => output.unref());
  }
}

/** Whatever was written before now is read in the next whole turn of the event loop. */
async function drainPipes(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

function reportFailure(thrown: unknown, onOutput: (text: string) => void): number {
  onOutput(`The command could not start: ${causeOf(thrown)}\n`);
  return CANNOT_START;
}

function causeOf(thrown: unknown): string {
  switch (codeOf(thrown)) {
    case "E2BIG":
      return "it is too long for this system. Write it to a file, and run that.";
    // Node's own message would quote the value, which may be a secret.
    case "ERR_INVALID_ARG_VALUE":
      return "it or one of its variables holds a NUL character.";
    case "ENOENT":
      return `its folder or its shell does not exist (${toFailure(thrown).message}).`;
    default:
      return toFailure(thrown).message;
  }
}

function ignore(): void {}
