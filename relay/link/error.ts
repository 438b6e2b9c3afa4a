import type { CloseReason } from "../envelope.ts";

/** A failure with a code. One that a handler throws reaches the caller with the same code. */
export class LinkError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
    this.name = "LinkError";
  }
}

type Cause = CloseReason | "relay_unreachable" | "cut" | "silent" | "tampered" | "closed";

const CAUSES: Record<Cause, string> = {
  relay_unreachable: "The relay cannot be reached.",
  shutting_down: "The relay is shutting down.",
  too_large: "The relay refused a message as too large.",
  malformed: "A malformed message was refused.",
  relay_version: "The relay runs another version of Floe. Update the older one.",
  no_login: "The relay was not greeted in time.",
  host_absent: "The runner is not connected to the relay.",
  room_full: "Too many devices are connected to this runner.",
  too_slow: "The connection fell too far behind.",
  replaced: "Another runner with the same identity connected to the relay.",
  unavailable: "The relay cannot reach its storage or its other machines just now.",
  no_mailbox: "The relay could not open its mailbox. Its log says why.",
  space_crowded: "Too many devices are connected to this space.",
  dropped: "The runner closed the connection.",
  not_recognised: "The runner did not recognise this connection.",
  link_version: "The runner and the app are different versions of Floe. Update the older one.",
  cut: "The connection was cut.",
  silent: "The other end stopped answering.",
  tampered: "A message was lost, repeated or altered on the way.",
  closed: "The connection was closed.",
};

/** The connection is gone. What was asked over it may or may not have happened. */
export class Disconnected extends LinkError {
  constructor(override readonly code: Cause) {
    super(code, CAUSES[code]);
  }
}

export function describe(thrown: unknown): { code: string; message: string } {
  if (!(thrown instanceof Error)) return { code: "internal", message: String(thrown) };
  const code = "code" in thrown && typeof thrown.code === "string" ? thrown.code : "internal";
  return { code, message: thrown.message };
}
