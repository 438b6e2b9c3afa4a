import { z } from "zod";
import { takes } from "./operation.ts";
import { inProject } from "./place.ts";

/** A schedule's file as a form shows it. Times are wall-clock times in `timezone`. */
const fields = z.object({
  prompt: z.string(),
  enabled: z.boolean(),
  start_at: z.string(),
  timezone: z.string(),
  period: z.string().optional(),
  end_at: z.string().optional(),
  session_id: z.string().optional(),
  workspace: z.string().optional(),
  provider: z.string().optional(),
  model_id: z.string().optional(),
});
export type ScheduleFields = z.output<typeof fields>;

const pathStep = z.string().regex(/^[^./\\][^/\\]*$/, "A name has no slash and no leading dot.");
const address = z.object({ agentId: pathStep, name: pathStep });
export type ScheduleAddress = z.output<typeof address>;
const placed = address.extend(inProject.shape);

export const lastRunSchema = z.object({
  at: z.number(),
  sessionId: z.string().optional(),
  /** Why it could not start. */
  problem: z.string().optional(),
});

export const skipSchema = z.object({ slot: z.number(), reason: z.enum(["late", "busy"]) });

/** The one device of a space that fires a schedule. */
export interface ScheduleDevice {
  id: string;
  name: string;
  kind?: "browser" | "runner";
  isSelf: boolean;
  /** It has left the space, so it will never give the schedule up. */
  isGone: boolean;
  /** Whether the schedule as it reads now is approved there. */
  isApproved: boolean;
  /** The device that has asked for it, or that its conversation has moved to. */
  movingTo?: { id: string; name: string };
  /** Whether this device may move it. */
  canMove: boolean;
}

export interface ScheduleView extends ScheduleAddress {
  status: "active" | "paused" | "unapproved" | "finished" | "broken";
  /** Of a broken file, only the prompt if even that. */
  fields: Partial<ScheduleFields>;
  problem?: string;
  next?: number;
  last?: z.output<typeof lastRunSchema>;
  /** The latest slot that did not run, if none has run since. */
  skipped?: z.output<typeof skipSchema>;
  /** Set where devices sync. `status` then speaks of that device. */
  device?: ScheduleDevice;
}

/** A run's prompt has reached a session, where it may wait behind another task. */
export interface ScheduleDelivered extends ScheduleAddress {
  type: "schedule_delivered";
  projectId: string;
  sessionId: string;
  isQueued: boolean;
}

/** It is sent whole, at once and on each change. */
export interface SchedulesTopic {
  key: { projectId?: string };
  event: { type: "schedules"; schedules: ScheduleView[]; agents: string[]; problem?: string };
}

export const scheduleCommands = {
  /** The person has seen these fields, so saving them approves them. */
  "schedule.save": takes(placed.extend({ fields, isNew: z.boolean().default(false) })).returns(),
  "schedule.delete": takes(placed).returns(),
  /** Runs an approved schedule now, which uses up no slot. Gives the session's id. */
  "schedule.run": takes(placed).returns<string>(),
};

export const scheduleMoveCommands = {
  /**
   * Asks the device that fires a schedule to give it to the member `to`, by default this one.
   * `force` takes it unasked, so it may fire on both until that device hears of it.
   */
  "schedule.move": takes(
    placed.extend({ to: z.string().optional(), force: z.boolean().default(false) }),
  ).returns(),
};
