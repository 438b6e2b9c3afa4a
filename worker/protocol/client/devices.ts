import { z } from "zod";
import type { LinkStatus } from "../../../relay/link/guest.ts";
import { nameSchema, type Right } from "../../../relay/link/terms.ts";
import type { PairedDevice } from "../runner.ts";
import { link } from "./fields.ts";
import { takes } from "./operation.ts";

export type { PairedDevice, Right };

/** A runner that this device has paired with. All but `status` is as it last said. */
export interface RunnerView {
  id: string;
  name: string;
  /** The relay's host. */
  relay: string;
  relayAddress: string;
  status: LinkStatus;
  rights: Right[];
  folders: string[];
  confined: boolean;
}

/** It is sent whole, at once and on each change. `code` is that of a pairing under way. */
export interface DevicesTopic {
  key: unknown;
  event: { type: "devices"; runners: RunnerView[]; code?: string };
}

const runner = z.object({ runner: z.string() });
const device = runner.extend({ id: z.string() });

export const deviceCommands = {
  /** Resolves once the runner's owner has approved. It ends any pairing that is under way. */
  "runner.pair": takes(z.object({ link, name: nameSchema })).returns<RunnerView>(),
  "runner.cancelPairing": takes(z.object({})).returns(),
  "runner.rename": takes(runner.extend({ name: nameSchema })).returns(),
  "runner.retry": takes(runner).returns(),
  /** Forgets the runner. It also revokes this device there, and says whether it could. */
  "runner.unpair": takes(runner).returns<{ revoked: boolean }>(),
  "runner.renameDevice": takes(device.extend({ name: nameSchema })).returns(),
  "runner.revokeDevice": takes(device).returns(),
};

export const deviceQueries = {
  /** Checks a link's form, and contacts nobody. */
  "runner.readLink": takes(z.object({ link })).returns<{ relay: string }>(),
  "runner.devices": takes(runner).returns<PairedDevice[]>(),
  /** The names of the folders in a shared folder. */
  "runner.folders": takes(runner.extend({ path: z.string() })).returns<string[]>(),
};
