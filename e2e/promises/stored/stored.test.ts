// What an earlier Floe stored opens whole in this one. If a test here fails, write a migration.
import { describe, expect, onTestFinished, test } from "vitest";
import { startRunner } from "../../../runner/pair/runner.ts";
import type { ModelServer } from "../../model/server.ts";
import { ALL_PARTS, contentsOf, findConversation, type Part } from "./contents.ts";
import { type Engine, until } from "./engine.ts";
import { openBrowser, openDataRoot, openRelay, restoreHome, startModel } from "./opening.ts";
import { HOME, readFromSet, setNames } from "./set.ts";
import { LAST_ANSWER, MODEL_KEY, PASSPHRASE, SUMMARY } from "./story.ts";

/** The model is sent what followed the compaction, and its tools find the files. */
async function expectToGoOn(engine: Engine, model: ModelServer) {
  const { id: sessionId } = await findConversation(engine);
  model.enqueue({ calls: [{ name: "read_file", args: { file_path: "tides.csv" } }] }, "Yes.");
  await engine.submit("session.send", { sessionId, text: "Is it still right?" });
  await engine.idle(sessionId);
  expect((await findConversation(engine)).lastOutcome).toBe("completed");
  const sent = model.requests.at(-1).messages.map(({ text }) => text);
  expect(sent[0]).toContain(SUMMARY);
  expect(sent).toContain(LAST_ANSWER);
  expect(sent.at(-1)).toContain("Brest,6.4");
}

async function expectToRewind(engine: Engine) {
  const { id: sessionId } = await findConversation(engine);
  const { turns } = await engine.query("rewind.history", { sessionId });
  const { checkpoint } = turns.find(({ prompt }) => prompt === "Have it checked");
  const { seen } = await engine.query("rewind.preview", { sessionId, checkpoint });
  await engine.submit("rewind.restore", { sessionId, checkpoint, seen });
  const { files } = await contentsOf(engine, ["files"]);
  expect(files).toEqual({ "count.txt": "2\n", "tides.csv": "port,height\nBrest,6.1\n" });
}

/** For the formats that carry no key. */
function addModel(engine: Engine, model: ModelServer) {
  return engine.submit("model.save", {
    ...{ provider: "harbour", model_id: "pilot", client_type: "ant-messages" },
    ...{ base_url: model.baseUrl("ant-messages"), api_key: MODEL_KEY },
  });
}

describe.each(setNames())("the set %s", (set) => {
  const saved = (name: string) => readFromSet(set, name);
  const contents = saved("contents.json").toString();
  const { browser } = JSON.parse(contents);

  /** An older set is asked only for the parts that it has. */
  async function expectWhole(engine: Engine, parts: Part[], expected = browser) {
    const known = parts.filter((part) => part in expected);
    const wanted = Object.fromEntries(known.map((part) => [part, expected[part]]));
    expect(await contentsOf(engine, known)).toMatchObject(wanted);
  }

  async function restore(name: string, passphrase?: string) {
    const bytes = new Uint8Array(saved(name));
    const first = await openBrowser();
    await first.submit("backup.restore", { bytes, passphrase });
    return first.reload();
  }

  test("the browser's database opens, goes on and rewinds", async () => {
    const model = await startModel();
    const engine = await openBrowser(saved("browser.json.gz"));
    await expectWhole(engine, ALL_PARTS);
    await expectToGoOn(engine, model);
    await expectToRewind(engine);
  });

  test("the data root opens, goes on and rewinds", async () => {
    const model = await startModel();
    const { top, root } = await restoreHome(set);
    const engine = await openDataRoot(root);
    await expectWhole(engine, ALL_PARTS, JSON.parse(contents.replaceAll(HOME, top)).disk);
    await expectToGoOn(engine, model);
    await expectToRewind(engine);
  });

  test("the sealed backup is restored with its secrets, goes on and rewinds", async () => {
    const model = await startModel();
    const engine = await restore("backup-sealed.zip", PASSPHRASE);
    await expectWhole(engine, ALL_PARTS);
    await expectToGoOn(engine, model);
    await expectToRewind(engine);
  });

  test("the plain backup is restored with all else", async () => {
    const parts = ALL_PARTS.filter((part) => part !== "secrets");
    await expectWhole(await restore("backup.zip"), parts);
  });

  test("the bundle is imported and goes on", async () => {
    const model = await startModel();
    const engine = await openBrowser();
    await addModel(engine, model);
    const files = [{ path: "bundle.floe.zip", bytes: new Uint8Array(saved("bundle.floe.zip")) }];
    expect((await engine.submit("import.files", { files })).skipped).toEqual([]);
    await expectWhole(engine, ["messages", "files"]);
    await expectToGoOn(engine, model);
  });

  test("a device that was away decrypts the relay's mailbox", async () => {
    const phone = await openBrowser(saved("phone.json.gz"), await openRelay(set));
    await phone.submit("sync.now");
    const { members, problems } = (await phone.latest("sync")).space;
    expect([members.map(({ name }) => name), problems]).toEqual([["Phone", "Laptop"], []]);
    await expectWhole(phone, ["messages", "standing", "files", "changes", "agent"]);
  });

  test("the browser and the runner are still paired", async () => {
    const [relay, { root, project }] = [await openRelay(set), await restoreHome(set)];
    const approve = () => expect.unreachable("A paired device is not asked about.");
    const runner = await startRunner({ dataRoot: root, folders: [project], relay, approve });
    onTestFinished(runner.close);
    const laptop = await openBrowser(saved("browser.json.gz"), relay);
    const paired = async () => (await laptop.latest("devices")).runners[0];
    await until("the runner", async () => (await paired())?.status.state === "online");
    expect(await laptop.query("runner.devices", { runner: (await paired()).id })).toMatchObject([
      { name: "Laptop", rights: ["view", "chat", "shell"] },
    ]);
  });
});
