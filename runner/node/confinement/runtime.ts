// This machine's shell, for an agent that must see its own three folders and nothing else of Floe's.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Ground } from "../../../worker/index.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { isWithin } from "../../../worker/protocol/paths.ts";
import { prepareConfinement } from "./bubblewrap.ts";
import { type Bounds, createSharedFiles } from "./shared-files.ts";
import type { ProcessOptions } from "../processes/process.ts";
import { createLocalRuntime, type LocalRuntime } from "../runtime.ts";
import { withoutSecretFiles } from "../secret-files.ts";

export type OpenConfined = (ground: Ground, options: ProcessOptions) => LocalRuntime;

let temporary: string | undefined;

/** One for the process, however many engines it starts. */
function makeTemporary(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "floe-confined-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Each has a home folder and a /tmp of its own, where it can leave nothing for the next. */
function boundsOf(folders: string[]): Bounds {
  const own = mkdtempSync(join((temporary ??= makeTemporary()), "run-"));
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  return {
    folders: folders.map((one) => realpathSync(one)),
    dataRoot: own,
    checkouts: join(own, "own"),
  };
}

/** Fails with `bad_config` unless confinement works here and hides the data root. */
export function confinedRuntimes(root: string): OpenConfined {
  const trial = boundsOf([]);
  const confine = prepareConfinement(trial);
  const look = confine(
    { program: "test", args: ["-e", realpathSync(root)], cwd: "/", env: {} },
    trial,
  );
  if (spawnSync(look.program, look.args).status === 0) {
    const reason = `${root} lies among the system's folders, which stay readable`;
    throw new FloeError("bad_config", `--confine was refused, since ${reason}.`);
  }

  return (given, options) => {
    const bounds = boundsOf([given.workspace, given.agentState, given.scratchpad]);
    const [workspace = "", agentState = "", scratchpad = ""] = bounds.folders;
    if (isWithin(realpathSync(root), workspace)) {
      const reason = `the workspace holds Floe's own data, ${root}. Work in a narrower folder`;
      throw new FloeError("bad_config", `--confine was refused, since ${reason}.`);
    }
    const local = createLocalRuntime(
      { workspace, agentState, scratchpad },
      { ...options, wrap: (launch) => confine(launch, bounds) },
    );
    return { ...local, files: withoutSecretFiles(createSharedFiles(bounds)), isConfined: true };
  };
}
