import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ensureDataRoot } from "./data-root.ts";
import { temporaryFolder } from "./testing/folder.ts";

test("a data root is given a version, and one of a newer Floe is refused and left alone", async () => {
  const root = `${temporaryFolder()}/data`;
  const file = `${root}/.floe/version`;
  await Promise.all([ensureDataRoot(root), ensureDataRoot(root)]);
  expect(readFileSync(file, "utf8")).toBe("1\n");

  writeFileSync(file, "2\n");
  await expect(ensureDataRoot(root)).rejects.toThrow(`${root} was written by a newer Floe.`);
  expect(readFileSync(file, "utf8")).toBe("2\n");
});
