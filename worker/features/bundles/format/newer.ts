import { FloeError } from "../../../protocol/failure.ts";

/** `stated` is unchecked, since a newer file may fit no schema of this Floe's. */
export function refuseNewer(
  what: string,
  stated: unknown,
  newest: number,
  format = "format",
): void {
  if (typeof stated !== "number" || stated <= newest) return;
  const message = `${what} is in ${format} ${stated}, and this Floe reads up to ${newest}.`;
  throw new FloeError("newer_format", `${message} Update Floe.`);
}
