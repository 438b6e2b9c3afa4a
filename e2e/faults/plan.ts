// All that is left to chance in a round, drawn from the seed and the round's number alone.
import { createHash } from "node:crypto";
import { seeded } from "../../relay/testing/faulty-relay.ts";

/** The first rounds take these in turn, so that even a short campaign has them all. */
export const FAULT_KINDS = ["drop", "reload", "kill", "steal", "cut"] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

/** A round's two tasks store at least this many records before their last replies. */
const RECORDS = 44;

export interface Fault {
  kind: FaultKind;
  /** It strikes once the round has stored this many records; at 0, while Send is being pressed. */
  afterRecords: number;
  /** A further wait, which puts it between two writes. */
  delayMs: number;
  /** Picks among the kind's variants. */
  chance: number;
}

export interface Plan {
  round: number;
  /** Whether each command waits for an approval. */
  asks: boolean;
  /** Whether a second message is sent during the task. */
  steers: boolean;
  /** Its commands are slow, and its fault waits until one has begun in the browser. */
  aims: boolean;
  faults: Fault[];
}

export function planRound(seed: number, round: number): Plan {
  const random = seeded(createHash("sha256").update(`${seed} ${round}`).digest().readUInt32BE());
  const below = (limit: number) => Math.floor(random() * limit);
  const anyKind = () => FAULT_KINDS[below(FAULT_KINDS.length)];
  const isOpening = round <= FAULT_KINDS.length;
  const first: Fault = {
    kind: FAULT_KINDS[round - 1] ?? anyKind(),
    afterRecords: random() < 0.1 ? 0 : below(RECORDS),
    delayMs: below(80),
    chance: random(),
  };
  // A second fault lands in the recovery from the first. A task survives three deaths at one step.
  const second = { ...first, kind: anyKind(), delayMs: below(600), chance: random() };
  const faults = !isOpening && random() < 0.4 ? [first, second] : [first];
  // Chance alone could spare every command of a short campaign.
  const aims = isOpening && first.kind !== "drop";
  if (isOpening) first.afterRecords = 0;
  return { round, asks: random() < 0.4, steers: random() < 0.5, aims, faults };
}
