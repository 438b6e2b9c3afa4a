import { expect, test } from "vitest";
import { temporaryFolder } from "../node/testing/folder.ts";
import { Devices } from "./devices.ts";

test("noting a visit undoes neither a new name nor narrower rights", async () => {
  const devices = new Devices(temporaryFolder());
  const grant = { key: "k".repeat(43), name: "Phone", rights: ["view", "shell"] };
  await devices.add(grant);
  const [{ id }] = await devices.list();

  await Promise.all([devices.markSeen(id), devices.add({ ...grant, rights: ["view"] })]);
  await Promise.all([devices.rename(id, "Old phone"), devices.markSeen(id)]);
  expect(await devices.list()).toMatchObject([{ name: "Old phone", rights: ["view"] }]);
});
