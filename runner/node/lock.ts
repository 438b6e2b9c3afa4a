import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, unlinkSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FloeError } from "../../worker/protocol/failure.ts";
import { housekeepingPath } from "./data-root.ts";
import { codeOf, ignoreMissing, onDisk } from "./disk-error.ts";
import { statusOf } from "./processes/status.ts";

/** Two that ask at the same moment both step back, and try again after a random pause. */
const MAX_PAUSE_MS = 40;
const FORMAT = "v1";

export interface Lock {
  /** False once someone has deleted its file. */
  isHeld(): boolean;
  release(): void;
}

interface Holder {
  file: string;
  name: string;
  host: string;
  pid: number;
  /** Tells the process from a later one with the same id. */
  start: string;
}

let knownStart: string | undefined;
const heldHere = new Set<string>();
process.on("exit", () => heldHere.forEach(remove));

/**
 * Takes the lock `name` of a data root, or fails with `busy`. Each contender makes a file of its
 * own and then looks for others, so clearing away a dead holder can never remove a live one.
 */
export function takeLock(root: string, name: string, tries = 5): Promise<Lock> {
  const folder = locksFolder(root);
  const words = [FORMAT, name, hostname(), process.pid, ownStart(), randomUUID()];
  const file = join(folder, words.map(encodeURIComponent).join("@"));
  const release = (): void => {
    heldHere.delete(file);
    remove(file);
  };

  return onDisk(folder, async () => {
    if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
    for (let left = tries; ; left--) {
      writeFileSync(file, "");
      heldHere.add(file);
      const rival = liveHolders(root, name).find((one) => one.file !== file);
      if (!rival) return { isHeld: () => existsSync(file), release };
      release();
      if (left <= 1) throw busy(rival);
      await sleep(Math.random() * MAX_PAUSE_MS);
    }
  });
}

export function locksFolder(root: string): string {
  return housekeepingPath(root, "locks");
}

/** Whether a file in that folder is another process's. */
export function isForeignLock(fileName: string): boolean {
  return fileName.split("@")[3] !== String(process.pid);
}

export function lockedNames(root: string): Set<string> {
  return new Set(liveHolders(root).map(({ name }) => name));
}

/** Clears away the files of the dead. */
function liveHolders(root: string, only?: string): Holder[] {
  const folder = locksFolder(root);
  const prefix = `${FORMAT}@${only === undefined ? "" : `${encodeURIComponent(only)}@`}`;
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((entry) => {
    if (!entry.startsWith(prefix)) return [];
    const [, name = "", host = "", pid, start = ""] = entry.split("@").map(decodeURIComponent);
    const holder = { file: join(folder, entry), name, host, pid: Number(pid), start };
    if (isAlive(holder)) return [holder];
    remove(holder.file);
    return [];
  });
}

function remove(file: string): void {
  try {
    unlinkSync(file);
  } catch (thrown) {
    ignoreMissing(thrown);
  }
}

/** When in doubt, as about another machine's process, the holder counts as alive. */
function isAlive({ host, pid, start }: Holder): boolean {
  if (host !== hostname()) return true;
  if (pid === process.pid) return [start, ""].includes(ownStart()) || start === "";
  try {
    process.kill(pid, 0);
  } catch (thrown) {
    return codeOf(thrown) === "EPERM";
  }
  const actual = startOf(pid);
  return actual === start || actual === "" || start === "";
}

/** Asked for each lock, and on macOS it takes a process to find out. */
function ownStart(): string {
  return (knownStart ??= startOf(process.pid));
}

/** When a process began, in the system's own terms, or "" if the system does not tell. */
function startOf(pid: number): string {
  if (process.platform === "linux") {
    const status = statusOf(pid);
    return status?.hasEnded ? "ended" : (status?.start ?? "");
  }
  try {
    const options = { env: { LC_ALL: "C", TZ: "UTC" }, encoding: "utf8" } as const;
    return execFileSync("/bin/ps", ["-o", "lstart=", "-p", String(pid)], options).trim();
  } catch {
    return "";
  }
}

function busy({ name, host, pid, file }: Holder): FloeError {
  const advice =
    host === hostname()
      ? ". Wait for it, or end it."
      : ` on ${host}. If it is gone, delete ${file}`;
  return new FloeError("busy", `${name} is in use by process ${pid}${advice}`);
}
