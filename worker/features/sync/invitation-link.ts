import { describe } from "../../../relay/link/error.ts";
import { type Invitation, invitationLink, readInvitation } from "../../../relay/link/invitation.ts";
import { FloeError } from "../../protocol/failure.ts";
import { fragmentIn, isSyncLink, SYNC_LINK_MARK } from "../../protocol/sync-link.ts";

export function fragmentOf(invitation: Invitation): string {
  return SYNC_LINK_MARK + invitationLink("", invitation).replace(/^.*#/, "");
}

export function readSyncLink(link: string): Invitation {
  try {
    if (isSyncLink(link)) return readInvitation(fragmentIn(link).slice(SYNC_LINK_MARK.length));
  } catch (thrown) {
    const { code, message } = describe(thrown);
    if (code === "link_version") throw new FloeError(code, message);
  }
  const advice = "This is not a whole link. Copy all of the link that the other device shows.";
  throw new FloeError("invitation_malformed", advice);
}
