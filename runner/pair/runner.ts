import { realpath, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { Host, type HostOptions } from "../../relay/link/host.ts";
import { type Invitation, roomOf } from "../../relay/link/invitation.ts";
import { MAX_NAME_LENGTH } from "../../relay/link/terms.ts";
import { dialFromNode } from "../../relay/server/dial.ts";
import { type Failure, FloeError } from "../../worker/protocol/failure.ts";
import { isWithin } from "../../worker/protocol/paths.ts";
import { prepareConfinement } from "../node/confinement/bubblewrap.ts";
import { absolutePath } from "../node/data-root.ts";
import { codeOf, ignoreMissing, onDisk } from "../node/disk-error.ts";
import { createDiskFiles } from "../node/files.ts";
import { takeLock } from "../node/lock.ts";
import { keyVariablesIn } from "../node/variables.ts";
import { type Attendance, Devices } from "./devices.ts";
import { type Home, loadIdentity, openHome } from "./home.ts";
import { Jobs } from "./jobs/jobs.ts";
import { loadPty } from "./jobs/launch.ts";
import { Roster } from "./roster.ts";
import type { WorkNews } from "./spaces/news.ts";
import { Spaces } from "./spaces/spaces.ts";

export interface RunnerOptions extends Pick<HostOptions, "relay" | "approve" | "onRelay"> {
  dataRoot: string;
  folders: string[];
  confine?: boolean;
  onDevice?: Attendance;
  onWork?: WorkNews;
}

export interface Runner {
  /** With links resolved. */
  folders: string[];
  devices: Devices;
  /** Why work that was handed over earlier could not be taken up. */
  problems: Failure[];
  invite(): Omit<Invitation, "relay">;
  /** Ends every job, and resolves once they are gone. */
  close(): Promise<void>;
}

/** Shares folders with paired devices, through a relay that it keeps trying to reach. */
export async function startRunner(options: RunnerOptions): Promise<Runner> {
  const home = await openHome(options.dataRoot);
  const folders = [...new Set(await Promise.all(options.folders.map((one) => shared(one, home))))];
  const trial = { folders, dataRoot: home.root, checkouts: join(home.checkouts, "trial") };
  const confine = options.confine ? prepareConfinement(trial) : undefined;
  const lock = await takeLock(home.root, "runner").catch(explainBusy);
  const identity = await loadIdentity(home);
  const room = await roomOf(identity.token);

  const stopped = new AbortController();
  const [devices, jobs] = [new Devices(home.devices), new Jobs(home.jobs)];
  const { onDevice: report = () => {}, onWork = () => {} } = options;
  const name =
    hostname()
      .replace(/\.local$/, "")
      .slice(0, MAX_NAME_LENGTH) || "runner";
  const hiddenVariables = new Set(await keyVariablesIn(createDiskFiles(options.dataRoot)));
  const shell = { confine, pty: await loadPty(), hiddenVariables };
  const machine = { name, home, folders, devices, jobs, report, ...shell };
  const spaces = new Spaces(machine, identity.secretKey, onWork);
  const roster = new Roster({ ...machine, spaces }, stopped.signal);
  devices.watch(stopped.signal);
  const problems = await spaces.startAll();
  const host = new Host({
    ...options,
    ...identity,
    dial: dialFromNode,
    signal: stopped.signal,
    name,
    admit: roster.admit,
    async approve(offer, signal) {
      const rights = await options.approve(offer, signal);
      if (rights.length === 0) return rights;
      await devices.add({ key: offer.key, name: offer.name, rights });
      roster.disconnect(offer.key);
      return rights;
    },
  });

  return {
    folders,
    devices,
    problems,
    invite: () => ({ room, secret: host.invitations.issue() }),
    async close() {
      stopped.abort();
      await spaces.close();
      await jobs.end(() => true, "The runner was stopped, and ended this command.");
      lock.release();
    },
  };
}

async function shared(given: string, home: Home): Promise<string> {
  const folder = await onDisk(given, () => realpath(absolutePath(given)).catch(ignoreMissing));
  if (!folder || !(await stat(folder)).isDirectory()) {
    throw new FloeError("bad_input", `${given} is not a folder.`);
  }
  if (isWithin(folder, home.root)) {
    throw new FloeError("bad_input", `${given} is Floe's own data, which cannot be shared.`);
  }
  return folder;
}

function explainBusy(thrown: unknown): never {
  if (!(thrown instanceof Error) || codeOf(thrown) !== "busy") throw thrown;
  const advice = "One runner can share several folders: floe pair DIR DIR…";
  throw new FloeError("busy", `The ${thrown.message} ${advice}`);
}
