// The seam between replication and what is replicated. A collection is state that merges: any item
// may arrive twice, from any member, and before or after any item of another member's log.
import type { Member } from "../../protocol/client/sync.ts";

export const MAX_ITEM_BYTES = 64 * 1024 * 1024;

export interface Item {
  /** Names it within its collection, for ever: what changes needs a new key. Keep it short. */
  key: string;
  /** For a list that grows under one key: the positions from the first up to the second. */
  span?: [from: number, to: number];
  /** JSON. On arrival it is another device's word, and has to be parsed. */
  data?: unknown;
  /** With `data`, at most `MAX_ITEM_BYTES`. It is compressed, and split to fit the mailbox. */
  bytes?: Uint8Array;
}

/** What the mailbox holds of one collection, in all logs. It includes what was just offered. */
export interface Held {
  has(key: string): boolean;
  /** How far a list reaches from position 0 without a gap. */
  length(key: string): number;
}

/**
 * - `applied`: also for what was there already, or is no longer wanted.
 * - `later`: it needs another item first. It is stored, and tried again as others are applied.
 * - `refused`: the signer may not say this. It does not count as held.
 */
export type Outcome = "applied" | "later" | "refused";

/** `missing` and `apply` never run at once, neither in one collection nor across them. */
export interface Collection {
  /**
   * Yields all that this device holds and the mailbox lacks, in the order in which to apply it.
   * It is asked after the mailbox has been read: at the start, after `Sync.changed`, and when the
   * mailbox has lost something. Items are pulled as they are sent, and it may be ended early.
   * A device that may only view is never asked.
   */
  missing(held: Held): AsyncIterable<Item> | Iterable<Item>;

  /**
   * Stores the item before it resolves. `signer` wrote the log, has at least the right to chat, and
   * may be passing on another's item, or be this device. A `ZodError` counts as `refused`; any
   * other throw as `later`, and is shown as a problem.
   */
  apply(item: Item, signer: Member): Promise<Outcome>;

  /** Called after a run of `apply`, when all logs have been read. A throw is shown, and it is called again. */
  caughtUp?(): Promise<void>;

  /** Whether `missing` would no longer yield it even to an empty mailbox. Its room is reclaimed. */
  isObsolete?(key: string): boolean;
}
