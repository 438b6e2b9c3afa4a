// What the person is told when the mailbox is not as it should be.
import type { Failure } from "../../../protocol/failure.ts";
import type { Damage, Log } from "../log/log.ts";
import type { Roster } from "../roster/roster.ts";

const DAMAGE: Record<Damage, string> = {
  altered: "altered",
  replayed: "repeated or reordered",
  forked: "mixed up two histories of",
  withheld: "lost or held back",
};

export const FULL: Failure = {
  code: "full",
  message:
    "The relay has no room left, so new changes stay on this device. Delete conversations or files that you no longer need, and let each device sync.",
};

export function damageTo({ writer = "" }: Log, how: Damage, roster: Roster): Failure {
  const name = roster.known.get(writer)?.name ?? "another device";
  const message = `The relay ${DAMAGE[how]} data from ${name}. None of that was used, and ${name} sends it again when it is next online.`;
  return { code: how, message };
}

/** For a log that is whole, but cannot be read here yet. */
export function obstacleIn({ halt, writer = "" }: Log, roster: Roster): Failure | undefined {
  const name = roster.known.get(writer)?.name ?? "Another device";
  if (halt?.kind === "locked" && roster.live.has(writer)) {
    const message = `Changes from ${name} need a key that this device gets when another is next online.`;
    return { code: "locked", message };
  }
  if (halt?.kind !== "newer") return undefined;
  const message = `${name} runs a newer version of Floe. Update this device to get its changes.`;
  return { code: "newer", message };
}

export function removal(roster: Roster, signingKey: string): Failure {
  const by = roster.revokerOf(signingKey)?.name;
  const what = by ? `${by} removed this device` : "The device that added this one was removed";
  return { code: "removed", message: `${what}, so it no longer syncs. It keeps all that it has.` };
}
