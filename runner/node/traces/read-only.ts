import { FloeError } from "../../../worker/protocol/failure.ts";
import { findTraces } from "./segments.ts";
import type { ClosableStore } from "./store.ts";
import { DiskTrace } from "./trace.ts";

/** Some sessions as they stand. It takes no lock, so it also shows one that is being written. */
export async function readOnlyStore(
  root: string,
  ids: string[],
): Promise<{ store: ClosableStore; tornLines: string[] }> {
  const traces = new Map<string, DiskTrace>();
  for (const files of await findTraces(root)) {
    if (ids.includes(files.id)) traces.set(files.id, await DiskTrace.load(files));
  }
  const refuse = (): Promise<never> =>
    Promise.reject(new FloeError("not_owner", "These sessions were opened only to be read."));
  const store: ClosableStore = {
    list: () => Promise.resolve([...traces.values()].map(({ summary }) => summary)),
    read: async (id, from, to) => (await traces.get(id)?.read(from, to)) ?? [],
    append: refuse,
    remove: refuse,
    close() {},
  };
  return { store, tornLines: [...traces.values()].flatMap(({ tornLines }) => tornLines) };
}
