import { defineCommand, type ExecResult } from "just-bash/browser";
import { shellQuote } from "../../../../worker/protocol/shell-quote.ts";
import { LAST_PID, START_JOB, WAIT } from "../job-syntax.ts";
import type { CreateCommands } from "./command.ts";

const NOT_A_CHILD = 127;

function result(exitCode: number, stdout = "", stderr = ""): ExecResult {
  return { stdout, stderr, exitCode };
}

/** `&`, `wait`, `jobs`, `ps`, `kill`, `nohup` and `disown`. `kill` ends a job whatever the signal. */
export const jobControl: CreateCommands = ({ call, jobs, live }) => {
  /** The jobs that a bare `wait` has yet to wait for. */
  const started: number[] = [];

  /** `%2` is the second job that `jobs` lists. */
  async function pidOf(word: string): Promise<number> {
    if (/^\d{1,9}$/.test(word)) return Number(word);
    if (!/^%\d+$/.test(word)) return -1;
    return (await call({ type: "listJobs" }))[Number(word.slice(1)) - 1]?.pid ?? -1;
  }

  async function nextExit(): Promise<number> {
    if (started.length === 0) return NOT_A_CHILD;
    const { pid, code } = await Promise.race(
      started.map(async (pid) => ({ pid, code: await call({ type: "awaitJob", pid }) })),
    );
    started.splice(started.indexOf(pid), 1);
    return code ?? NOT_A_CHILD;
  }

  async function list(args: string[]): Promise<ExecResult> {
    const lines = (await call({ type: "listJobs" })).map(({ pid, label }, index) =>
      args.includes("-p") ? `${pid}\n` : `[${index + 1}] ${pid} Running  ${label}\n`,
    );
    return result(0, lines.join(""));
  }

  return [
    defineCommand(
      START_JOB,
      async ([label = "", tree = "", ...arrays], { cwd, env, assignShellVariable }) => {
        const line = jobs.lineFor(tree, arrays);
        const pid = await call({
          type: "startJob",
          line,
          label,
          cwd,
          env: Object.fromEntries(env),
        });
        started.push(pid);
        await assignShellVariable?.(LAST_PID, String(pid));
        return result(0);
      },
    ),

    defineCommand(WAIT, async (args) => {
      if (args[0] === "-n") return result(await nextExit());
      const all = args.length === 0 ? started.splice(0) : [];
      for (const pid of all) await call({ type: "awaitJob", pid });
      let code: number | undefined = 0;
      for (const word of args) {
        code = await call({ type: "awaitJob", pid: await pidOf(word) });
        if (code === undefined) return result(NOT_A_CHILD, "", `wait: ${word}: no such job\n`);
      }
      return result(code);
    }),

    defineCommand("kill", async (args) => {
      const targets = args.filter((word, at) => !word.startsWith("-") && args[at - 1] !== "-s");
      if (targets.length === 0) return result(2, "", "usage: kill [-SIGNAL] PID...\n");
      let complaints = "";
      for (const word of targets) {
        const pid = await pidOf(word);
        const found = args.includes("-0")
          ? (await call({ type: "listJobs" })).some((job) => job.pid === pid)
          : await call({ type: "killJob", pid });
        if (!found) complaints += `kill: (${word}) - No such process\n`;
      }
      return result(complaints ? 1 : 0, "", complaints);
    }),

    defineCommand("jobs", list),
    defineCommand("ps", list),
    // No job is ever hung up on, so neither has anything to prevent.
    defineCommand("disown", () => Promise.resolve(result(0))),
    defineCommand("nohup", async (args, { exec, cwd, stdin }) => {
      if (args.length === 0 || !exec) return result(125, "", "usage: nohup COMMAND...\n");
      const line = args.map(shellQuote).join(" ");
      const run = (): Promise<ExecResult> =>
        exec(line, { cwd, stdin: stdin as unknown as string, stdinKind: "bytes" });
      return live.claim("nohup") ? live.during(run) : run();
    }),
  ];
};
