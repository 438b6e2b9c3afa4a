// just-bash returns a script's output only at its end. To show it live, each command whose output
// would reach the terminal is given redirections, ahead of its own, to devices that lead there.
import { detach } from "./job-syntax.ts";
import { LiveRewrite } from "./live-rewrite.ts";
import {
  isInput,
  nameOf,
  type Redirection,
  type Statement,
  statementsOf,
  wordOf,
} from "./syntax.ts";
import type { Stream } from "./terminal.ts";

/** `/dev/live/STREAM`, then `/NAME` when the named command has the terminal all to itself. */
const DEVICE = /^\/dev\/live\/(stdout|stderr)(?:\/(.+))?$/;

export class LiveOutput extends LiveRewrite {
  readonly name = "live-output";

  /** The stream behind one of our devices. The shell opens them just before a command starts. */
  streamOf(path: string, opening: boolean): Stream | undefined {
    const [, stream, owner] = DEVICE.exec(path) ?? [];
    if (stream !== "stdout" && stream !== "stderr") return undefined;
    this.owner = opening ? owner : undefined;
    return stream;
  }

  protected redirect(statements: Statement[]): void {
    redirectAll(statements);
  }
}

/** Returns false at an `exec`, which may send all later output somewhere else. */
function redirectAll(statements: Statement[]): boolean {
  // Only here can a job's output go where it should; elsewhere `&` runs in the foreground.
  statements.filter(({ background }) => background).forEach(detach);
  for (const { commands, pipeStderr } of statements.flatMap(({ pipelines }) => pipelines)) {
    for (const [index, command] of commands.entries()) {
      const name = nameOf(command);
      if (name === "exec") return false;
      const isLast = index === commands.length - 1;
      const reachesTerminal = isLast && command.redirections.every(isInput);
      const inner = statementsOf(command);

      if (inner && reachesTerminal) {
        if (!redirectAll(inner)) return false;
      } else if (inner || (command.type === "SimpleCommand" && command.name)) {
        const owner = reachesTerminal && !name?.includes("/") ? name : undefined;
        if (!pipeStderr?.[index]) command.redirections.unshift(redirection(2, "stderr", owner));
        if (isLast) command.redirections.unshift(redirection(1, "stdout", owner));
      }
    }
  }
  return true;
}

function redirection(fd: number, stream: Stream, owner: string | undefined): Redirection {
  const value = `/dev/live/${stream}${owner ? `/${owner}` : ""}`;
  return { type: "Redirection", fd, operator: ">>", target: wordOf(value) };
}
