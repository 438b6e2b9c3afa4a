import { expect, test } from "vitest";
import { isSafeToReload } from "./reload.ts";

test("an update waits for this device's tasks, and for no other's", () => {
  const task = { state: "running" };
  expect(isSafeToReload([{}, { task, elsewhere: true }])).toBe(true);
  expect(isSafeToReload([{ task }, { task, elsewhere: true }])).toBe(false);
});
