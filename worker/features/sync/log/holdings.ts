import { z } from "zod";
import type { Held } from "../collection.ts";
import type { Parcel } from "./batch.ts";

type Span = [number, number];

const holdingSchema = z.object({
  collection: z.string(),
  key: z.string(),
  spans: z.array(z.tuple([z.number(), z.number()])),
  /** Its share of the log's room. */
  bytes: z.number(),
});
export const holdingsSchema = z.array(holdingSchema);
export type Holding = z.infer<typeof holdingSchema>;

const nameOf = (collection: string, key: string): string => `${collection} ${key}`;

function merged(spans: Span[]): Span[] {
  const runs: Span[] = [];
  for (const [from, to] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = runs.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else runs.push([from, to]);
  }
  return runs;
}

/** The index of one log: which items it holds, without their contents. */
export class Holdings {
  readonly #all: Map<string, Holding>;

  constructor(holdings: Holding[] = []) {
    this.#all = new Map(holdings.map((one) => [nameOf(one.collection, one.key), one]));
  }

  get all(): Holding[] {
    return [...this.#all.values()];
  }

  get size(): number {
    return this.#all.size;
  }

  spansOf(collection: string, key: string): Span[] {
    return this.#all.get(nameOf(collection, key))?.spans ?? [];
  }

  add({ collection, item: { key, span = [0, 1] } }: Parcel, bytes = 0): void {
    const name = nameOf(collection, key);
    const before = this.#all.get(name);
    const spans = merged([...(before?.spans ?? []), span]);
    this.#all.set(name, { collection, key, spans, bytes: (before?.bytes ?? 0) + bytes });
  }

  /** Adds those of a batch that count. The batch took `bytes` of room. */
  addBatch(batch: Parcel[], bytes: number, counted = batch): void {
    const ratio = bytes / batch.reduce((sum, { packed }) => sum + packed.length, 0);
    for (const parcel of counted) this.add(parcel, Math.ceil(parcel.packed.length * ratio));
  }

  forget({ collection, item }: Parcel): void {
    this.#all.delete(nameOf(collection, item.key));
  }
}

/** What some logs hold between them. It follows their changes. */
export function heldIn(collection: string, logs: () => Holdings[]): Held {
  const spansOf = (key: string): Span[] => logs().flatMap((log) => log.spansOf(collection, key));
  return {
    has: (key) => spansOf(key).length > 0,
    length(key) {
      const [first] = merged(spansOf(key));
      return first?.[0] === 0 ? first[1] : 0;
    },
  };
}

export function isCovered({ collection, key, spans }: Holding, logs: Holdings[]): boolean {
  const runs = merged(logs.flatMap((log) => log.spansOf(collection, key)));
  return spans.every(([from, to]) => runs.some((run) => run[0] <= from && to <= run[1]));
}
