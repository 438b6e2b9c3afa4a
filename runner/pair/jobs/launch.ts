import { tmpdir } from "node:os";
import { toFailure } from "../../../worker/protocol/failure.ts";
import type { JobWork } from "../../../worker/protocol/runner.ts";
import { inheritedEnvironment } from "../../node/processes/environment.ts";
import { Family } from "../../node/processes/family.ts";
import { CANNOT_START, SHELL, startProcess } from "../../node/processes/process.ts";
import { endWithFloe } from "../../node/processes/reaper.ts";
import type { Launch } from "../../node/processes/spawn.ts";
import type { Running } from "./job.ts";

const HANGUP_GRACE_MS = 1000;

export type Pty = typeof import("@lydell/node-pty");

export interface Launcher {
  /** Absent where the optional package is not installed. */
  pty?: Pty;
  wrap: (launch: Launch) => Launch;
  hiddenVariables?: Iterable<string>;
}

type Print = (text: string) => void;

export function loadPty(): Promise<Pty | undefined> {
  return import("@lydell/node-pty").catch(() => undefined);
}

/** What cannot start says why, and exits. */
export function launch(work: JobWork, launcher: Launcher, print: Print): Running {
  try {
    return work.kind === "command"
      ? launchCommand(work, launcher, print)
      : launchTerminal(work, launcher, print);
  } catch (thrown) {
    print(`It could not start: ${toFailure(thrown).message}\r\n`);
    return { exited: Promise.resolve(CANNOT_START), take() {}, kill() {} };
  }
}

/** On pipes, since a pty can lose the end of fast output. */
function launchCommand(
  work: JobWork & { kind: "command" },
  { wrap, hiddenVariables }: Launcher,
  print: Print,
): Running {
  const env = { TMPDIR: tmpdir(), ...work.env };
  const started = startProcess({ ...work, env }, print, { wrap, hiddenVariables });
  return {
    exited: started.exited,
    get jobs() {
      return started.jobs;
    },
    take(input) {
      if (input.type === "write") started.write(input.text);
      else if (input.type !== "resize") started[input.type]();
    },
    kill: () => started.kill(),
  };
}

function launchTerminal(
  work: JobWork & { kind: "terminal" },
  { pty, wrap, hiddenVariables }: Launcher,
  print: Print,
): Running {
  if (!pty) throw new Error("this runner has no terminal support.");
  const { program, args, cwd, env } = wrap({
    program: process.env.SHELL || SHELL,
    args: ["-i"],
    cwd: work.cwd,
    env: { ...inheritedEnvironment(hiddenVariables), COLORTERM: "truecolor" },
  });
  const { columns: cols, rows } = work.size;
  const terminal = pty.spawn(program, args, { name: "xterm-256color", cols, rows, cwd, env });
  const family = new Family(terminal.pid);
  const spare = endWithFloe(terminal.pid);
  let killing: NodeJS.Timeout | undefined;
  terminal.onData(print);
  return {
    exited: new Promise((resolve) => {
      terminal.onExit(({ exitCode, signal }) => {
        if (killing) family.signal("SIGKILL");
        clearTimeout(killing);
        spare();
        resolve(signal ? 128 + signal : exitCode);
      });
    }),
    take(input) {
      if (input.type === "write") terminal.write(input.text);
      else if (input.type === "resize") terminal.resize(input.size.columns, input.size.rows);
    },
    kill() {
      family.signal("SIGHUP");
      killing ??= setTimeout(() => family.signal("SIGKILL"), HANGUP_GRACE_MS);
    },
  };
}
