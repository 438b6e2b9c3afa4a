// Today's engine, runner and relay on what a set holds.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { IDBFactory } from "fake-indexeddb";
import { expect, onTestFinished, vi } from "vitest";
import { relayAddress } from "../../../relay/link/invitation.ts";
import { startRelay } from "../../../relay/server/listen.ts";
import { LevelStore } from "../../../relay/server/mailbox/level-store.ts";
import { startResident } from "../../../runner/node/resident/engine.ts";
import { temporaryFolder } from "../../../runner/node/testing/folder.ts";
import type { Script } from "../../model/script.ts";
import { type ModelServer, startModelServer } from "../../model/server.ts";
import { loadDatabases } from "./databases.ts";
import { drive } from "./engine.ts";
import { startPageEngine } from "./page-engine.ts";
import { HOME, readFromSet, unpack } from "./set.ts";
import { AGENT, MODEL_KEY } from "./story.ts";

/** A set names ports that are long closed, so every `fetch` goes to this model instead. */
export async function startModel(script?: Script) {
  const model = await startModelServer({ apiKey: MODEL_KEY, script });
  const send = fetch;
  const detour = vi
    .spyOn(globalThis, "fetch")
    .mockImplementation((url, init) => send(model.origin + new URL(url).pathname, init));
  onTestFinished(async () => {
    detour.mockRestore();
    await model.close();
    expect(model.rejections).toEqual([]);
  });
  return model;
}

/** A browser that holds this dump, or nothing. It reaches no relay but the one given. */
export async function openBrowser(dump?: Buffer, relay?: string) {
  const shared = indexedDB;
  globalThis.indexedDB = new IDBFactory();
  onTestFinished(() => void (globalThis.indexedDB = shared));
  if (dump) await loadDatabases(dump.toString());
  return loadPage(relay);
}

async function loadPage(relay?: string) {
  const closing = new AbortController();
  onTestFinished(() => closing.abort());
  const engine = await startPageEngine({ closing: closing.signal, relay });
  function reload() {
    closing.abort();
    return loadPage(relay);
  }
  return { ...engine, reload };
}

/** However old the set is, its space has not expired. */
export async function openRelay(set: string): Promise<string> {
  const folder = temporaryFolder();
  await unpack(readFromSet(set, "relay.tar.br"), folder);
  const store = new LevelStore(folder);
  await store.open();
  const relay = await startRelay({ port: 0, store, limits: { retentionMs: Infinity } });
  onTestFinished(relay.close);
  return relayAddress(relay.url);
}

/**
 * Unpacks the machine's home folder. Tests run side by side, so it cannot be where it was, and
 * what depends on its path is made to fit: the path itself, and the names of its checkpoints. A
 * machine does not ask its model with `fetch`, so that address is changed too. To start its runner,
 * name the relay that stands in for the old one.
 */
export async function restoreHome(set: string, model: ModelServer, relay?: string) {
  const top = fs.mkdtempSync("/tmp/floe-");
  onTestFinished(() => fs.rmSync(top, { recursive: true, maxRetries: 5 }));
  // A runner reads none of the data root's agents, and nothing else reads the runner's folder.
  const unread = relay ? /data\/\w+\/agents\// : /\.floe\/runner\//;
  await unpack(readFromSet(set, "home.tar.br"), `${top}/home`, unread);
  const { relay: oldHost } = JSON.parse(readFromSet(set, "contents.json").toString());
  for (const entry of fs.readdirSync(top, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const saved = fs.readFileSync(path, "latin1");
    let text = saved;
    if (relay && entry.name === "space.json") text = text.replaceAll(oldHost, new URL(relay).host);
    if (entry.name === ".project_config.toml") {
      text = text.replace(/http:\/\/127\.0\.0\.1:\d+/g, model.origin);
    }
    // Instalments are signed.
    if (!path.includes("/instalments/")) text = text.replaceAll(HOME, top);
    if (text !== saved) fs.writeFileSync(path, text, "latin1");
  }
  const root = `${top}/home/.floe/data`;
  for (const name of fs.readdirSync(`${root}/.floe/checkpoints`)) {
    const folder = `${root}/.floe/checkpoints/${name}`;
    const [first] = fs.readFileSync(`${folder}/log.jsonl`, "utf8").split("\n");
    const hash = createHash("sha256").update(JSON.parse(first).workspace).digest("hex");
    fs.renameSync(folder, join(folder, "..", hash.slice(0, 16)));
  }
  return { top, root, project: `${top}/home/project` };
}

export async function openDataRoot(root: string) {
  const resident = await startResident({ root, ...AGENT });
  onTestFinished(resident.close);
  return drive(resident.visit().client);
}
