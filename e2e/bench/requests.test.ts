import { expect, test } from "vitest";
import { countGrowingRequests } from "./requests-workload.ts";

test("after any two of a retry, a cut, a failure, a stop and steering, requests only grow", async () => {
  const { growing, all } = await countGrowingRequests("ant-messages");
  expect(all).toBeGreaterThan(100);
  expect(growing).toBe(all);
});
