import { expect, test } from "vitest";
import { systemClock } from "../../clock.ts";
import { Job } from "./job.ts";

test("a wait that was stopped before it began ends at once, with what was unread", async () => {
  const launch = (print) => (print("so far"), { exited: new Promise(() => {}) });
  const job = new Job(launch, { line: "sleep 1000" }, systemClock);
  const printed = [];
  await job.watch((text) => printed.push(text), job.ended, Infinity, AbortSignal.abort());
  expect(printed).toEqual(["so far"]);
});
