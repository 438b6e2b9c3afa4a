import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { createDiskFiles } from "../../node/files.ts";
import { temporaryFolder } from "../../node/testing/folder.ts";
import { closable } from "./closable-files.ts";

test("closing waits for the writes under way, and refuses later ones", async () => {
  const root = temporaryFolder();
  const files = closable(createDiskFiles(root));
  void files.write("/early", new Uint8Array(1));
  await files.close();
  expect(readdirSync(root)).toEqual(["early"]);
  await expect(files.write("/late", new Uint8Array(1))).rejects.toThrow("stopping");
  await expect(files.remove("/early")).rejects.toThrow("stopping");
  expect(await files.read("/early")).toHaveLength(1);
});
