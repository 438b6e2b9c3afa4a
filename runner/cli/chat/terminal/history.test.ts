import { expect, test } from "vitest";
import { temporaryFolder } from "../../../node/testing/folder.ts";
import { History } from "./history.ts";

test("the arrows pass over a bare slash command, but not one with words", async () => {
  const history = await History.load(`${temporaryFolder()}/history`);
  for (const text of ["/help", "/goal Ship it", "Fix it", "/undo"]) history.add(text);
  await history.saved;
  let shown = "draft";
  const seen = ([-1, -1, -1, 1, 1] as const).map((by) => (shown = history.step(by, shown)));
  expect(seen).toEqual(["Fix it", "/goal Ship it", "/goal Ship it", "Fix it", "draft"]);
});
