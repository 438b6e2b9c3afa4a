import { existsSync, readFileSync } from "node:fs";

export interface ProcessStatus {
  program: string;
  /** It is a zombie, which in a container without an init may stay for ever. */
  hasEnded: boolean;
  parent: number;
  group: number;
  session: number;
  /** In clock ticks since the machine started. */
  start: string;
}

/** What Linux says of a process, if there is one with this id. */
export function statusOf(pid: number): ProcessStatus | undefined {
  // Most have ended, and a failed read costs several times as much as this look.
  if (!existsSync(`/proc/${pid}`)) return undefined;
  try {
    // The fields follow the program's name, which may itself hold spaces and brackets.
    const [, program = "", rest = ""] =
      /\((.*)\) (.*)/s.exec(readFileSync(`/proc/${pid}/stat`, "utf8")) ?? [];
    const fields = rest.split(" ");
    const [state, parent, group, session] = fields;
    const start = fields[19] ?? "";
    return {
      program,
      hasEnded: state === "Z",
      parent: Number(parent),
      group: Number(group),
      session: Number(session),
      start,
    };
  } catch {
    return undefined;
  }
}
