// A space's index is the truth about it: a batch counts once the index covers it.
import { z } from "zod";
import { bytesIn, ENTRY_OVERHEAD_BYTES } from "../../link/mailbox-wire.ts";
import type { Store } from "./store.ts";

/** Of the index, and of the keys and batches that it leads to. */
export const STORE_VERSION = 1;

const Log = z.object({
  id: z.string(),
  /** Tells its batches from those of a dropped log with the same id. */
  generation: z.number(),
  length: z.number(),
  bytes: z.number(),
});
export type Log = z.infer<typeof Log>;

const Stored = z.object({
  version: z.literal(STORE_VERSION),
  usedAt: z.number(),
  /** That of the next new log. Each drop raises it. */
  generation: z.number(),
  logs: z.array(Log),
});

export interface SpaceIndex extends Omit<z.infer<typeof Stored>, "version"> {
  space: string;
  /** 0 for a space that is not stored. */
  revision: number;
}

export async function loadIndex(store: Store, space: string): Promise<SpaceIndex> {
  const found = await store.index(space);
  if (!found) return { space, revision: 0, usedAt: Date.now(), generation: 0, logs: [] };
  const stored = Stored.parse(JSON.parse(new TextDecoder().decode(found.value)));
  return { ...stored, space, revision: found.revision };
}

/** Counts as a use. False if the index has changed since it was loaded. */
export function saveIndex(store: Store, index: SpaceIndex): Promise<boolean> {
  const { space, revision, generation, logs } = index;
  const stored = { version: STORE_VERSION, usedAt: Date.now(), generation, logs };
  return store.swap(space, revision, Buffer.from(JSON.stringify(stored)));
}

/** An empty one, if the space has no such log. */
export function logOf({ logs, generation }: SpaceIndex, id: string): Log {
  return logs.find((log) => log.id === id) ?? { id, generation, length: 0, bytes: 0 };
}

export function withEntries(index: SpaceIndex, log: Log, entries: Uint8Array[]): SpaceIndex {
  const grown = { ...log, length: log.length + entries.length, bytes: log.bytes + costOf(entries) };
  return { ...index, logs: [...index.logs.filter((other) => other !== log), grown] };
}

export function without(index: SpaceIndex, log: Log): SpaceIndex {
  const logs = index.logs.filter((other) => other !== log);
  return { ...index, logs, generation: index.generation + 1 };
}

export function costOf(entries: Uint8Array[]): number {
  return bytesIn(entries) + entries.length * ENTRY_OVERHEAD_BYTES;
}

export function usedBy({ logs }: SpaceIndex): number {
  return logs.reduce((sum, log) => sum + log.bytes, 0);
}

/** A batch's key is this and the number of its first entry. */
export function prefixOf(space: string, { id, generation }: Log): string {
  return `${space}.${id}.${generation}`;
}
