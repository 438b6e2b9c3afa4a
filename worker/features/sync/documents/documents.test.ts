import { expect, test } from "vitest";
import { until } from "../../../host/testing/rig.ts";
import { createMemoryFiles } from "../../../state/memory-files.ts";
import { readProjectConfig, updateProjectConfig } from "../../../state/project-config.ts";
import { encodeText } from "../../../state/text.ts";
import { startSpace } from "../testing/space-rig.ts";
import { Documents } from "./collection.ts";
import { contentOf, idOf } from "./revision.ts";
import {
  AGENT,
  agent,
  apart,
  ask,
  conflictsOf,
  drop,
  glance,
  keep,
  put,
  STATE,
  textAt,
} from "./testing/desk.ts";

const configOf = (device) => readProjectConfig(device.files, "default_project");
const modelOf = async (device, id) =>
  (await configOf(device)).models.find((one) => one.model_id === id);
const saveModel = (device, model_id, more = {}) =>
  device.sync("model.save", {
    provider: "custom",
    model_id,
    base_url: "https://llm.test/v1",
    ...more,
  });

test("a fresh device gets everything with no conflict, and brings back no deleted default", async () => {
  const { devices, add, settle } = await startSpace([
    {
      async before(laptop) {
        await put(laptop, "AGENTS.md", "Be brief.");
        await put(laptop, "/SOUL.md", "Be kind.");
        await laptop.sync("agent.configure", {
          agent,
          changes: [{ path: ["max_turns"], value: 7 }],
        });
        await laptop.files.write(`${STATE}/tools/run.sh`, encodeText("true"), { mode: 0o755 });
        await laptop.sync("project.create", { name: "Garden" });
        await ask(laptop, "benchmark.list");
        await put(laptop, `${AGENT}/knowledge/0123.json`, "{}");
        await put(laptop, `${AGENT}/knowledge/0123.4567.f32`, "cache");
      },
    },
  ]);
  const [laptop] = devices;
  const [, { name: skill }] = await laptop.files.list(`${STATE}/skills`);
  await laptop.sync("sync.leave");
  await drop(laptop, `skills/${skill}`);
  await laptop.sync("sync.create", { relay: "ws://127.0.0.1:1/relay", name: "laptop" });
  const phone = await add({ before: (device) => ask(device, "benchmark.list") });
  await settle();

  expect(await textAt(phone, "AGENTS.md")).toBe("Be brief.");
  expect(await textAt(phone, "/SOUL.md")).toBe("Be kind.");
  expect(await textAt(phone, "system_config.yaml")).toContain("max_turns: 7");
  expect((await phone.files.stat(`${STATE}/tools/run.sh`)).mode).toBe(0o755);
  expect(await ask(phone, "project.list")).toEqual(await ask(laptop, "project.list"));
  expect(await textAt(phone, `${AGENT}/knowledge/0123.json`)).toBe("{}");
  expect(await textAt(phone, `${AGENT}/knowledge/0123.4567.f32`)).toBeUndefined();
  for (const device of devices) {
    expect(await textAt(device, `skills/${skill}`)).toBeUndefined();
    expect(await glance(device, "conflicts")).toMatchObject({ conflicts: [], leftOut: [] });
    expect(device.view().problems).toEqual([]);
  }
});

test("an edit travels by itself, and deleting an agent or a project does too", async () => {
  const {
    devices: [laptop, phone],
    settle,
  } = await startSpace(2);
  const events = [];
  phone.engine.subscribe({ name: "app" }, ({ type }) => events.push(type));
  await laptop.sync("agent.create", { name: "Critic" });
  await until(() => events.includes("agents_changed"));
  await laptop.sync("project.create", { name: "Garden" });
  await settle();
  expect(await ask(phone, "agent.list")).toHaveLength(2);

  await phone.sync("agent.delete", { agent: { ...agent, agentId: "critic" } });
  await phone.sync("project.delete", { project: "garden" });
  await settle();
  expect(await ask(laptop, "agent.list")).toHaveLength(1);
  expect(await laptop.files.stat("/garden")).toBeUndefined();
});

test("offline edits both survive, and each way of settling reaches the other device", async () => {
  const space = await startSpace(2);
  const {
    devices: [laptop, phone],
    settle,
  } = space;
  const schedule = "schedule/daily.toml";
  for (const path of ["AGENTS.md", "gone.md"]) await put(laptop, path, "1\r\n2\r\n3\r\n");
  await settle();
  await apart(space, async () => {
    await put(laptop, "AGENTS.md", "one\r\n2\r\n3\r\n");
    await put(phone, "AGENTS.md", "1\r\n2\r\nthree\r\n");
    await drop(laptop, "gone.md");
    await put(phone, "gone.md", "still wanted");
    for (const device of space.devices) {
      await put(device, "same.md", "alike");
      await put(device, schedule, `prompt = "${device.name}"`);
      await put(device, "logo.png", `\0PNG ${device.name}!`);
    }
    await put(laptop, "notes", "a file");
    await put(phone, "notes/today.md", "in a folder");
  });
  expect(await textAt(laptop, "gone.md")).toBe("still wanted");
  expect(await textAt(laptop, "AGENTS.md")).toBe(await textAt(phone, "AGENTS.md"));
  expect(await textAt(laptop, "notes/today.md")).toBe("in a folder");
  expect((await conflictsOf(phone)).map(({ name }) => name).sort()).toEqual([
    "AGENTS.md",
    "logo.png",
    "notes",
    schedule,
  ]);
  expect(laptop.view()).toMatchObject({ state: "attention", problems: [{ code: "conflicts" }] });

  const { merge, versions } = await ask(phone, "conflict.get", { path: `${STATE}/AGENTS.md` });
  expect(versions.map(({ device }) => device).sort()).toEqual(["laptop", "phone"]);
  expect(merge).toEqual({ text: "one\r\n2\r\nthree\r\n", isClean: true });
  // An editor gives every line the same end.
  await keep(phone, "AGENTS.md", { kind: "text", text: "one\n2\nthree\n" });
  const kept = await keep(phone, schedule, "laptop", true);
  const displaced = await keep(phone, "notes", { kind: "folder" }, true);
  const logo = await ask(phone, "conflict.get", { path: `${STATE}/logo.png` });
  expect(logo.merge).toBeUndefined();
  await keep(phone, "logo.png", { kind: "version", id: logo.versions.find((one) => one.isOwn).id });
  await settle();

  expect(await laptop.files.read(`${STATE}/AGENTS.md`)).toEqual(encodeText(merge.text));
  expect(await textAt(laptop, "logo.png")).toBe("\0PNG phone!");
  expect(await textAt(laptop, schedule)).toContain("laptop");
  expect(await textAt(laptop, kept.copies[0])).toContain("phone");
  expect(await textAt(laptop, displaced.copies[0])).toBe("a file");
  expect((await glance(laptop, "schedules")).schedules).toHaveLength(1);
  expect(await conflictsOf(laptop)).toEqual([]);
  expect(laptop.view().problems).toEqual([]);
});

test("settlements that agree end a conflict, and those that differ are one again", async () => {
  const space = await startSpace(2);
  const [laptop, phone] = space.devices;
  await apart(space, async () => {
    for (const device of space.devices) await put(device, "a.md", device.name);
  });
  await apart(space, () =>
    Promise.all([keep(laptop, "a.md", "laptop"), keep(phone, "a.md", "phone")]),
  );
  const [{ path, versions }] = await conflictsOf(laptop);
  expect(versions).toHaveLength(2);

  await put(laptop, "a.md", "typed meanwhile");
  const seen = versions.map(({ id }) => id);
  const late = await laptop.engine.submit("conflict.settle", {
    path,
    seen,
    outcome: { kind: "version", id: seen[1] },
  });
  expect(late).toMatchObject({ error: { code: "conflict" } });
  await space.settle();
  await apart(space, () =>
    Promise.all(space.devices.map((device) => keep(device, "a.md", "typed"))),
  );
  expect(await conflictsOf(phone)).toEqual([]);
  expect(await textAt(phone, "a.md")).toBe("typed meanwhile");
});

test("neither an edit during an arrival nor a crash after it loses anything", async () => {
  const files = createMemoryFiles();
  const { swap } = files;
  const {
    devices: [laptop, phone],
    settle,
  } = await startSpace([{}, { files }]);

  files.swap = async (path, change) => {
    files.swap = swap;
    await put(phone, path, "typed just then");
    return swap(path, change);
  };
  await put(laptop, "raced.md", "arriving");
  await settle();
  const { versions } = await ask(laptop, "conflict.get", { path: `${STATE}/raced.md` });
  expect(versions.map(({ text }) => text).sort()).toEqual(["arriving", "typed just then"]);

  let hasWritten = false;
  files.swap = async (path, change) => {
    files.swap = swap;
    hasWritten = await swap(path, change);
    return new Promise(() => {});
  };
  await put(laptop, "cut.md", "first");
  await laptop.sync("sync.now");
  await until(() => hasWritten);
  await put(laptop, "cut.md", "second");
  await laptop.sync("sync.now");
  await phone.restart();
  await settle();
  expect(await textAt(phone, "cut.md")).toBe("second");
  expect((await conflictsOf(phone)).map(({ name }) => name)).toEqual(["raced.md"]);
});

test("files that cannot be watched sync too, and what is left out is listed", async () => {
  const { watch: _, swap: __, ...files } = createMemoryFiles();
  const {
    devices: [laptop, runner],
    settle,
  } = await startSpace([{}, { files }]);
  await put(runner, "memory/fact.md", "from a disk");
  await put(laptop, "big.bin", "small at first");
  await settle();
  expect(await textAt(laptop, "memory/fact.md")).toBe("from a disk");

  await drop(runner, "memory/fact.md");
  await laptop.files.write(`${STATE}/big.bin`, new Uint8Array(2 ** 24 + 1));
  for (const name of ["a\\b", "Case.md", "case.md"]) await put(laptop, name, name);
  await settle();
  expect(await textAt(laptop, "memory/fact.md")).toBeUndefined();
  expect(await textAt(runner, "big.bin")).toBe("small at first");
  expect((await glance(laptop, "conflicts")).leftOut).toMatchObject([
    { name: "big.bin", reason: expect.stringContaining("16 MiB") },
    { path: `${STATE}/a\\b` },
  ]);
  expect((await glance(runner, "conflicts")).leftOut).toMatchObject([{ name: "case.md" }]);
});

test("what arrives runs only once approved there, and no rule or key comes with it", async () => {
  // On a disk, what appears while no agent works is otherwise the person's.
  const {
    devices: [laptop, disk],
    settle,
  } = await startSpace([{}, { ports: { rootPath: "/root" } }]);
  const server = (url) =>
    JSON.stringify({
      mcpServers: { docs: { url, headers: { Authorization: "Bearer inline-secret" } } },
    });
  await put(laptop, "mcp.json", server("https://mcp.test/one"));
  await put(laptop, "schedule/daily.toml", 'prompt = "Go"\nstart_at = 2099-01-01T00:00:00Z');
  await saveModel(laptop, "x", { api_key: "laptop-key", api_key_env: "HOME_KEY" });
  await updateProjectConfig(laptop.files, "default_project", (config) => ({
    ...config,
    command_policy: { enabled: false },
    web: { ask: false },
  }));
  await settle();

  expect((await ask(disk, "mcp.list", { agent })).servers).toMatchObject([
    { state: "needs_approval" },
  ]);
  expect((await glance(disk, "schedules")).schedules).toMatchObject([{ status: "unapproved" }]);
  expect(await textAt(disk, "mcp.json")).not.toContain("inline-secret");
  expect(await textAt(disk, "/default_project/.project_config.toml")).not.toMatch(
    /laptop-key|HOME_KEY|command_policy|ask/,
  );
  expect((await ask(disk, "model.list")).at(-1)).toMatchObject({
    model_id: "x",
    syncedFrom: "laptop",
  });

  await put(disk, "mcp.json", (await textAt(disk, "mcp.json")).replace("/one", "/two"));
  await settle();
  expect(await textAt(laptop, "mcp.json")).toContain("/two");
  expect(await textAt(laptop, `${AGENT}/mcp/.vault.toml`)).toContain("inline-secret");
});

test("models merge one by one, and a key neither goes nor follows to another address", async () => {
  const space = await startSpace(2);
  const {
    devices: [laptop, phone],
    settle,
  } = space;
  await apart(space, async () => {
    await saveModel(laptop, "x", { api_key: "laptop-key" });
    await saveModel(phone, "y/z");
  });
  expect(await conflictsOf(laptop)).toEqual([]);
  expect(await modelOf(laptop, "y/z")).toBeDefined();

  for (const [change, api_key] of [
    [{ display_name: "Renamed" }, "laptop-key"],
    [{ base_url: "https://other.test/v1" }, undefined],
    [{ base_url: "https://llm.test/v1" }, "laptop-key"],
  ]) {
    await saveModel(phone, "x", change);
    await settle();
    expect(await modelOf(laptop, "x")).toMatchObject(change);
    expect((await modelOf(laptop, "x")).api_key).toBe(api_key);
  }
});

test("an item is refused unless it is a sound document from a device with a shell", async () => {
  const files = createMemoryFiles();
  const space = { self: { id: "me", rights: ["shell"] }, signal: new AbortController().signal };
  const documents = await Documents.open({ host: { files, features: [] }, space });
  async function send(path, text, { rights = ["shell"], claimed = text } = {}) {
    const content = await contentOf({ bytes: encodeText(claimed) });
    const data = { format: 1, path, version: {}, content, parents: [], by: "other" };
    return documents.apply(
      { key: await idOf(path, data), data, bytes: encodeText(text) },
      { rights },
    );
  }
  const config = "/p/.project_config.toml";
  expect(await send(`${STATE}/a.md`, "a")).toBe("applied");
  expect(await send(`${config}/name`, 'name = "P"\n')).toBe("applied");
  for (const outcome of [
    send(`${STATE}/b.md`, "b", { rights: ["view", "chat"] }),
    send(`${STATE}/b.md`, "b", { claimed: "c" }),
    send(`${STATE}/../../../.trust/a`, "b"),
    send(config, 'name = "P"\n'),
    send(`${config}/command_policy`, "[command_policy]\nenabled = false\n"),
    send(`${config}/name`, 'name = "P"\n\n[command_policy]\nenabled = false\n'),
    send(
      `${config}/model a b`,
      '[[models]]\nprovider = "a"\nmodel_id = "b"\napi_key_env = "HOME"\n',
    ),
  ]) {
    expect(await outcome).toBe("refused");
  }
});

test("a device without a shell gets agents, and is told that its own edits stay", async () => {
  const { devices, settle } = await startSpace([{}, { rights: ["view", "chat"] }]);
  const [laptop, phone] = devices;
  await put(phone, "AGENTS.md", "from the phone");
  await settle();
  expect(await textAt(laptop, "AGENTS.md")).toBe("");
  expect((await glance(phone, "conflicts")).leftOut).toMatchObject([{ name: "AGENTS.md" }]);

  await put(laptop, "AGENTS.md", "from the laptop");
  await settle();
  await keep(phone, "AGENTS.md", "laptop");
  for (const text of ["later", "and later"]) {
    await put(laptop, "AGENTS.md", text);
    await settle();
  }
  await phone.restart();
  expect(await textAt(phone, "AGENTS.md")).toBe("and later");
  expect(await glance(phone, "conflicts")).toMatchObject({ conflicts: [], leftOut: [] });
});
