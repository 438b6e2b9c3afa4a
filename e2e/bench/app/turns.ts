import type { Page } from "playwright";
import { type Benchmark, type Figure, interleave } from "../benchmark.ts";
import { bundleForPage } from "../program.ts";
import { startTimingModel, type TimingModel } from "../turns/timing-model.ts";
import { fileName, fileText, PROMPT, TURNS } from "../turns/workload.ts";
import { inApp, send, untilShown } from "./session.ts";

const ROUNDS = 3;
const TASKS = 10;
/** Small files, so that a context of 2,000 turns still fits a large window. */
const SHORT_FILE_LINES = 5;

/** Begins a conversation whose workspace holds the files. */
async function beginChat(page: Page, lines?: number): Promise<void> {
  const text = fileText("$n", lines).replaceAll("\n", "\\n");
  const write = `printf "${text}" > ${fileName("$n")}`;
  await page.goto("/");
  await send(page, `!for n in $(seq 0 ${TURNS - 1}); do ${write}; done; echo "Ready $((1 + 1))"`);
  await untilShown(page, "Ready 2");
}

async function runTask(page: Page, lastWords: string): Promise<void> {
  await send(page, PROMPT);
  await untilShown(page, lastWords);
}

export const turnsInApp: Benchmark = {
  name: "turns in the app",
  async run() {
    const content = await bundleForPage(new URL("../turns/bare-page.ts", import.meta.url));
    const model = await startTimingModel();
    return inApp(model.url, async (page) => {
      const ms = await interleave(ROUNDS, {
        async bare() {
          await page.goto("/icon.svg");
          await page.evaluate(`${content}; self.bench = bench`);
          return model.time("read_file", () => page.evaluate(`bench.run("${model.url}")`));
        },
        async floe() {
          await beginChat(page);
          return model.time("read_file", (lastWords) => runTask(page, lastWords));
        },
      });
      const baseline = { name: "bare fetch loop", value: ms.bare };
      return [{ name: "read_file", unit: "ms", value: ms.floe, baseline }];
    }).finally(model.stop);
  },
};

/** Of the page, its workers and its frames, after a collection. */
async function megabytes(page: Page): Promise<number> {
  const { bytes } = await page.evaluate<{ bytes: number }>(
    "performance.measureUserAgentSpecificMemory()",
  );
  return bytes / 1e6;
}

/** Memory and the last request's size, in MB, after the first task and after the last. */
function grow(model: TimingModel, compacts: boolean): Promise<Record<string, number>[]> {
  return inApp(model.url, async (page) => {
    await beginChat(page, SHORT_FILE_LINES);
    // The shell has done its part, and would be most of the figure.
    await page.reload();
    const readings = [];
    for (let task = 1; task <= TASKS; task++) {
      const served = await model.serve("read_file", compacts, (words) => runTask(page, words));
      const context = served.lastRequestBytes / 1e6;
      if (task === 1 || task === TASKS) readings.push({ tab: await megabytes(page), context });
    }
    return readings;
  });
}

export const tabMemory: Benchmark = {
  name: "memory of the tab",
  async run() {
    const model = await startTimingModel();
    try {
      const [first, last] = await grow(model, false);
      const [firstCompacted, lastCompacted] = await grow(model, true);
      const figure = (name: string, value: number, before: number, times?: number): Figure => ({
        name,
        unit: "MB",
        value,
        baseline: { name: "after 200", value: before },
        target: times ? { atMost: times * before } : undefined,
      });
      return [
        figure("the context after 2,000 turns", last.context, first.context),
        figure("the tab then", last.tab, first.tab, last.context / first.context),
        figure("the tab, if it compacts", lastCompacted.tab, firstCompacted.tab, 1.2),
      ];
    } finally {
      await model.stop();
    }
  },
};
