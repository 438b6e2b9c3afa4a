// Runs commands under bubblewrap. They see the system's programs, the shared folders and the
// device's checkouts, and can write only the last two. The network stays open.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { isWithin } from "../../../worker/protocol/paths.ts";
import type { Launch } from "../processes/spawn.ts";
import { type Bounds, ownFolders } from "./shared-files.ts";

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix/store"];
/** Where a version manager keeps what the programs on `PATH` need. */
const BESIDE_PROGRAMS = ["lib", "libexec", "include", "versions"];

/** Ctrl-C is for the command. If bubblewrap died of it, a command that catches it would be orphaned. */
const IGNORING_INTERRUPTS = ["-c", 'trap "" INT; exec "$0" "$@"'];
const HEARING_INTERRUPTS = ["env", "--default-signal=INT"];

const LOADER_VARIABLE = /^(LD_|BASH_|GCONV_PATH$|ENV$|SHELLOPTS$|PS4$)/;

export type Confine = (launch: Launch, bounds: Bounds) => Launch;

/** Tries it once, and throws unless it works here. */
export function prepareConfinement(trial: Bounds): Confine {
  const programs = (process.env.PATH ?? "").split(delimiter).filter((one) => one.startsWith("/"));
  const isShared = (path: string): boolean => trial.folders.some((one) => isWithin(path, one));
  // A copy in a shared folder could be replaced by a confined command.
  const bubblewrap = programs
    .map((folder) => join(folder, "bwrap"))
    .find((path) => existsSync(path) && !isShared(realpathSync(path)));
  if (process.platform !== "linux" || !bubblewrap) {
    throw refusal("it needs bubblewrap, on Linux. Install it, as with: apt install bubblewrap");
  }
  // A command could move a folder above the data root, and find the keys there the next time.
  if (isShared(trial.dataRoot)) {
    throw refusal(
      `a shared folder holds Floe's own data, ${trial.dataRoot}. Share a narrower one.`,
    );
  }
  const readable = readableFolders(programs).filter((folder) => !isShared(folder));

  const confine: Confine = ({ program, args, cwd, env }, bounds) => ({
    program: "/bin/sh",
    args: [
      ...[...IGNORING_INTERRUPTS, bubblewrap],
      ...["--unshare-all", "--share-net", "--cap-drop", "ALL"],
      ...mounts(bounds, readable),
      ...["--chdir", cwd, "--", ...HEARING_INTERRUPTS, program, ...args],
    ],
    cwd,
    env: { ...withoutLoaderVariables(env), TMPDIR: "/tmp" },
  });

  const { program, args } = confine({ program: "true", args: [], cwd: "/", env: {} }, trial);
  const { status, stderr } = spawnSync(program, args, { encoding: "utf8" });
  if (status !== 0) throw refusal(`bubblewrap does not work here: ${stderr.trim()}`);
  return confine;
}

/** They would run code of the caller's choice on the way to bubblewrap, outside the confinement. */
function withoutLoaderVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOADER_VARIABLE.test(name)));
}

function refusal(reason: string): FloeError {
  return new FloeError("bad_config", `--confine was refused, since ${reason}`);
}

function readableFolders(programs: string[]): string[] {
  const installed = programs
    .filter((folder) => !isWithin(homedir(), folder))
    .flatMap((folder) => [folder, ...BESIDE_PROGRAMS.map((name) => join(dirname(folder), name))])
    .filter((folder) => !SYSTEM.some((system) => isWithin(folder, system)));
  // The resolver's settings are often a link into /run.
  const resolver = existsSync("/etc/resolv.conf") ? realpathSync("/etc/resolv.conf") : "/etc";
  return [...SYSTEM, ...new Set(installed), ...(isWithin(resolver, "/etc") ? [] : [resolver])];
}

/**
 * A later mount covers an earlier one. No source lies inside a writable mount, where a command
 * could put a link in its place.
 */
function mounts(bounds: Bounds, readable: string[]): string[] {
  const { folders, dataRoot, checkouts } = bounds;
  const standIn = (name: string, at: string): string[] => {
    mkdirSync(checkouts + name, { recursive: true });
    return ["--bind", checkouts + name, at];
  };
  const outermost = folders.filter(
    (one) => !folders.some((other) => one !== other && isWithin(one, other)),
  );
  mkdirSync(checkouts, { recursive: true });
  return [
    ...["--dev", "/dev", "--proc", "/proc"],
    ...standIn(".tmp", "/tmp"),
    ...standIn(".home", homedir()),
    ...readable.flatMap((folder) => ["--ro-bind-try", folder, folder]),
    ...outermost.flatMap((folder) => ["--bind", folder, folder]),
    ...["--tmpfs", dataRoot],
    ...ownFolders(bounds).flatMap((folder) => ["--bind", folder, folder]),
    ...["--remount-ro", dataRoot, "--remount-ro", "/"],
  ];
}
