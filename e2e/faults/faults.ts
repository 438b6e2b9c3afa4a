import { setTimeout as delay } from "node:timers/promises";
import type { Page, Worker as PageWorker } from "@playwright/test";
import type { FaultKind } from "./plan.ts";
import type { Stage } from "./stage.ts";
import { until } from "./until.ts";

type Strike = (stage: Stage, chance: number) => void | Promise<void>;

export const STRIKES: Record<FaultKind, Strike> = {
  drop: ({ script }, chance) => script.dropNextStream(chance),

  /** The tab with the engine, or both tabs, so that none is left to take over. */
  async reload(stage, chance) {
    const { page } = await findEngine(stage);
    const pages = chance < 0.6 ? [page] : stage.lanes.map(({ chat }) => chat.page);
    await Promise.all(pages.map((one) => one.reload({ waitUntil: "commit" })));
  },

  async kill(stage) {
    const { worker } = await findEngine(stage);
    const closed = new Promise((resolve) => worker.once("close", resolve));
    // The worker may be gone before it can answer.
    await worker.evaluate(closeOnceRunning).catch(() => {});
    await closed;
  },

  /** Half of the time the old engine runs on beside the new one, as when a frozen tab wakes. */
  async steal(stage, chance) {
    const { witness } = stage;
    const { page, worker } = await findEngine(stage);
    const { engines } = witness;
    const ending = chance > 0.5 ? await page.evaluateHandle(holdBackTermination) : undefined;
    await witness.stealLock();
    await until("another engine starts", () => witness.engines > engines);
    await delay(ending ? (1 - chance) * 1000 : 0);
    await ending?.evaluate((end) => end());
    await until("the old engine ends", () => !page.workers().includes(worker));
  },

  async cut({ relay }, chance) {
    relay.down = true;
    relay.cutAll();
    await delay(chance * 400);
    relay.down = false;
  },
};

async function findEngine({ lanes }: Stage): Promise<{ page: Page; worker: PageWorker }> {
  const engines = () =>
    lanes.flatMap(({ chat: { page } }) =>
      page
        .workers()
        .filter((worker) => worker.url().includes("/assets/"))
        .map((worker) => ({ page, worker })),
    );
  let found: ReturnType<typeof engines>;
  await until("one tab hosts the engine", () => (found = engines()).length === 1);
  return found[0];
}

/** In the page: the next worker that it ends lives on until the result is called. */
function holdBackTermination(): () => void {
  const { terminate } = Worker.prototype;
  const held = Promise.withResolvers<undefined>();
  Worker.prototype.terminate = function () {
    Worker.prototype.terminate = terminate;
    void held.promise.then(() => terminate.call(this));
  };
  return () => held.resolve(undefined);
}

/** In the worker. One that ended before its script ran would be a failed download, not a crash. */
async function closeOnceRunning(): Promise<void> {
  const isLifeline = ({ name }: LockInfo) => name.startsWith("floe:lifeline:");
  while (!(await navigator.locks.query()).pending.some(isLifeline));
  close();
}
