import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createDraft, forgetDraft } from "./drafts.ts";

beforeEach(() => {
  const kept = new Map<string, string>();
  vi.stubGlobal("localStorage", {
    getItem: (key) => kept.get(key) ?? null,
    setItem: (key, value) => kept.set(key, value),
    removeItem: (key) => kept.delete(key),
  });
});
afterEach(() => vi.unstubAllGlobals());

const idOf = (draft) => draft.send(async (id) => id);

/** The page goes before the engine's answer comes. */
function sendAndReload(text: string) {
  const before = createDraft("s");
  let id: string;
  before.set(text);
  void before.send((given) => new Promise(() => (id = given)));
  return { id, draft: createDraft("s") };
}

test("a message that was accepted just before a reload leaves the field", () => {
  const { id, draft } = sendAndReload("Two\nlines");
  draft.settle(() => false);
  expect(draft.text()).toBe("Two\nlines");
  draft.set("Two\nlines and more");
  draft.settle((asked) => asked === id);
  expect([draft.text(), createDraft("s").text()]).toEqual([" and more", " and more"]);
});

test("sent again after a reload, a message keeps its id, unless it was changed or answered", async () => {
  const same = sendAndReload("Go");
  expect(await idOf(same.draft)).toBe(same.id);
  expect(await idOf(same.draft)).not.toBe(same.id);
  expect(await idOf(createDraft("s"))).not.toBe(same.id);

  const changed = sendAndReload("Go");
  changed.draft.set("Stop");
  expect(await idOf(changed.draft)).not.toBe(changed.id);
});

test("nothing is kept of a forgotten draft", () => {
  const { draft } = sendAndReload("Private");
  draft.setPins(["review"]);
  draft.attach([new File(["x"], "a.txt")]);
  forgetDraft("s");
  const after = createDraft("s");
  expect([after.text(), after.pins(), after.attached()]).toEqual(["", [], []]);
  expect(localStorage.getItem("floe.v1.sending.s")).toBeNull();
});
