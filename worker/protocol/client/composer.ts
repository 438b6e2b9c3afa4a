// What the composer does besides sending: attachments, the person's commands, plans, screenshots.
import { z } from "zod";
import { bytes, session } from "./fields.ts";
import { takes } from "./operation.ts";

export const PLAN_STATUSES = ["active", "done", "obsolete"] as const;
export type PlanStatus = (typeof PLAN_STATUSES)[number];

export interface Plan {
  name: string;
  /** As the agent writes it. */
  path: string;
  status: PlanStatus;
  modifiedAt: number;
}

const line = z.string().max(100_000).regex(/\S/, "There is no command after the !.");

export const composerCommands = {
  /** Hides an image or attachment from the model for good, and deletes an uploaded file. */
  "attachment.remove": takes(session.extend({ key: z.string().max(4096) })).returns(),

  /** Runs the person's own command to its end. The model sees it with its next request. */
  "shell.run": takes(session.extend({ line })).returns(),
  "shell.stop": takes(session).returns(),

  "plan.setStatus": takes(
    session.extend({ path: z.string(), status: z.enum(PLAN_STATUSES) }),
  ).returns(),

  /** Whether new contexts get the `screenshot` tool. */
  "screenshot.enable": takes(z.object({ enabled: z.boolean() })).returns(),
  /** Hands over what the person captured, ahead of approving the call. */
  "screenshot.give": takes(session.extend({ toolCallId: z.string(), bytes })).returns(),
};

export const composerQueries = {
  /** The most recently changed first. */
  "plan.list": takes(session).returns<Plan[]>(),
  "screenshot.isEnabled": takes(z.object({})).returns<boolean>(),
};
