// What an earlier Floe stored opens whole in this one. If a test here fails, write a migration.
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startRunner } from "../../../runner/pair/runner.ts";
import type { ModelServer } from "../../model/server.ts";
import { ALL_PARTS, contentsOf, findConversation, type Part, runnablesOf } from "./contents.ts";
import { askRunner, SPARE_MODEL, spareModelOf, WISHED_TITLE } from "./devices.ts";
import { type Engine, until } from "./engine.ts";
import {
  CHART_KEY,
  GREETINGS,
  importUnderstudy,
  LOOKOUT,
  optimisationsOf,
  playLookout,
  UNDERSTUDY,
} from "./lookout.ts";
import { openBrowser, openDataRoot, openRelay, restoreHome, startModel } from "./opening.ts";
import { HOME, readFromSet, setNames } from "./set.ts";
import { addModel, AGENT, LAST_ANSWER, PASSPHRASE, SUMMARY } from "./story.ts";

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

/** The hook that the snapshot holds was approved when it was taken, and is so again. */
async function expectToRestoreSnapshot(engine: Engine) {
  // The agent that was imported from it has been edited since, and is still known.
  const { agents } = await importUnderstudy(engine, "v2");
  expect(agents).toMatchObject([{ ...UNDERSTUDY, isNew: false }]);
  await engine.submit("snapshot.restore", { agent: LOOKOUT, name: "v2" });
  expect((await runnablesOf(engine)).hooks).toMatchObject([
    { hook: { command: "echo checked" }, isApproved: true },
  ]);
}

/** What each MCP server is sent first carries its secret. */
async function expectToKnowServerSecrets(engine: Engine) {
  const sent = {};
  vi.mocked(fetch).mockImplementation(async (url, { headers }) => {
    sent[new URL(url).pathname] ??= Object.fromEntries(new Headers(headers));
    return new Response(null, { status: 503 });
  });
  for (const name of ["charts", "office"])
    await engine.submit("mcp.test", { agent: LOOKOUT, name });
  expect(sent).toMatchObject({
    "/charts": { "x-api-key": CHART_KEY },
    "/mcp": { authorization: expect.stringMatching(/^Bearer [\da-f-]{36}$/) },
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
    const engine = await openBrowser(saved("browser.json.br"));
    await expectWhole(engine, ALL_PARTS);
    await expectToGoOn(engine, model);
    await expectToRewind(engine);
    await expectToRestoreSnapshot(engine);
    await expectToKnowServerSecrets(engine);
  });

  test("the data root opens, goes on and rewinds", async () => {
    const model = await startModel();
    const { top, root } = await restoreHome(set, model);
    const engine = await openDataRoot(root);
    await expectWhole(engine, ALL_PARTS, JSON.parse(contents.replaceAll(HOME, top)).disk);
    await expectToGoOn(engine, model);
    await expectToRewind(engine);
    await expectToRestoreSnapshot(engine);
    await expectToKnowServerSecrets(engine);
  });

  test("the sealed backup is restored with its secrets, goes on and rewinds", async () => {
    const model = await startModel();
    const engine = await restore("backup-sealed.zip", PASSPHRASE);
    await expectWhole(engine, ALL_PARTS);
    await expectToGoOn(engine, model);
    await expectToRewind(engine);
    await expectToRestoreSnapshot(engine);
    await expectToKnowServerSecrets(engine);
  });

  test("the plain backup is restored with all else", async () => {
    // Without its key, the embedding model refuses, and knowledge is found by keyword.
    const { rejections } = await startModel();
    const parts = ALL_PARTS.filter((part) => part !== "secrets");
    await expectWhole(await restore("backup.zip"), parts);
    expect(rejections.splice(0)).toMatchObject([{ path: "/v1/embeddings", status: 401 }]);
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

  test("the exported snapshot and memory are taken in", async () => {
    const engine = await openBrowser();
    const snapshot = new Uint8Array(saved("snapshot.tgz"));
    await engine.submit("agent.create", { name: "Lookout", agentId: LOOKOUT.agentId, snapshot });
    const { hooks, servers } = await runnablesOf(engine);
    const { given } = browser.approvals;
    const held = (one) => ({ ...one, isApproved: false });
    expect([hooks, servers]).toMatchObject([given.hooks.map(held), given.servers.map(held)]);

    const files = [{ path: "memory.zip", bytes: new Uint8Array(saved("memory.zip")) }];
    await engine.submit("memory.import", { files });
    const [{ notes }] = await engine.query("memory.list");
    expect(notes.map(({ text }) => text)).toEqual(browser.agent.memory);
  });

  test("what a dead engine left half done is taken back, or finished", async () => {
    await startModel(playLookout);
    const engine = await openBrowser(saved("cut-short.json.br"));
    const ending = async () => (await optimisationsOf(engine))[0].ending;
    await until("the optimisation's end", async () => (await ending()) === "target");
    const { scoreboard } = await engine.query("benchmark.get", GREETINGS);
    expect(scoreboard.evaluations.map(({ score }) => score)).toEqual([0, 100]);
    expect((await engine.query("agent.config", { agent: AGENT })).written.max_turns).toBe(7);
    expect(await findConversation(engine)).toBeUndefined();
  });

  test("a device that was away decrypts the relay's mailbox, and sync goes on", async () => {
    const relay = await openRelay(set);
    const phone = await openBrowser(saved("phone.json.br"), relay);
    await phone.submit("sync.now");
    const { members, problems } = (await phone.latest("sync")).space;
    const names = members.map(({ name }) => name).sort();
    expect(names).toEqual(["Laptop", "Phone", "Tablet", "boathouse"]);
    expect(problems).toMatchObject([{ code: "conflicts" }]);
    await expectWhole(phone, ["messages", "standing", "files", "changes", "agent"]);
    expect(await phone.query("vault.list")).toEqual(browser.secrets.vault);
    const titles = (await phone.query("session.list")).map(({ settings }) => settings.title);
    expect(titles).toContain(WISHED_TITLE);
    expect(titles).not.toContain("A mistake");

    await phone.submit("model.save", SPARE_MODEL);
    await phone.submit("sync.now");
    const laptop = await openBrowser(saved("browser.json.br"), relay);
    const { maskedKey } = await until("the spare model", () => spareModelOf(laptop));
    expect(maskedKey).toMatch(/4321$/);
    const path = "/estuary/agents/default_agent/agent_state/route.md";
    const { versions } = await laptop.query("conflict.get", { path });
    expect(versions.map(({ text }) => text).sort()).toEqual(["Go left.\n", "Go right.\n"]);
  });

  test("the browser and the runner are still paired, and handed-over work goes on", async () => {
    const [model, relay] = [await startModel(), await openRelay(set)];
    const { root, project } = await restoreHome(set, model, relay);
    const approve = () => expect.unreachable("A paired device is not asked about.");
    const runner = await startRunner({ dataRoot: root, folders: [project], relay, approve });
    onTestFinished(runner.close);
    expect(runner.problems).toEqual([]);
    const laptop = await openBrowser(saved("browser.json.br"), relay);
    const paired = async () => (await laptop.latest("devices")).runners[0];
    await until("the runner", async () => (await paired())?.status.state === "online");
    expect(await laptop.query("runner.devices", { runner: (await paired()).id })).toMatchObject([
      { name: "Laptop", rights: ["view", "chat", "shell"] },
    ]);

    const renamed = async () =>
      (await laptop.query("session.list")).find(({ settings }) => settings.title === WISHED_TITLE);
    const { id } = await until("the title that was wished for", renamed);
    const output = await askRunner(laptop, model, id, 'cat log.txt; echo "${#TIDE_TOKEN}"');
    expect(output).toContain("calm\n24");
  });
});
