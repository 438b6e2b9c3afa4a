import { expect, test } from "vitest";
import { mayTakeBack } from "./home.ts";

test("a conversation can be taken back after a move has failed, and not during one", () => {
  const home = { state: "online", rights: ["shell"] };
  expect(mayTakeBack(home, { handover: { error: { code: "away" } } })).toBe(true);
  expect(mayTakeBack(home, { handover: {} })).toBe(false);
  expect(mayTakeBack({ ...home, rights: ["chat"] }, {})).toBe(false);
});
