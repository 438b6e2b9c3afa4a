import "fake-indexeddb/auto";
import { afterEach, expect, test, vi } from "vitest";
import { openSummary } from "../protocol/summary.ts";
import { Database } from "./database.ts";
import { createBrowserTraceStore } from "./trace-store.ts";

afterEach(() => vi.restoreAllMocks());

const note = (title) => ({
  timestamp: "",
  type: "event_msg",
  payload: { type: "session_update", title },
});
const summary = (length, id = "s") => ({ ...openSummary({ session_id: id }, 0), length });

async function openStore(name = crypto.randomUUID()) {
  return { name, store: createBrowserTraceStore(await Database.claim(name)) };
}

test("records are read back by range, and removing a session leaves the others", async () => {
  const { store } = await openStore();
  await store.append(summary(2), [note("a"), note("b")]);
  await store.append(summary(3), [note("b"), note("c")]);
  await store.append(summary(1, "t"), [note("other")]);
  expect(await store.read("s", 1, 9)).toEqual([note("b"), note("c")]);
  await store.remove("s");
  expect([await store.read("s", 0, 9), await store.read("t", 0, 9)]).toEqual([[], [note("other")]]);
  expect(await store.list()).toEqual([summary(1, "t")]);
});

test("an engine that lost the database to another can no longer write", async () => {
  const old = await openStore();
  const { store } = await openStore(old.name);
  await store.append(summary(1), [note("new")]);
  await expect(old.store.append(summary(1), [note("old")])).rejects.toMatchObject({
    code: "not_owner",
  });
  expect(await store.read("s", 0, 9)).toEqual([note("new")]);
});

test("a replaced engine is ended at its next write, and gets no failure to act on", async () => {
  const name = crypto.randomUUID();
  const [old, later] = [await Database.claim(name), await Database.claim(name)];
  const ended = [];
  for (const database of [old, later]) database.onReplaced = () => ended.push(database.epoch);
  const goOn = vi.fn();
  old.write([], goOn).then(goOn, goOn);
  // It queues behind the other write.
  await later.write([], async () => {});
  expect(ended).toEqual([1]);
  expect(goOn).not.toHaveBeenCalled();
});

test("a connection closed under the engine is reopened, and the write goes through", async () => {
  const transaction = vi.spyOn(IDBDatabase.prototype, "transaction");
  const { store } = await openStore();
  transaction.mock.contexts[0].close();
  await store.append(summary(1), [note("a")]);
  expect(await store.read("s", 0, 9)).toEqual([note("a")]);
});

test("a database that cannot be reopened is reported, and used again when it is back", async () => {
  const transaction = vi.spyOn(IDBDatabase.prototype, "transaction");
  const { store } = await openStore();
  transaction.mock.contexts[0].close();
  vi.spyOn(indexedDB, "open").mockImplementationOnce(() => {
    throw new DOMException("Connection to the database server lost.", "UnknownError");
  });
  await expect(store.append(summary(1), [note("a")])).rejects.toMatchObject({
    code: "storage_lost",
  });
  await store.append(summary(1), [note("a")]);
  expect(await store.list()).toEqual([summary(1)]);
});

test("a write that meets a full disk stores none of its records", async () => {
  const { store } = await openStore();
  await store.append(summary(1), [note("a")]);
  const { put } = IDBObjectStore.prototype;
  vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (...row) {
    // As browsers do, the fake fails the whole transaction rather than the one request.
    if (this.name === "sessions")
      queueMicrotask(() => this.transaction._abort("QuotaExceededError"));
    return put.apply(this, row);
  });
  await expect(store.append(summary(2), [note("b")])).rejects.toMatchObject({
    code: "storage_full",
  });
  expect([await store.read("s", 0, 9), await store.list()]).toEqual([[note("a")], [summary(1)]]);
});
