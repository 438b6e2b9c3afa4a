import { expect, test } from "vitest";
import { randomBytes } from "../../../../../relay/link/bytes.ts";
import { until } from "../../../../host/testing/rig.ts";
import { updateProjectConfig } from "../../../../state/project-config.ts";
import { readVault, updateVault } from "../../../../state/vault.ts";
import { linkKeyOf } from "../../crypto.ts";
import { startSpace } from "../../testing/space-rig.ts";
import { agent, glance, put, textAt } from "../testing/desk.ts";
import { openParcel, sealParcel } from "./parcel.ts";
import { readSecrets } from "./slots.ts";

const setVault = (device, values) =>
  updateVault(device.files, agent, (vault) => ({ ...vault, ...values }));
const secretsOf = async (device) => [...(await readSecrets(device.files)).values()].sort();

test("only the device that a parcel is sealed to can open it", async () => {
  const [chosen, other] = [randomBytes(32), randomBytes(32)];
  const parcel = [{ slot: "a", value: "x".repeat(500_000) }];
  const sealed = await sealParcel(await linkKeyOf(chosen), parcel);
  expect(await openParcel(chosen, sealed)).toEqual(parcel);
  expect(await openParcel(other, sealed)).toBeUndefined();
  expect(await openParcel(chosen, sealed.slice(0, -1))).toBeUndefined();
});

test("keys reach only the chosen device, replace none of its own, and can be taken back", async () => {
  const { devices, settle } = await startSpace([{}, {}, { rights: ["view", "chat"] }]);
  const [laptop, phone, tablet] = devices;
  await laptop.sync("model.save", {
    provider: "custom",
    model_id: "x",
    base_url: "https://llm.test/v1",
    api_key: "model",
  });
  await laptop.sync("web.setSearch", { search: { provider: "tavily", api_key: "search" } });
  await setVault(laptop, { TOKEN: "token", BOTH: "laptop's" });
  await setVault(phone, { BOTH: "phone's" });
  await settle();
  expect(await secretsOf(phone)).toEqual(["phone's"]);

  const refused = await laptop.engine.submit("sync.sendKeys", { to: tablet.deviceId, sends: true });
  expect(refused).toMatchObject({ error: { code: "forbidden" } });
  await laptop.sync("sync.sendKeys", { to: phone.deviceId, sends: true });
  await settle();
  expect(await secretsOf(phone)).toEqual(["model", "phone's", "search", "token"]);
  expect(await secretsOf(tablet)).toEqual([]);
  expect((await glance(phone, "keys")).received).toEqual([{ from: laptop.deviceId, count: 3 }]);

  await laptop.restart();
  await setVault(laptop, { TOKEN: "renewed" });
  await settle();
  expect(await readVault(phone.files, agent)).toEqual({ TOKEN: "renewed", BOTH: "phone's" });

  await phone.sync("sync.sendKeys", { to: laptop.deviceId, sends: true });
  await setVault(phone, { TOKEN: "renewed on the phone", SPARE: "spare" });
  await settle();
  expect(await readVault(laptop.files, agent)).toEqual({
    TOKEN: "renewed on the phone",
    BOTH: "laptop's",
    SPARE: "spare",
  });

  await phone.sync("sync.sendKeys", { to: laptop.deviceId, sends: false });
  await settle();
  expect(await readVault(laptop.files, agent)).not.toHaveProperty("SPARE");
  expect(await readVault(phone.files, agent)).toHaveProperty("TOKEN", "renewed on the phone");
});

test("a key whose model was deleted is forgotten, and does not keep out the next one", async () => {
  const { devices, settle } = await startSpace(2);
  const [laptop, phone] = devices;
  const model = { provider: "custom", model_id: "x", base_url: "https://llm.test/v1" };
  const setModels = async (...models) => {
    await updateProjectConfig(laptop.files, agent.projectId, (config) => ({ ...config, models }));
    await settle();
  };
  await laptop.sync("sync.sendKeys", { to: phone.deviceId, sends: true });
  await setModels({ ...model, api_key: "leaked" });
  expect(await secretsOf(phone)).toEqual(["leaked"]);
  await setModels();
  await setModels({ ...model, api_key: "renewed" });
  expect(await secretsOf(phone)).toEqual(["renewed"]);
  expect(await textAt(phone, "/.floe/sync/parked-keys.json")).not.toContain("leaked");
});

test("a vault that cannot be read holds up the keys, and nothing else", async () => {
  const { devices, settle } = await startSpace(2);
  const [laptop, phone] = devices;
  await put(phone, ".vault.toml", "= broken");
  await setVault(laptop, { TOKEN: "token" });
  await laptop.sync("sync.sendKeys", { to: phone.deviceId, sends: true });
  await settle();
  await put(phone, "notes.md", "from the phone");
  await settle();
  expect(await textAt(laptop, "notes.md")).toBe("from the phone");
  expect(phone.view().problems).toMatchObject([{ code: "bad_config" }]);

  await put(phone, ".vault.toml", "");
  await settle();
  expect([await secretsOf(phone), phone.view().problems]).toEqual([["token"], []]);
});

test.each(["before", "after"])(
  "a crash just %s a received key is written does not make it the device's own",
  async (moment) => {
    const { devices, settle } = await startSpace(2);
    const [laptop, phone] = devices;
    await setVault(laptop, { TOKEN: "first" });
    await laptop.sync("sync.sendKeys", { to: phone.deviceId, sends: true });
    await settle();

    const write = phone.files.write;
    let hasCrashed = false;
    phone.files.write = async (path, ...rest) => {
      if (!path.endsWith(".vault.toml")) return write(path, ...rest);
      if (moment === "after") await write(path, ...rest);
      hasCrashed = true;
      return new Promise(() => {});
    };
    await setVault(laptop, { TOKEN: "second" });
    await settle([laptop]);
    void phone.engine.submit("sync.now", {});
    await until(() => hasCrashed);
    phone.files.write = write;
    await phone.restart();
    await settle();
    expect(await secretsOf(phone)).toEqual(["second"]);

    await laptop.sync("sync.sendKeys", { to: phone.deviceId, sends: false });
    await settle();
    expect(await secretsOf(phone)).toEqual([]);
  },
);
