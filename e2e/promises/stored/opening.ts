// Today's engine, runner and relay on what a set holds.
import "fake-indexeddb/auto";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { IDBFactory } from "fake-indexeddb";
import { expect, onTestFinished, vi } from "vitest";
import { relayAddress } from "../../../relay/link/invitation.ts";
import { dialFromNode } from "../../../relay/server/dial.ts";
import { startRelay } from "../../../relay/server/listen.ts";
import { LevelStore } from "../../../relay/server/mailbox/level-store.ts";
import { clockUntil, startResident } from "../../../runner/node/resident/engine.ts";
import { shrinkOnNode } from "../../../runner/node/shrink-image.ts";
import { temporaryFolder } from "../../../runner/node/testing/folder.ts";
import { trackInBrowser } from "../../../worker/browser/checkpoints.ts";
import { Database } from "../../../worker/browser/database.ts";
import { createBrowserFiles } from "../../../worker/browser/files.ts";
import { browserLink } from "../../../worker/browser/link.ts";
import { createBrowserTraceStore } from "../../../worker/browser/trace-store.ts";
import { createWholeStore } from "../../../worker/browser/whole-store.ts";
import { startEngine } from "../../../worker/host/engine.ts";
import { MOUNTED_GROUND, mountGround } from "../../../worker/state/mounts.ts";
import { startModelServer } from "../../model/server.ts";
import { loadDatabases } from "./databases.ts";
import { drive } from "./engine.ts";
import { HOME, readFromSet, unpack } from "./set.ts";
import { AGENT, MODEL_KEY } from "./story.ts";

/** A set names ports that are long closed, so every request goes to this model instead. */
export async function startModel() {
  const model = await startModelServer({ apiKey: MODEL_KEY });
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
  const database = await Database.claim();
  const client = await startEngine({
    ...{ fetch, clock: clockUntil(closing.signal), shrinkImage: shrinkOnNode },
    store: createBrowserTraceStore(database),
    files: createBrowserFiles(database),
    wholeStore: createWholeStore(database),
    link: {
      deviceKey: browserLink.deviceKey,
      closing: closing.signal,
      dial(url, events) {
        if (!relay || closing.signal.aborted) return { send() {}, close() {} };
        const moved = Object.assign(new URL(url), { host: new URL(relay).host });
        return dialFromNode(moved.href, events);
      },
    },
    openRuntime(ground) {
      const { files, checkpoints } = trackInBrowser(database, ground);
      return {
        ...{ id: "offline", ground: MOUNTED_GROUND, files: mountGround(files, ground) },
        about: { platform: "a browser", osVersion: "", shell: "none" },
        checkpoints,
        start: () => expect.unreachable("These tests run no command."),
      };
    },
  });
  function reload() {
    closing.abort();
    return loadPage(relay);
  }
  return { ...drive(client), reload };
}

/** However old the set is, its space has not expired. */
export async function openRelay(set: string): Promise<string> {
  const folder = temporaryFolder();
  await unpack(readFromSet(set, "relay.tar.gz"), folder);
  const store = new LevelStore(folder);
  await store.open();
  const relay = await startRelay({ port: 0, store, limits: { retentionMs: Infinity } });
  onTestFinished(relay.close);
  return relayAddress(relay.url);
}

/**
 * Unpacks the machine's home folder. Tests run side by side, so it cannot be where it was, and
 * what depends on its path is made to fit: the path itself, and the name of its checkpoints.
 */
export async function restoreHome(set: string) {
  const top = fs.mkdtempSync("/tmp/floe-");
  onTestFinished(() => fs.rmSync(top, { recursive: true, maxRetries: 5 }));
  await unpack(readFromSet(set, "home.tar.gz"), `${top}/home`);
  for (const entry of fs.readdirSync(top, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    fs.writeFileSync(path, fs.readFileSync(path, "latin1").replaceAll(HOME, top), "latin1");
  }
  const root = `${top}/home/.floe/data`;
  const checkpointsOf = (top: string) => {
    const hash = createHash("sha256").update(`${top}/home/project`).digest("hex");
    return `${root}/.floe/checkpoints/${hash.slice(0, 16)}`;
  };
  fs.renameSync(checkpointsOf(HOME), checkpointsOf(top));
  return { top, root, project: `${top}/home/project` };
}

export async function openDataRoot(root: string) {
  const resident = await startResident({ root, ...AGENT });
  onTestFinished(resident.close);
  return drive(resident.visit().client);
}
