import { expect, test } from "vitest";
import { modelNamed } from "./open.ts";

test("a model's id is enough only where one provider has it", async () => {
  const value = [
    { provider: "a", model_id: "shared" },
    { provider: "b", model_id: "shared" },
    { provider: "b", model_id: "maker/own" },
  ];
  const client = { query: async () => ({ ok: true, value }) };
  await expect(modelNamed(client, "shared")).rejects.toThrow("a/shared, b/shared");
  expect(await modelNamed(client, "b/shared")).toEqual(value[1]);
  expect(await modelNamed(client, "maker/own")).toEqual(value[2]);
});
