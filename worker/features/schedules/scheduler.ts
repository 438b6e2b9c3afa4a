import type { FeatureHost } from "../../feature.ts";
import type { ScheduleAddress, ScheduleView } from "../../protocol/client/schedules.ts";
import { attempt, toFailure, unwrap } from "../../protocol/failure.ts";
import type { Trust } from "../../state/trust.ts";
import { deliver, isUnderWay } from "./delivery.ts";
import { keyOf, runnableOf, type ScheduleFolder } from "./folder.ts";
import type { Schedule } from "./format.ts";
import type { Progress, ProgressStore } from "./progress.ts";
import { DAY_MS, latestSlot, nextSlot } from "./slots.ts";

/** Of the slots that were missed the latest still runs, unless it is older than this. */
const CATCH_UP_MS = DAY_MS;
/** A form's "now" is the start of this minute. */
const GRACE_MS = 60_000;

export interface Parts {
  host: FeatureHost;
  folder: ScheduleFolder;
  progress: ProgressStore;
  trust: Trust;
}

/** Says how a schedule stands. With `fires`, it first starts the run that is due. */
export async function attend(
  parts: Parts,
  address: ScheduleAddress,
  fires: boolean,
): Promise<ScheduleView> {
  try {
    return await viewOf(parts, address, unwrap(await parts.folder.read(address)), fires);
  } catch (thrown) {
    const { prompt } = await parts.folder.table(address);
    const fields = typeof prompt === "string" ? { prompt } : {};
    return { ...address, status: "broken", fields, problem: toFailure(thrown).message };
  }
}

async function viewOf(
  parts: Parts,
  address: ScheduleAddress,
  schedule: Schedule,
  fires: boolean,
): Promise<ScheduleView> {
  const { fields, timing } = schedule;
  const now = parts.host.clock.now();
  const runnable = runnableOf(address, schedule);
  const isTrusted = await parts.trust.allows(runnable);
  let progress = await parts.progress.read(keyOf(address));
  const keeper = parts.host.features.find((feature) => "postOf" in feature);
  const post = await keeper?.postOf?.({
    key: `${parts.folder.projectId}/${keyOf(address)}`,
    content: runnable.content,
    isApproved: isTrusted,
    handled: progress.handled,
    sessionId: fields.session_id,
  });
  const isLive = isTrusted && fields.enabled && (post?.firesHere ?? true);

  if (post && post.handled > progress.handled) {
    progress = { ...progress, handled: post.handled, pending: undefined };
  }
  if (fires && isLive) progress = await advance(parts, address, schedule, { progress, now });
  if (fires && !isLive && progress.timing) {
    const idle = { ...progress, timing: undefined, pending: undefined };
    progress = await parts.progress.write(keyOf(address), idle);
  }

  const { last, skipped, handled } = progress;
  const next = fields.enabled ? nextSlot(timing, Math.max(now, handled)) : undefined;
  const device = post?.view;
  const view = { ...address, fields, next, last, skipped, device };
  if (!(device && !device.isSelf ? device.isApproved : isTrusted))
    return { ...view, status: "unapproved" };
  if (!fields.enabled) return { ...view, status: "paused" };
  return { ...view, status: next === undefined ? "finished" : "active" };
}

/** A slot is claimed in storage before it is delivered, and the claim outlives a crash. */
async function advance(
  { host, folder: { projectId }, progress: store }: Parts,
  address: ScheduleAddress,
  { fields, timing }: Schedule,
  { progress, now }: { progress: Progress; now: number },
): Promise<Progress> {
  async function update(changes: Partial<Progress>): Promise<void> {
    progress = await store.write(keyOf(address), { ...progress, ...changes });
  }
  async function settle(slot: number): Promise<void> {
    const result = await attempt(() => deliver(host, { ...address, projectId, fields, slot }));
    const outcome = result.ok ? { sessionId: result.value } : { problem: result.error.message };
    await update({ pending: undefined, skipped: undefined, last: { at: now, ...outcome } });
  }

  if (progress.timing !== JSON.stringify(timing)) {
    // Slots from before it was switched on were not missed. A single run is still wanted.
    const handled = Math.max(progress.handled, timing.periodMs ? now - GRACE_MS : 0);
    await update({ timing: JSON.stringify(timing), handled, pending: undefined });
  }

  const slot = latestSlot(timing, now);
  if (slot === undefined || (slot <= progress.handled && slot !== progress.pending)) {
    return progress;
  }
  const isLate = now - slot > CATCH_UP_MS;
  if (isLate || (slot !== progress.pending && isUnderWay(host, { ...address, projectId }))) {
    const skipped = { slot, reason: isLate ? "late" : "busy" } as const;
    await update({ handled: slot, pending: undefined, skipped });
  } else {
    await update({ handled: slot, pending: slot });
    await settle(slot);
  }
  return progress;
}
