import { expect, test } from "vitest";
import { isComposing } from "./keys.ts";

test("the Enter that picks a candidate is the input method's, also in Safari", () => {
  expect(isComposing({ isComposing: true, keyCode: 13 })).toBe(true);
  expect(isComposing({ isComposing: false, keyCode: 229 })).toBe(true);
  expect(isComposing({ isComposing: false, keyCode: 13 })).toBe(false);
});
