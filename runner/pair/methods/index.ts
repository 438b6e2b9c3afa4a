import { join } from "node:path";
import type { Handler } from "../../../relay/link/peer.ts";
import type { Right } from "../../../relay/link/terms.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import {
  RUNNER_METHODS,
  RUNNER_PROTOCOL_VERSION,
  type RunnerDescription,
  type RunnerMethod,
} from "../../../worker/protocol/runner.ts";
import type { Confine } from "../../node/confinement/bubblewrap.ts";
import { type Bounds, createSharedFiles } from "../../node/confinement/shared-files.ts";
import { aboutThisMachine } from "../../node/runtime.ts";
import { type Caller, type Methods, rememberOutcomes } from "../caller.ts";
import type { Attendance, Devices } from "../devices.ts";
import type { Home } from "../home.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { Pty } from "../jobs/launch.ts";
import type { Spaces } from "../spaces/spaces.ts";
import { checkoutMethods } from "./checkouts.ts";
import { checkpointMethods, Histories } from "./checkpoints.ts";
import { deviceMethods } from "./devices.ts";
import { fileMethods } from "./files.ts";
import { jobMethods } from "./jobs.ts";
import { modelMethods } from "./models.ts";
import { spaceMethods } from "./spaces.ts";
import { webMethods } from "./web.ts";

const CONFINED =
  ". Confined to the shared folders and your own. Each command has its own process ids, so end jobs with kill_command";

/** What a runner offers to all of its devices. */
export interface Machine {
  name: string;
  home: Home;
  folders: string[];
  devices: Devices;
  jobs: Jobs;
  confine?: Confine;
  pty?: Pty;
  spaces: Spaces;
  /** Besides the providers' usual ones, the variables that hold a model's key. */
  hiddenVariables: Set<string>;
  isConnected: (device: string) => boolean;
  report: Attendance;
}

export type DeviceMethods = Methods<string>;

export function boundsOf(device: string, { home, folders }: Machine): Bounds {
  return { folders, dataRoot: home.root, checkouts: join(home.checkouts, device) };
}

export function describe({ confine, pty }: Machine, bounds: Bounds): RunnerDescription {
  const about = aboutThisMachine();
  return {
    about: { ...about, shell: about.shell + (confine ? CONFINED : "") },
    folders: bounds.folders,
    checkouts: bounds.checkouts,
    confined: confine !== undefined,
    hasTerminal: pty !== undefined,
  };
}

export function methodsFor(
  device: string,
  machine: Machine,
  bounds = boundsOf(device, machine),
): DeviceMethods {
  const { jobs, confine, pty, hiddenVariables } = machine;
  const files = createSharedFiles(bounds);
  const caller: Caller = { id: device, bounds, files, once: rememberOutcomes() };
  const histories = new Histories(
    caller,
    (session) => !machine.isConnected(device) && !jobs.isBusy(device, session),
  );
  return {
    async "runner.describe"({ version }) {
      if (version !== RUNNER_PROTOCOL_VERSION) {
        const older = version < RUNNER_PROTOCOL_VERSION ? "app" : "runner";
        throw new FloeError("runner_version", `The ${older} is too old for the other. Update it.`);
      }
      return describe(machine, bounds);
    },
    ...deviceMethods(caller, machine.devices, machine.isConnected),
    ...fileMethods(caller),
    ...jobMethods(caller, jobs, {
      pty,
      hiddenVariables,
      wrap: (launch) => confine?.(launch, bounds) ?? launch,
    }),
    ...checkoutMethods(caller, jobs, histories),
    ...checkpointMethods(caller, histories),
    ...spaceMethods(caller, machine),
    ...modelMethods,
    ...webMethods,
  };
}

/** Checks each call against the device's rights and the method's schema. */
export function handlerOf(methods: DeviceMethods, rights: Right[]): Handler {
  return (name, given, exchange) => {
    if (!isMethod(name)) {
      throw new FloeError("unknown_method", `This runner has no method "${name}". Update it.`);
    }
    const { right, input } = RUNNER_METHODS[name];
    if (right && !rights.includes(right)) {
      throw new FloeError("not_allowed", `This device was paired without the "${right}" right.`);
    }
    const { data, error } = input.safeParse(given);
    if (error) {
      const { path = [], message = "" } = error.issues[0] ?? {};
      throw new FloeError("bad_input", `${[name, ...path].join(" ")}: ${message}`);
    }
    return methods[name](data as never, exchange, rights);
  };
}

function isMethod(name: string): name is RunnerMethod {
  return Object.hasOwn(RUNNER_METHODS, name);
}
