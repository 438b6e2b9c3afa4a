// A space's engine works as a tab does: through the runner's methods, in the name of a paired
// device. So the same folders, confinement and once-only commands hold for both.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { RIGHTS } from "../../../relay/link/terms.ts";
import type { OwnRunner } from "../../../worker/index.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { runnerIdOf } from "../../../worker/protocol/runner-runtime.ts";
import { LOCAL_RUNTIME } from "../../node/runtime.ts";
import { boundsOf, describe, handlerOf, type Machine, methodsFor } from "../methods/index.ts";
import type { Charter } from "./charter.ts";

/** A temporary or a named workspace. Any other folder of the root may hold keys. */
const WORKSPACE = /^(\/[\p{L}\p{N}_][^/]*(\/agents\/[^/.][^/]*)?)\/workspaces\/[^/.][^/]*$/u;
/** Work without a sponsor can still be packed up and taken back, or deleted. */
const PACKING = /^(checkpoint\.(take|list|read|revisions)|session\.release)$/;
const NOBODY = "nobody";

export function ownRunner(machine: Machine, root: string, charter: Charter): OwnRunner {
  async function requireShell(device: string | undefined): Promise<void> {
    const rights = device === undefined ? [] : await machine.devices.rightsOf(device);
    if (rights.includes("shell")) return;
    throw new FloeError(
      "not_allowed",
      "No device that may run commands on this runner answers for this conversation. Take it back, and hand it over from one that may.",
    );
  }

  function placeOf(workspace: string): string {
    if (!WORKSPACE.test(workspace)) {
      throw new FloeError("no_workspace", `The runner has no workspace ${workspace}.`);
    }
    mkdirSync(join(root, workspace), { recursive: true });
    return join(root, workspace);
  }

  return {
    requireSponsor: (tenancy) => requireShell(charter.sponsorOf(tenancy)),

    open(tenancy, given, runtime = LOCAL_RUNTIME) {
      const sponsor = charter.sponsorOf(tenancy);
      // A session that has just left is packed up from checkpoints that are kept under this name.
      const device = charter.lastSponsorOf(tenancy.session) ?? NOBODY;
      const isShared = runnerIdOf(runtime) !== undefined;
      const workspace = isShared ? given : placeOf(given);
      const bounds = {
        ...boundsOf(device, machine),
        ...(!isShared && { workspace }),
      };
      const handle = handlerOf(methodsFor(device, machine, bounds), [...RIGHTS]);
      return {
        id: isShared ? runtime : LOCAL_RUNTIME,
        workspace,
        description: describe(machine, bounds),
        async handle(method, input, exchange) {
          if (!PACKING.test(method)) await requireShell(sponsor);
          return handle(method, input, exchange);
        },
      };
    },
  };
}
