import { renderUnicodeCompact } from "uqr";
import { type Invitation, invitationLink } from "../../../relay/link/invitation.ts";
import type { Words } from "../words/index.ts";
import { reachesOtherDevices, type Route } from "./route.ts";

/** The code's light modules are drawn, so they must be light in any theme. */
const [WHITE_ON_BLACK, PLAIN] = ["\x1b[97;40m", "\x1b[0m"];

export function describeInvitation(
  route: Route,
  invited: Omit<Invitation, "relay">,
  words: Words["pair"],
): string {
  const link = invitationLink(route.app, { ...invited, relay: route.relay });
  return [
    `\n${words.openLink}`,
    `  ${link}`,
    reachesOtherDevices(route) ? qrCodeOf(link) : words.noQrCode,
    words.keys,
  ].join("\n\n");
}

function qrCodeOf(link: string): string {
  const code = renderUnicodeCompact(link, { border: 2 });
  return process.stdout.isTTY ? code.replace(/^.+$/gm, `${WHITE_ON_BLACK}$&${PLAIN}`) : code;
}
