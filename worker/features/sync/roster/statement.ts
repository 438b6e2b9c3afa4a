// What members say about the group. Each statement is signed alone, so anyone can pass it on.
import { z } from "zod";
import { concat, fromText, toText } from "../../../../relay/link/bytes.ts";
import { keySchema, nameSchema, rightsSchema } from "../../../../relay/link/terms.ts";
import { applicantSchema, type Welcome } from "../../../protocol/client/sync.ts";
import { encodeText } from "../../../state/text.ts";
import { deviceIdOf, isSigned, type Signer } from "../crypto.ts";

/** Members are named by their signing keys, which are new each time a device joins. */
const claimSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("admit"),
    member: applicantSchema.extend({ id: z.string(), rights: rightsSchema }),
  }),
  z.object({ type: z.literal("rename"), who: keySchema, name: nameSchema, count: z.int() }),
  /** Of those that `who` admitted, only those in `keeps` stay. It cannot add more afterwards. */
  z.object({ type: z.literal("revoke"), who: keySchema, keeps: z.array(keySchema) }),
  /** A sync key, sealed to each of these members. */
  z.object({ type: z.literal("key"), id: z.string(), boxes: z.record(keySchema, z.string()) }),
]);

export type Claim = z.infer<typeof claimSchema>;
export type Signed = Welcome["statements"][number];
export interface Statement<Kind extends Claim = Claim> extends Signed {
  claim: Kind;
}

const messageOf = (space: string, body: string): Uint8Array<ArrayBuffer> =>
  concat([encodeText(`floe sync statement ${space} ${body}`)]);

export async function state(space: string, signer: Signer, claim: Claim): Promise<Statement> {
  const body = JSON.stringify(claim);
  const signature = toText(await signer.sign(messageOf(space, body)));
  return { body, by: signer.publicKey, signature, claim };
}

/** Gives nothing for one that is forged, malformed or of another space. */
export async function verify(space: string, signed: Signed): Promise<Statement | undefined> {
  const { body, by, signature } = signed;
  try {
    if (!(await isSigned(by, messageOf(space, body), fromText(signature)))) return undefined;
    const claim = claimSchema.parse(JSON.parse(body));
    const isMisnamed =
      claim.type === "admit" && claim.member.id !== (await deviceIdOf(claim.member.key));
    return isMisnamed ? undefined : { body, by, signature, claim };
  } catch {
    return undefined;
  }
}

export const signedOf = ({ body, by, signature }: Signed): Signed => ({ body, by, signature });
