import { expect, test } from "vitest";
import { endWork } from "./end-work.ts";

test("a job that began while its task was being stopped is stopped too", async () => {
  let jobs = [];
  let isWorking = true;
  const client = {
    query: async () => ({ ok: true, value: { jobs } }),
    async submit(name, { processId }) {
      if (name === "process.stop") jobs = jobs.filter(({ id }) => id !== processId);
      else if (isWorking) [jobs, isWorking] = [[{ id: "late" }], false];
    },
  };
  await endWork(client, "s");
  expect({ isWorking, jobs }).toEqual({ isWorking: false, jobs: [] });
});
