import { z } from "zod";
import { nameSchema } from "../../../relay/link/terms.ts";
import { APPROVAL_MODES } from "../settings.ts";
import { agentRef, ofAgent } from "./agents.ts";
import { model, session } from "./fields.ts";
import { takes } from "./operation.ts";
import { id } from "./place.ts";
import type { Member } from "./sync.ts";

const secrets = z.record(z.string(), z.string());
const approvalMode = z.enum(APPROVAL_MODES);

/** A hook, MCP server, custom tool or schedule, with all that decides what it does. */
const runnable = z.object({
  kind: z.string().regex(/^[a-z]+$/),
  key: z.string(),
  content: z.string(),
});
export type RunnableView = z.infer<typeof runnable>;

/** Such a schedule follows the conversation, and would stop at its new home unless approved there. */
export function isScheduleOf(sessionId: string, { kind, content }: RunnableView): boolean {
  return kind === "schedules" && content.includes(`"session_id":${JSON.stringify(sessionId)}`);
}

export const approvalSchema = runnable.omit({ content: true }).extend({ projectId: id });

/** What one runner is given for an agent's work. It goes over the paired link, and is not synced. */
export const kitSchema = z.object({
  agent: agentRef,
  model: model
    .extend({ baseUrl: z.string(), needsKey: z.boolean(), key: z.string().optional() })
    .optional(),
  vault: secrets.optional(),
  /** By the server's name. */
  mcpValues: z.record(z.string(), secrets).optional(),
  approves: z.array(runnable).max(500),
});
export type Kit = z.infer<typeof kitSchema>;

/** What the person can choose to send along. */
export interface Luggage {
  /** Why no runner can use the model. */
  obstacle?: string;
  hasKey: boolean;
  /** The model's host, if that name means another machine on the runner. */
  loopback?: string;
  /** The names of the vault's and the MCP servers' values. */
  secrets: string[];
  runnables: RunnableView[];
}

/** Another browser of the space, which is not on a runner's own list. */
export type Stranger = Pick<Member, "id" | "name" | "rights">;

const onRunner = z.object({
  runner: z.string(),
  /** This device's name, should a space have to be made. */
  name: nameSchema,
});
const choices = onRunner.extend({
  sendsKey: z.boolean().default(false),
  sendsVault: z.boolean().default(false),
  approves: kitSchema.shape.approves.default([]),
  /** Members that the runner is to let in. */
  introduces: z.array(z.string()).default([]),
});

export const handoverCommands = {
  /** Brings a paired runner into the space, which is made if need be, and readies it for an agent. */
  "handover.equip": takes(choices.extend({ agent: agentRef, model: model.optional() })).returns<{
    member: string;
  }>(),
  /** Equips the runner, and then begins the move. */
  "handover.toRunner": takes(
    choices.extend({ ...session.shape, approval_mode: approvalMode.default("read-only") }),
  ).returns(),
  /** Asks the session's home to give it to this device. */
  "handover.takeBack": takes(session).returns(),
  "handover.introduce": takes(onRunner.extend({ member: z.string() })).returns(),

  /** For the home. Resolves once the wish is stored; `summary.handover` and `home` tell the rest. */
  "handover.begin": takes(
    session.extend({ device: z.string(), approval_mode: approvalMode.optional() }),
  ).returns(),
  "handover.cancel": takes(session).returns(),

  /** For an engine in a runner, from that runner. Fails unless the model can then be opened. */
  "handover.unpack": takes(kitSchema).returns(),
  "handover.withdraw": takes(z.object({ approvals: z.array(approvalSchema) })).returns(),
};

export const handoverQueries = {
  "handover.luggage": takes(ofAgent.extend({ model: model.optional() })).returns<Luggage>(),
  "handover.strangers": takes(z.object({ runner: z.string() })).returns<Stranger[]>(),
  /** The space's members, each with its id as a paired runner if it is one. */
  "handover.members": takes(z.object({})).returns<(Member & { runner?: string })[]>(),
};
