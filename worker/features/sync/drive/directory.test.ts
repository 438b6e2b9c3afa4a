import { expect, test } from "vitest";
import { startRig } from "../../../host/testing/rig.ts";
import { Directory } from "./directory.ts";

test("a subagent that has yet to name its home is at its parent's", async () => {
  const summary = await (await startRig()).command("session.create");
  const parent = { ...summary, home: { device: "laptop", epoch: 1 } };
  const find = (id: string) => (id === parent.id ? { journal: { summary: parent } } : undefined);
  const directory = new Directory({ sessions: { find } }, "phone", () => {});
  const session = { ...summary, id: "child", parentId: parent.id };
  directory.hear("tablet", { type: "session", session });
  expect(directory.homeOf("child")).toBeUndefined();
  directory.hear("laptop", { type: "session", session });
  expect(directory.homeOf("child")).toBe("laptop");
});
