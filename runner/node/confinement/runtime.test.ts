import { expect, test } from "vitest";
import { canConfine } from "../../../worker/features/devices/testing/paired.ts";
import { temporaryFolder } from "../testing/folder.ts";
import { confinedRuntimes } from "./runtime.ts";

test.runIf(canConfine)("further confined engines add no exit handlers", () => {
  const root = temporaryFolder();
  confinedRuntimes(root);
  const handlers = process.listenerCount("exit");
  confinedRuntimes(root);
  expect(process.listenerCount("exit")).toBe(handlers);
});
