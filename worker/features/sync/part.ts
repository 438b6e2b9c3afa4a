// What the parts of sync (documents, sessions, driving, handing over) are made with.
import type { Handler, Peer } from "../../../relay/link/peer.ts";
import type { Dial } from "../../../relay/link/socket.ts";
import type { Right } from "../../../relay/link/terms.ts";
import type { Feature, FeatureHost } from "../../feature.ts";
import type { Applicant, Member, Welcome } from "../../protocol/client/sync.ts";
import { type Failure, FloeError } from "../../protocol/failure.ts";
import type { Collection } from "./collection.ts";

/** A part is a feature of its own, with every hook. It is made also where no space exists. */
export type SyncPart = (sync: Sync, host: FeatureHost) => Feature;

/** This device's membership of a space. */
export interface Space {
  /** The same on every member, and no secret. */
  readonly id: string;
  readonly self: Member;
  /** Those that are in it now, this device too. */
  readonly members: Member[];
  /** Aborts when this device leaves or is removed, or the engine closes. */
  readonly signal: AbortSignal;
  /** With a member's `room` and `key`, all that a `Link` to it needs. */
  readonly link: { dial: Dial; relay: string; secretKey: Uint8Array };
  /** Adds a device, and is safe to repeat. Only a member with the right to a shell can. */
  admit(applicant: Applicant, rights: Right[]): Promise<Welcome>;
  /** For what others will pass on, and must not be able to forge. */
  sign(bytes: Uint8Array): Promise<string>;
  /** Also for a device that has left or was removed. It gives nothing for one that is unknown. */
  verify(deviceId: string, bytes: Uint8Array, signature: string): Promise<boolean | undefined>;
  /** Reads and sends all that there is now. Fails with `away`, `full` or whatever else stopped it. */
  flush(): Promise<void>;
}

export interface Sync {
  /** Its `Member.id`, also before any space exists. An engine without a link is "local". */
  deviceId(): Promise<string>;
  /** Set by the time of a part's `load`, and unset while this device is in none or was removed. */
  readonly space: Space | undefined;
  /** Also finds a device that has left or was removed. */
  nameOf(id: string): string | undefined;
  /** Called when `space` or its members have changed. */
  onChange(listener: () => void): void;

  /** Call it while the part is made. `open` runs for each space, once the engine has started. */
  collect(name: string, open: (space: Space) => Promise<Collection>): void;
  /** The collection may have more to send. It is cheap, and calls are gathered into one round. */
  changed(name: string): void;

  /** Answers the calls of a member that has connected to this device's room. It is set once. */
  receive(answer: (member: Member, peer: Peer) => Handler | Promise<Handler>): void;
  /** For the list of devices. */
  setOnline(id: string, online: boolean | undefined): void;
  /** Shows sync as needing attention until it is called without a problem. */
  flag(name: string, problem?: Failure): void;

  /** The space that this device is in, or else a new one at `relay`. */
  ensureSpace(founding: { relay: string; name: string }): Promise<Space>;
}

export function noSpace(): FloeError {
  return new FloeError("no_space", "This device does not sync with others.");
}
