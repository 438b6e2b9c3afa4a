// All that a device is in a space follows from its own key and a random seat.
import { concat, fromText, randomBytes, toText } from "../../../../relay/link/bytes.ts";
import { roomOf } from "../../../../relay/link/invitation.ts";
import { KEY_BYTES, RIGHTS } from "../../../../relay/link/terms.ts";
import type { Applicant, Welcome } from "../../../protocol/client/sync.ts";
import { derive, deviceIdOf, linkKeyOf, sealFor, type Signer, signerOf } from "../crypto.ts";
import { SYNC_VERSION } from "../log/entry.ts";
import { signedOf, state } from "./statement.ts";

const SEAT_BYTES = 16;
const SPACE_ID_BYTES = 12;

export interface Seat {
  signer: Signer;
  roomToken: Uint8Array;
}

export async function seatOf(deviceKey: Uint8Array, seat: string): Promise<Seat> {
  return {
    signer: await signerOf(await derive(deviceKey, `signing ${seat}`)),
    roomToken: await derive(deviceKey, `room ${seat}`),
  };
}

export async function apply(
  deviceKey: Uint8Array,
  { name, kind }: Pick<Applicant, "name" | "kind">,
): Promise<Applicant> {
  const seat = toText(randomBytes(SEAT_BYTES));
  const { signer, roomToken } = await seatOf(deviceKey, seat);
  const [key, room] = [await linkKeyOf(deviceKey), await roomOf(roomToken)];
  return { name, kind, key, seat, signingKey: signer.publicKey, room };
}

/** In hexadecimal, since it names a folder on a runner. */
export async function spaceIdOf(secret: Uint8Array): Promise<string> {
  const id = (await derive(secret, "space id")).subarray(0, SPACE_ID_BYTES);
  return Array.from(id, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A space's secret ends with its founder's signing key, from which all admissions lead. */
export const founderOf = (secret: Uint8Array): string => toText(secret.subarray(KEY_BYTES));

/** Makes a space, as the welcome of its first member. */
export async function found(
  deviceKey: Uint8Array,
  { name, ...relay }: Pick<Welcome, "relay" | "pass"> & { name: string },
): Promise<Welcome> {
  const applicant = await apply(deviceKey, { name, kind: "browser" });
  const secret = concat([randomBytes(KEY_BYTES), fromText(applicant.signingKey)]);
  const member = { ...applicant, id: await deviceIdOf(applicant.key), rights: [...RIGHTS] };
  const { signer } = await seatOf(deviceKey, applicant.seat);
  const admission = await state(await spaceIdOf(secret), signer, { type: "admit", member });
  return {
    ...relay,
    version: SYNC_VERSION,
    secret: await sealFor(applicant.key, secret),
    statements: [signedOf(admission)],
  };
}
