import { expect, test, vi } from "vitest";
import { temporaryFolder } from "../../node/testing/folder.ts";
import { Jobs } from "./jobs.ts";

const REQUEST = { device: "d", id: "a", session: "s", work: { kind: "command", line: "true" } };

function setUp() {
  const folder = temporaryFolder();
  const launch = vi.fn(() => ({ exited: new Promise(() => {}) }));
  return { folder, jobs: new Jobs(folder), launch };
}

test.each(["get", "kill"])(
  "an id that came first in a %s is never run, for every reader",
  async (first) => {
    const { folder, jobs, launch } = setUp();
    await jobs[first](REQUEST).catch(() => {});
    await jobs.start(REQUEST, async () => launch);
    expect(launch).not.toHaveBeenCalled();
    for (const runner of [jobs, new Jobs(folder)]) {
      await expect(runner.get(REQUEST)).rejects.toMatchObject({ code: "no_job" });
    }
  },
);

test("a reader that comes while a job is being started finds it running", async () => {
  const { jobs, launch } = setUp();
  const [, job] = await Promise.all([jobs.start(REQUEST, async () => launch), jobs.get(REQUEST)]);
  expect(job.running).toBe(launch.mock.results[0].value);
});
