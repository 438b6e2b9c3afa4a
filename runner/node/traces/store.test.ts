import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { userMessage } from "../../../worker/protocol/messages.ts";
import { foldSummary, openSummary } from "../../../worker/protocol/summary.ts";
import { takeLock } from "../lock.ts";
import { temporaryFolder } from "../testing/folder.ts";
import { readCatalogue } from "./catalogue.ts";
import { readSegment } from "./segments.ts";
import { SharedTraceStore } from "./shared.ts";
import { DiskTraceStore } from "./store.ts";

const ID = "session-2026-07-18-11-10-22-3f8a1c2d";
const DAY = "default_project/agents/default_agent/traces/2026-07-18";
const timestamp = "2026-07-18T03:10:22.531Z";
const meta = { timestamp, type: "session_meta", payload: { session_id: ID, workspace: "/w" } };
const said = (text: string) => ({ timestamp, type: "model_msg", payload: userMessage(text) });
const summaryOf = (records) =>
  records.reduce(foldSummary, openSummary(meta.payload, Date.parse(timestamp)));

function open(root: string) {
  const store = new DiskTraceStore(root);
  onTestFinished(() => store.close());
  return store;
}

async function rootWith(records) {
  const root = temporaryFolder();
  const store = open(root);
  await store.append(summaryOf(records), records);
  store.close();
  return { root, file: (number: number) => `${root}/${DAY}/${ID}_00${number}.jsonl` };
}

test("each segment is a private file, and a repeated append adds nothing", async () => {
  const records = [meta, said("one"), meta, said("two\u2028\ud83d"), said("three")];
  const { root, file } = await rootWith(records.slice(0, 4));
  const store = open(root);
  await store.claim(ID);
  await store.append(summaryOf(records), records.slice(2));
  await store.append(summaryOf(records), records.slice(2));

  expect(await store.read(ID, 1, 4)).toEqual(records.slice(1, 4));
  expect(await store.list()).toEqual([summaryOf(records)]);
  expect(fs.readFileSync(file(2), "utf8").split("\n")).toHaveLength(4);
  expect(fs.statSync(file(1)).mode & 0o777).toBe(0o600);
  await store.remove(ID);
  expect(fs.readdirSync(`${root}/${DAY}`)).toEqual([]);
});

test("wherever a crash tears the last line, the others are kept and the next append is whole", async () => {
  const { root, file } = await rootWith([meta, said("東京")]);
  const whole = fs.readFileSync(file(1));
  const line = Buffer.from(JSON.stringify(said("大阪")));
  for (const length of [1, line.indexOf("大") + 1, line.length - 1]) {
    fs.writeFileSync(file(1), Buffer.concat([whole, line.subarray(0, length)]));
    const store = open(root);
    expect((await store.claim(ID)).tornLines).toEqual([`${file(1)}:3`]);
    const records = [meta, said("東京"), said("after")];
    await store.append(summaryOf(records), records.slice(2));
    expect(await store.read(ID, 0, 9)).toEqual(records);
    store.close();
  }
});

test("a file saved as Windows-1252 keeps its accents, beside what is appended in UTF-8", async () => {
  const records = [meta, said("café"), said("東京")];
  const { root, file } = await rootWith(records.slice(0, 2));
  fs.writeFileSync(file(1), fs.readFileSync(file(1), "utf8"), "latin1");
  const store = open(root);
  await store.claim(ID);
  await store.append(summaryOf(records), records.slice(2));
  expect(await readSegment(file(1))).toEqual({ records, tornLines: [] });
});

test("an append that fails in its second file leaves the first as it was", async () => {
  const { root, file } = await rootWith([meta]);
  const store = open(root);
  await store.claim(ID);
  const records = [meta, said("one"), meta];
  fs.mkdirSync(file(2));
  await expect(store.append(summaryOf(records), records.slice(1))).rejects.toThrow(file(2));
  fs.rmdirSync(file(2));
  await store.append(summaryOf(records), records.slice(1));
  expect(await store.read(ID, 0, 9)).toEqual(records);
});

test("a session has one writer, and a store lists only what it holds", async () => {
  const { root } = await rootWith([meta]);
  const stores = [open(root), open(root), open(root)];
  const claims = await Promise.allSettled(stores.map((store) => store.claim(ID)));
  expect(claims.map((claim) => claim.reason?.code)).toEqual([undefined, "busy", "busy"]);
  expect(await stores[1].list()).toEqual([]);

  fs.rmSync(`${root}/.floe/locks`, { recursive: true });
  const late = stores[0].append(summaryOf([meta, said("late")]), [said("late")]);
  await expect(late).rejects.toMatchObject({ code: "not_owner" });
});

test("a lock is free once its holder is dead, even if the process id is in use again", async () => {
  const root = temporaryFolder();
  const locks = `${root}/.floe/locks`;
  const leaveBehind = async (changes: Record<number, unknown>) => {
    await takeLock(root, "name");
    const [name] = fs.readdirSync(locks);
    fs.renameSync(
      `${locks}/${name}`,
      `${locks}/${Object.assign(name.split("@"), changes).join("@")}`,
    );
  };
  await leaveBehind({ 3: spawnSync("true").pid });
  await leaveBehind({ 4: "earlier" });
  await leaveBehind({ 2: "other-machine" });
  await expect(takeLock(root, "name")).rejects.toThrow(
    `other-machine. If it is gone, delete ${locks}`,
  );
});

test("the catalogue follows the files, whatever becomes of its cache", async () => {
  const { root, file } = await rootWith([meta]);
  expect((await readCatalogue(root)).sessions).toEqual([summaryOf([meta])]);
  fs.appendFileSync(file(1), `${JSON.stringify(said("Hello"))}\r\n`);
  const sessions = [summaryOf([meta, said("Hello")])];
  expect((await readCatalogue(root)).sessions).toEqual(sessions);

  fs.writeFileSync(`${root}/.floe/summaries/${ID}.json`, "{torn");
  fs.writeFileSync(`${root}/${DAY}/stray_001.jsonl`, "not a trace");
  expect(await readCatalogue(root)).toEqual({
    sessions,
    problems: [expect.stringMatching(/stray_001.jsonl does not begin with a session_meta/)],
  });
});

test("a session that has come to rest is read from the disk, and not kept in memory", async () => {
  const records = [meta, said("one")];
  const { root, file } = await rootWith(records);
  const store = new SharedTraceStore(root);
  onTestFinished(() => store.close());
  const { release } = await store.hold(ID);
  await store.append(summaryOf([...records, said("two")]), [said("two")]);
  release(true);
  fs.writeFileSync(file(1), fs.readFileSync(file(1), "utf8").replace("two", "TWO"));
  expect(await store.read(ID, 2, 3)).toEqual([said("TWO")]);
});
