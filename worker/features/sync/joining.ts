import { Backoff } from "../../../relay/link/backoff.ts";
import { describe } from "../../../relay/link/error.ts";
import { acceptInvitation, Link } from "../../../relay/link/guest.ts";
import type { Invitation } from "../../../relay/link/invitation.ts";
import type { Dial } from "../../../relay/link/socket.ts";
import type { Grant } from "../../../relay/link/terms.ts";
import { type Welcome, welcomeSchema } from "../../protocol/client/sync.ts";
import { FloeError } from "../../protocol/failure.ts";
import { JOIN } from "./room.ts";
import { apply } from "./roster/seat.ts";

const PATIENCE_MS = 20_000;
/** The inviter may be on its way back to the relay, as a phone is after its link was shared. */
const KNOCKS = 9;

/** The link's own words speak of a runner. */
const REWORDED: Record<string, string> = {
  host_absent: "The other device is not online. Keep Floe open on it, and try again.",
  invitation_unknown: "The other device does not know this link. Make a new one there.",
  dropped: "The other device closed the connection. Make a new link there.",
  room_full: "Too many devices are connected to the other one. Try again in a moment.",
  link_version: "The two devices run different versions of Floe. Update the older one.",
};

export interface Joining extends Invitation {
  dial: Dial;
  secretKey: Uint8Array;
  name: string;
  signal: AbortSignal;
  onCode(code: string): void;
}

async function meet(joining: Joining): Promise<Grant> {
  const backoff = new Backoff();
  for (let knocks = 1; ; knocks++) {
    try {
      return await acceptInvitation(joining);
    } catch (thrown) {
      if (describe(thrown).code !== "host_absent" || knocks === KNOCKS) throw thrown;
    }
    await backoff.wait(joining.signal);
  }
}

/** Pairs by the invitation, then asks for the welcome over a connection that proves its key. */
export async function askToJoin(joining: Joining): Promise<Welcome> {
  const done = new AbortController();
  const signal = AbortSignal.any([joining.signal, done.signal]);
  try {
    const applicant = await apply(joining.secretKey, { name: joining.name, kind: "browser" });
    const { key: hostKey } = await meet(joining);
    const link = new Link({ ...joining, hostKey, signal });
    const patience = AbortSignal.timeout(PATIENCE_MS);
    const answer = await link
      .persist((peer) => peer.call(JOIN, applicant, { signal }), patience)
      .catch((thrown: unknown) => {
        throw patience.aborted ? new FloeError("dropped", "") : thrown;
      });
    // The inviter may know the relay by an address that only it can reach.
    return { ...welcomeSchema.parse(answer), relay: joining.relay };
  } catch (thrown) {
    if (joining.signal.aborted) throw new FloeError("cancelled", "Pairing was cancelled.");
    const { code, message } = describe(thrown);
    throw new FloeError(code, REWORDED[code] ?? message);
  } finally {
    done.abort();
  }
}
