import { z } from "zod";
import { textOfBytes } from "../../../relay/link/bytes.ts";
import { keySchema, nameSchema, type Right, rightsSchema } from "../../../relay/link/terms.ts";
import type { Failure } from "../failure.ts";
import { link } from "./fields.ts";
import { takes } from "./operation.ts";

export const MAX_MEMBERS = 32;

/** What a device says of itself when it asks to join a space. */
export const applicantSchema = z.object({
  name: nameSchema,
  kind: z.enum(["browser", "runner"]),
  /** Its static link key. */
  key: keySchema,
  /** Random, and new each time it joins. Its signing key and its room are derived from it. */
  seat: z.string().regex(textOfBytes(16)),
  signingKey: keySchema,
  /** Where it receives the other members, at the space's relay. */
  room: z.string().regex(/^[\w-]{1,64}$/),
});
export type Applicant = z.infer<typeof applicantSchema>;

/** A device in a space. */
export interface Member extends Applicant {
  /** Derived from `key`, so it is the same in every space and after joining again. */
  id: string;
  rights: Right[];
}

/** What an admitted device needs to enter. Only that device can open `secret`. */
export const welcomeSchema = z.object({
  version: z.number(),
  relay: z.url(),
  /** The operator's, which a relay may want again after it has lost the space. */
  pass: z.string().optional(),
  secret: z.string(),
  statements: z.array(z.object({ body: z.string(), by: keySchema, signature: z.string() })),
});
export type Welcome = z.infer<typeof welcomeSchema>;

export interface MemberView extends Pick<Member, "id" | "name" | "kind" | "rights"> {
  isSelf: boolean;
  /** Unset while that is not known. */
  online?: boolean;
}

export interface SpaceView {
  /** The relay's host. */
  relay: string;
  relayAddress: string;
  /** This device comes first. */
  members: MemberView[];
  /** `removed` is final: the device keeps what it had, and may leave or join again. */
  state: "synced" | "syncing" | "offline" | "attention" | "removed";
  /** Why it is not `synced`, in words for the person. */
  problems: Failure[];
  syncedAt?: number;
  /** In bytes, at the relay. */
  room?: { used: number; quota: number };
}

export interface InvitationView {
  /** What follows `/pair#` in the link. */
  fragment: string;
  expiresAt: number;
  /** A device has opened the link, and waits for `sync.answer`. */
  request?: { name: string; code: string };
}

/** It is sent whole, at once and on each change. `code` is that of this device's own joining. */
export interface SyncTopic {
  key: unknown;
  event: { type: "sync"; space?: SpaceView; invitation?: InvitationView; code?: string };
}

const relay = z.string().max(1000);
/** `pass` is for a relay whose operator asks for one. */
const relayChoice = z.object({ relay, pass: z.string().max(256).optional() });
const nothing = z.object({});
const member = z.object({ id: z.string() });

export const syncCommands = {
  /** Makes a space of one device. */
  "sync.create": takes(relayChoice.extend({ name: nameSchema })).returns(),
  /** For this device alone. It stays with the old relay unless the new one takes its data. */
  "sync.changeRelay": takes(relayChoice).returns(),
  /** Replaces any invitation that is open. `relay` is the address by which the guest reaches it. */
  "sync.invite": takes(z.object({ relay: relay.optional() })).returns<InvitationView>(),
  /** Answers the invitation's `request`. No rights is a refusal, and also withdraws the link. */
  "sync.answer": takes(z.object({ rights: rightsSchema, name: nameSchema.optional() })).returns(),
  /** Resolves once the inviter has approved and this device is a member. */
  "sync.join": takes(z.object({ link, name: nameSchema })).returns(),
  "sync.cancelJoining": takes(nothing).returns(),
  /** Joins with a welcome that came another way than by a link. It is safe to repeat. */
  "sync.enter": takes(z.object({ welcome: welcomeSchema })).returns(),
  "sync.rename": takes(member.extend({ name: nameSchema })).returns(),
  "sync.revoke": takes(member).returns(),
  /** This device keeps its data. `told` says whether the others could be told. */
  "sync.leave": takes(nothing).returns<{ told: boolean }>(),
  /** Resolves when all that there was has been read and sent, or fails with the reason. */
  "sync.now": takes(z.object({ reclaim: z.boolean().optional() })).returns(),
};

export const syncQueries = {
  /** Checks a link's form, and contacts nobody. */
  "sync.readLink": takes(z.object({ link })).returns<{ relay: string }>(),
  /** What a member needs to admit this device. It stores nothing. */
  "sync.applicant": takes(applicantSchema.pick({ name: true, kind: true })).returns<Applicant>(),
};
