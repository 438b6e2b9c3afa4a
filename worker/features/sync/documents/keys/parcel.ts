// A device's keys, sealed to one other device. The rest of the space sees only that it exists.
import { z } from "zod";
import { concat, randomBytes } from "../../../../../relay/link/bytes.ts";
import { KEY_BYTES } from "../../../../../relay/link/terms.ts";
import { attempt } from "../../../../protocol/failure.ts";
import { decodeText, encodeText } from "../../../../state/text.ts";
import { Cipher, sealFor, unseal } from "../../crypto.ts";

const PURPOSE = concat([encodeText("floe sync keys 1")]);
const LINE_END = 10;

const parcelSchema = z.array(
  z.object({
    slot: z.string(),
    value: z.string(),
    /** The digest of a value that the sender was given, and has since changed to this one. */
    replaces: z.string().optional(),
  }),
);
export type Parcel = z.output<typeof parcelSchema>;

/** A line with a one-time key that is sealed to `linkKey`, and then the ciphertext. */
export async function sealParcel(linkKey: string, parcel: Parcel): Promise<Uint8Array> {
  const secret = randomBytes(KEY_BYTES);
  const plain = concat([encodeText(JSON.stringify(parcel))]);
  const sealed = await (await Cipher.of(secret)).encrypt(plain, PURPOSE);
  return concat([encodeText(`${await sealFor(linkKey, secret)}\n`), sealed]);
}

/** Gives nothing for what was altered, or sealed to another device. */
export async function openParcel(
  deviceKey: Uint8Array,
  bytes: Uint8Array,
): Promise<Parcel | undefined> {
  const end = bytes.indexOf(LINE_END);
  const secret = await unseal(deviceKey, decodeText(bytes.subarray(0, end)));
  if (secret?.length !== KEY_BYTES) return undefined;
  const plain = await (await Cipher.of(secret)).decrypt(concat([bytes.subarray(end + 1)]), PURPOSE);
  const parsed = await attempt(() => parcelSchema.parse(plain && JSON.parse(decodeText(plain))));
  return parsed.ok ? parsed.value : undefined;
}
