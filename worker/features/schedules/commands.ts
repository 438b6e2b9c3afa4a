import type { Handlers } from "../../protocol/client/operation.ts";
import type { scheduleCommands } from "../../protocol/client/schedules.ts";
import { FloeError, unwrap } from "../../protocol/failure.ts";
import { readOptional } from "../../state/optional-text.ts";
import { encodeLike } from "../../state/rewrite.ts";
import { deliver, isUnderWay } from "./delivery.ts";
import { keyOf, MAX_FILE_BYTES, runnableOf, type ScheduleFolder } from "./folder.ts";
import type { Parts } from "./scheduler.ts";

/** What every disk takes as a file's name. */
const NEW_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .-]{0,63}$/u;

/** `change` runs its work between two looks at the schedules, and then looks again. */
export function createCommands(
  change: <Value>(
    projectId: string | undefined,
    work: (parts: Parts) => Promise<Value>,
  ) => Promise<Value>,
): Handlers<typeof scheduleCommands> {
  return {
    "schedule.save": ({ projectId, fields, isNew, ...address }) =>
      change(projectId, async ({ host, folder, trust }) => {
        const { agentId, name } = address;
        if (!(await folder.agents()).includes(agentId)) refuse("agentId", "there is no such agent");
        if (isNew) await checkNew(folder, agentId, name);
        const { formatSchedule, toSchedule } = await import("./format.ts");
        const schedule = toSchedule(fields, refuse);
        const path = folder.pathOf(address);
        const text = formatSchedule(schedule, await folder.table(address));
        const bytes = encodeLike(await readOptional(host.files, path), text);
        if (bytes.length > MAX_FILE_BYTES) refuse("prompt", "a schedule holds at most 64 KiB");

        const item = runnableOf(address, schedule);
        const stored = await folder.read(address);
        // An approval alone leaves the file, and so its comments, as they are.
        const isSame = stored.ok && runnableOf(address, stored.value).content === item.content;
        if (!isSame) await host.files.write(path, bytes);
        await trust.approve(item);
      }),

    "schedule.delete": ({ projectId, ...address }) =>
      change(projectId, async ({ host, folder, trust, progress }) => {
        await trust.forget(keyOf(address));
        await host.files.remove(folder.pathOf(address));
        await progress.remove(keyOf(address));
      }),

    "schedule.run": ({ projectId, ...address }) =>
      change(projectId, async ({ host, folder, trust, progress }) => {
        const schedule = unwrap(await folder.read(address));
        if (!(await trust.allows(runnableOf(address, schedule)))) {
          throw new FloeError(
            "unapproved",
            "This schedule has changed. Read and approve it first.",
          );
        }
        const placed = { ...address, projectId: folder.projectId };
        if (isUnderWay(host, placed)) throw new FloeError("busy", "Its last run has not ended.");
        const at = host.clock.now();
        const before = await progress.read(keyOf(address));
        const sessionId = await deliver(host, { ...placed, fields: schedule.fields, slot: at });
        const last = { at, sessionId };
        await progress.write(keyOf(address), { ...before, last, skipped: undefined });
        return sessionId;
      }),
  };
}

async function checkNew(folder: ScheduleFolder, agentId: string, name: string): Promise<void> {
  if (!NEW_NAME.test(name)) refuse("name", "use up to 64 letters, digits, spaces, _ and -");
  const taken = (await folder.namesOf(agentId)).map((one) => one.toLowerCase());
  if (taken.includes(name.toLowerCase())) refuse("name", "another schedule has this name");
}

/** The code names the field, so that a form can show the message beside it. */
function refuse(key: string, problem: string): never {
  throw new FloeError(`bad_${key}`, `${problem.charAt(0).toUpperCase()}${problem.slice(1)}.`);
}
