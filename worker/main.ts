// Must come first: zod settles on it as each schema is made.
import "./browser/no-eval.ts";
import { wrap } from "comlink";
import { trackInBrowser } from "./browser/checkpoints.ts";
import { Database } from "./browser/database.ts";
import { browserFetch } from "./browser/fetch.ts";
import { createBrowserFiles } from "./browser/files.ts";
import { browserLink } from "./browser/link.ts";
import { serveOnDevice } from "./browser/on-device/index.ts";
import { listBrowserRuntimes } from "./browser/runtimes.ts";
import { createSandboxRuntimes } from "./browser/sandbox-runtime.ts";
import { serveTabs } from "./browser/serve-tabs.ts";
import { shrinkInBrowser } from "./browser/shrink-image.ts";
import { createBrowserTraceStore } from "./browser/trace-store.ts";
import { createWholeStore } from "./browser/whole-store.ts";
import { systemClock } from "./clock.ts";
import { startEngine } from "./host/engine.ts";
import type { Client } from "./protocol/client/index.ts";
import type { Container } from "./protocol/container.ts";
import { attempt } from "./protocol/failure.ts";
import type { PagePorts } from "./protocol/tabs.ts";

async function start(page: PagePorts): Promise<{ client: Client; epoch: number }> {
  holdLifeline(page.lifeline);
  const database = await Database.claim();
  // It could only fail its tasks and end their commands. If its tab is still the host, it is replaced.
  database.onReplaced = (): void => close();
  const files = createBrowserFiles(database);
  const sandboxes = createSandboxRuntimes(page.sandbox, files, (ground) =>
    trackInBrowser(database, ground),
  );
  const runtimes = await listBrowserRuntimes(sandboxes, wrap<Container>(page.container), database);
  const client = await startEngine({
    store: createBrowserTraceStore(database),
    files,
    wholeStore: createWholeStore(database),
    openRuntime: (ground, id) => runtimes.open(ground, id),
    runtimeOffers: runtimes,
    fetch: browserFetch,
    serveOnDevice,
    link: browserLink,
    clock: systemClock,
    shrinkImage: shrinkInBrowser,
  });
  return { client, epoch: database.epoch };
}

function holdLifeline(name: string): void {
  void navigator.locks.request(name, () => {
    postMessage("alive");
    return new Promise<never>(() => {});
  });
}

addEventListener(
  "message",
  ({ data }: MessageEvent<PagePorts>) => void attempt(() => start(data)).then(serveTabs),
  { once: true },
);
