import { createRoot } from "solid-js";
import { expect, test } from "vitest";
import { t } from "../strings/index.ts";
import { createSessions, titleById } from "./sessions.ts";

test("a benchmark's run is no conversation, and none is left without a name", () => {
  const sessions = createRoot(createSessions);
  const untitled = { id: "new", projectId: "default_project", settings: { title: "" } };
  sessions.apply({
    type: "snapshot",
    sessions: [untitled, { ...untitled, id: "run", source: "benchmark" }],
  });
  expect(sessions.conversations().map(({ id }) => id)).toEqual(["new"]);
  expect(titleById(sessions, "new")).toBe(t.conversations.untitled);
  expect(titleById(sessions, "not-here")).toBe("not-here");
});
