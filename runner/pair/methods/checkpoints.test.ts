import { expect, test } from "vitest";
import { temporaryFolder } from "../../node/testing/folder.ts";
import { Histories } from "./checkpoints.ts";

test("a deleted conversation's listing of its folder is let go", async () => {
  const caller = {
    id: "phone",
    bounds: { dataRoot: temporaryFolder() },
    files: { resolve: (path) => path },
  };
  const histories = new Histories(caller, () => false);
  const place = { session: "s", workspace: temporaryFolder() };
  const held = await histories.of(place);
  expect(await histories.of(place)).toBe(held);
  await histories.release(place);
  expect(await histories.of(place)).not.toBe(held);
});
