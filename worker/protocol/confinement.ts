import { FloeError } from "./failure.ts";

/** Why a confined session cannot go on in an engine that does not confine. */
export function needsConfinement(sessionId: string): FloeError {
  const advice = `Go on with: floe chat --resume ${sessionId.slice(-8)}`;
  return new FloeError(
    "confined",
    `This conversation ran under --confine, and nothing would confine it here. ${advice}`,
  );
}
