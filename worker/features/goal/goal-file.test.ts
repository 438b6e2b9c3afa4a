import { expect, test } from "vitest";
import { createMemoryFiles } from "../../state/memory-files.ts";
import { encodeText } from "../../state/text.ts";
import { readStatus } from "./goal-file.ts";

test.each([
  ["objective: Fix: the login\nstatus: complete\n", "complete"],
  ["objective: Fix: the login\nstatus: active\n", "active"],
  ["```yaml\nobjective: x\nstatus: complete\n```\n", "complete"],
  ["objective: x\r\nStatus:\u00a0Completed.\r\n", "complete"],
  ["status: complete in part\n", "active"],
  ["objective: |\n  status: complete\nstatus: active\n", "active"],
  ["objective: x\n", "blocked"],
  [undefined, "blocked"],
])("the goal file %j says %s", async (text, status) => {
  const files = createMemoryFiles();
  if (text) await files.write("/GOAL.yaml", encodeText(text));
  expect(await readStatus({ files, ground: { scratchpad: "/" } })).toBe(status);
});
