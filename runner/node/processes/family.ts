import { readdirSync, readFileSync } from "node:fs";
import { statusOf } from "./status.ts";

/** In this time the system cannot have used up its process ids and begun again. */
const YOUNG_MS = 500;

/**
 * A detached process and all that it started: its process group and, on Linux, the other groups of
 * its session, such as the one that `timeout` makes. Only a daemon that calls `setsid` leaves it.
 */
export class Family {
  /** One that was alive at the last look, which spares the next look a search. */
  #witness?: number;
  readonly #bornAt = performance.now();

  constructor(readonly leader: number) {}

  get isAlive(): boolean {
    if (process.platform !== "linux") return signalGroup(this.leader, 0);
    if (this.#witness === undefined || this.#groupOf(this.#witness) === undefined) {
      this.#witness = this.#candidates().find((pid) => this.#groupOf(pid) !== undefined);
    }
    return this.#witness !== undefined;
  }

  /** Bubblewrap's init process outlives a command for a moment. Without a child, it is no job. */
  get hasJobs(): boolean {
    if (!this.isAlive) return false;
    const witness = this.#witness === undefined ? undefined : statusOf(this.#witness);
    if (process.platform !== "linux" || (witness && witness.program !== "bwrap")) return true;
    const all = everyProcess().flatMap((pid) => {
      const status = statusOf(pid);
      return status && !status.hasEnded ? { pid, ...status } : [];
    });
    return all.some(
      ({ pid, session, program }) =>
        session === this.leader &&
        (program !== "bwrap" || all.some(({ parent }) => parent === pid)),
    );
  }

  signal(signal: NodeJS.Signals): void {
    const others = process.platform === "linux" ? everyProcess() : [];
    for (const group of new Set([this.leader, ...others.map((pid) => this.#groupOf(pid))])) {
      if (group !== undefined) signalGroup(group, signal);
    }
  }

  /** Most commands are short, and then only the ids given out since the leader's need a look. */
  #candidates(): number[] {
    const count = lastProcessId() - this.leader + 1;
    if (performance.now() - this.#bornAt > YOUNG_MS || !(count > 0)) return everyProcess();
    return Array.from({ length: count }, (_, index) => this.leader + index);
  }

  /** Nothing, for a process that has ended or is not of this family. */
  #groupOf(pid: number): number | undefined {
    const status = statusOf(pid);
    return status?.session === this.leader && !status.hasEnded ? status.group : undefined;
  }
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

function everyProcess(): number[] {
  return readdirSync("/proc").map(Number).filter(Number.isInteger);
}

/** NaN where the system does not tell. */
function lastProcessId(): number {
  try {
    return Number(readFileSync("/proc/sys/kernel/ns_last_pid", "utf8"));
  } catch {
    return NaN;
  }
}
