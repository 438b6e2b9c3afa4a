// Keeping a long task under control: the queue, goals and spending caps.
import { z } from "zod";
import { session } from "./fields.ts";
import { takes } from "./operation.ts";
import { inProject } from "./place.ts";
import { message, messageText, newTask } from "./sessions.ts";

const queued = session.extend({ id: z.string() });
const dollars = z.number().positive("A cap is an amount above zero.").optional();
const caps = z.object({ task_usd: dollars, day_usd: dollars });
export type SpendingCaps = z.output<typeof caps>;

export const controlCommands = {
  /** Holds a message for the open task. With none open, it starts one. */
  "queue.add": takes(
    message.extend({ ...newTask.shape, when: z.enum(["next_turn", "after_task"]) }),
  ).returns(),
  /** Gives back the text, with a line for each attachment. Fails with `delivered` if the model has it already. */
  "queue.recall": takes(queued).returns<string>(),
  /** Delivers a queued message as soon as can be. */
  "queue.send": takes(queued).returns(),

  /** Starts a task that goes on, round after round, until the goal has an outcome. */
  "goal.start": takes(
    newTask.extend({
      objective: messageText,
      budget: z.int().positive().optional(),
      uploads: message.shape.uploads,
    }),
  ).returns(),
  /** Gives up a goal whose task failed or was capped. */
  "goal.end": takes(session).returns(),

  "caps.set": takes(caps.extend(inProject.shape)).returns(),
};

export const controlQueries = {
  "caps.get": takes(inProject).returns<SpendingCaps & { spentToday: number }>(),
};
