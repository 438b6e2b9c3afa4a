// The browser's engine in Node, on whatever the global `indexedDB` holds.
import "fake-indexeddb/auto";
import assert from "node:assert/strict";
import { dialFromNode } from "../../../relay/server/dial.ts";
import { clockUntil } from "../../../runner/node/resident/engine.ts";
import { shrinkOnNode } from "../../../runner/node/shrink-image.ts";
import { trackInBrowser } from "../../../worker/browser/checkpoints.ts";
import { Database } from "../../../worker/browser/database.ts";
import { createBrowserFiles } from "../../../worker/browser/files.ts";
import { browserLink } from "../../../worker/browser/link.ts";
import { createBrowserTraceStore } from "../../../worker/browser/trace-store.ts";
import { createWholeStore } from "../../../worker/browser/whole-store.ts";
import { startEngine } from "../../../worker/host/engine.ts";
import type { Files } from "../../../worker/ports.ts";
import { MOUNTED_GROUND, mountGround } from "../../../worker/state/mounts.ts";
import { drive } from "./engine.ts";

interface Options {
  closing: AbortSignal;
  /** The only one that it reaches. */
  relay?: string;
  now?: () => number;
  intercept?: (files: Files) => Files;
}

export async function startPageEngine({ closing, relay, now = Date.now, intercept }: Options) {
  const database = await Database.claim();
  const files = createBrowserFiles(database);
  const client = await startEngine({
    ...{ fetch, clock: { ...clockUntil(closing), now }, shrinkImage: shrinkOnNode },
    store: createBrowserTraceStore(database),
    files: intercept?.(files) ?? files,
    wholeStore: createWholeStore(database),
    link: {
      deviceKey: browserLink.deviceKey,
      closing,
      dial(url, events) {
        if (!relay || closing.aborted) return { send() {}, close() {} };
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
        start: () => assert.fail("This engine runs no command."),
      };
    },
  });
  return drive(client);
}
