import { bytesIn } from "../../link/mailbox-wire.ts";
import type { Store, Versioned } from "./store.ts";

/** Lasts as long as the process. Devices refill a relay that has lost its mailbox. */
export class MemoryStore implements Store {
  readonly kind = "memory";
  readonly #indexes = new Map<string, Versioned>();
  readonly #batches = new Map<string, Uint8Array>();

  index(space: string): Promise<Versioned | undefined> {
    return Promise.resolve(this.#indexes.get(space));
  }

  swap(space: string, revision: number, value: Uint8Array): Promise<boolean> {
    const isCurrent = (this.#indexes.get(space)?.revision ?? 0) === revision;
    if (isCurrent) this.#indexes.set(space, { value, revision: revision + 1 });
    return Promise.resolve(isCurrent);
  }

  batch(key: string): Promise<Uint8Array | undefined> {
    return Promise.resolve(this.#batches.get(key));
  }

  put(key: string, batch: Uint8Array): Promise<Uint8Array> {
    const held = this.#batches.get(key) ?? batch;
    this.#batches.set(key, held);
    return Promise.resolve(held);
  }

  erase(prefix: string): Promise<void> {
    for (const key of this.#batches.keys()) {
      if (key.startsWith(`${prefix}.`)) this.#batches.delete(key);
    }
    return Promise.resolve();
  }

  forget(space: string): Promise<void> {
    this.#indexes.delete(space);
    return Promise.resolve();
  }

  spaces(): Promise<string[]> {
    return Promise.resolve([...this.#indexes.keys()]);
  }

  size(): Promise<number> {
    return Promise.resolve(bytesIn([...this.#batches.values()]));
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
