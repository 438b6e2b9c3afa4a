import type { ScheduleFields } from "../../../worker/protocol/client/schedules.ts";
import { t } from "../../strings/index.ts";

const deviceZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** In the schedule's own zone, which is named if it is not this device's. */
export function formatTime(at: number, timeZone = deviceZone()): string {
  const isThisYear = new Date(at).getFullYear() === new Date().getFullYear();
  return new Date(at).toLocaleString(t.common.locale, {
    ...{ weekday: "short", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" },
    year: isThisYear ? undefined : "numeric",
    timeZone,
    timeZoneName: timeZone === deviceZone() ? undefined : "short",
  });
}

export function rhythmOf({ period, end_at }: Partial<ScheduleFields>): string {
  const unit = (["m", "h", "d"] as const).find((one) => period?.endsWith(one));
  if (!period || !unit) return t.schedules.once;
  const rhythm = t.schedules.every(parseInt(period), unit);
  if (!end_at) return rhythm;
  const day = { dateStyle: "medium", timeZone: "UTC" } as const;
  return t.schedules.until(rhythm, new Date(`${end_at}Z`).toLocaleString(t.common.locale, day));
}

/** The start of the next hour, as a `datetime-local` field takes it. */
function nextHour(): string {
  const local = Date.now() + 3_600_000 - new Date().getTimezoneOffset() * 60_000;
  return `${new Date(local).toISOString().slice(0, 13)}:00`;
}

/** Whatever a broken file lacks is as in a new schedule. */
export function completed(fields: Partial<ScheduleFields> = {}): ScheduleFields {
  return { prompt: "", enabled: true, start_at: nextHour(), timezone: deviceZone(), ...fields };
}
