import { writeFileSync } from "node:fs";
import { ClassicLevel } from "classic-level";
import { expect, onTestFinished, test, vi } from "vitest";
import { temporaryFolder } from "../../../runner/node/testing/folder.ts";
import { openMailbox, runRelay } from "../../testing/deployments.ts";
import { newRoom } from "../../testing/raw-client.ts";
import { LevelStore } from "./level-store.ts";

const LOG = "log-of-the-laptop";
const ENTRIES = [Uint8Array.of(1, 2, 3)];

test("a relay whose folder is held says so, relays meanwhile, and takes it over later", async () => {
  const folder = temporaryFolder();
  const first = await runRelay({ store: new LevelStore(folder) });
  const writer = openMailbox(first);
  await writer.append(LOG, 0, ENTRIES);

  const news: string[] = [];
  const second = await runRelay({ store: new LevelStore(folder), report: (n) => news.push(n) });
  const reader = openMailbox(second, { token: writer.token });
  await expect(reader.heads()).rejects.toThrow("could not open its mailbox");
  expect(news[0]).toContain(`Another Floe holds ${folder}`);
  expect(await second.health()).toMatchObject({ ready: true, mailbox: { ready: false } });
  await newRoom().host(second);

  await first.close();
  expect(await vi.waitFor(() => reader.read(LOG, 0), 60_000)).toEqual(ENTRIES);
  expect(await second.health()).toMatchObject({ mailbox: { store: "embedded", ready: true } });
  expect(await second.store.size()).toBe(7);
});

test("refuses a folder of a later version, and a path that is no folder", async () => {
  const folder = temporaryFolder();
  const database = new ClassicLevel(folder);
  await database.put("version", "2");
  await database.close();
  await expect(new LevelStore(folder).open()).rejects.toThrow("written by a newer Floe");
  writeFileSync(`${folder}/file`, "");
  await expect(new LevelStore(`${folder}/file`).open()).rejects.toThrow("file cannot be used");
});

test("a write that fails is not acknowledged, and works when it is tried again", async () => {
  const mailbox = openMailbox(await runRelay({ store: new LevelStore(temporaryFolder()) }));
  const batch = vi.spyOn(ClassicLevel.prototype, "batch");
  onTestFinished(() => batch.mockRestore());
  batch.mockRejectedValueOnce(new Error("No space left on device"));
  await expect(mailbox.append(LOG, 0, ENTRIES)).rejects.toMatchObject({ code: "away" });
  expect((await vi.waitFor(() => mailbox.heads(), 60_000)).logs).toEqual([]);
  await mailbox.append(LOG, 0, ENTRIES);
  expect(await mailbox.read(LOG, 0)).toEqual(ENTRIES);
});
