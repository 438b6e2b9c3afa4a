/** A value, and what a change to it must quote. One that is absent has revision 0. */
export interface Versioned {
  value: Uint8Array;
  revision: number;
}

/**
 * What a mailbox needs of its storage, which other relays may share. Keys are words joined by
 * dots. A space has an index, which is swapped, and batches of entries, which never change.
 */
export interface Store {
  /** For the health report. */
  readonly kind: string;
  /** Why it cannot be used just now. */
  readonly problem?: string;
  index(space: string): Promise<Versioned | undefined>;
  /** False if the revision is stale. Otherwise the index, and each batch put before it, is durable. */
  swap(space: string, revision: number, value: Uint8Array): Promise<boolean>;
  batch(key: string): Promise<Uint8Array | undefined>;
  /** Stores a batch unless the key has one, and gives the one that it has now. */
  put(key: string, batch: Uint8Array): Promise<Uint8Array>;
  /** Erases the batches whose keys start with these words. */
  erase(prefix: string): Promise<void>;
  /** Erases a space's index. */
  forget(space: string): Promise<void>;
  spaces(): Promise<string[]>;
  /** About how many bytes it holds. */
  size(): Promise<number>;
  close(): Promise<void>;
}

/** The store could not be opened, which trying again soon is unlikely to mend. */
export class StoreClosed extends Error {}
