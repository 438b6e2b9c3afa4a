import type { Page } from "playwright";
import { longTrace, NEEDLE } from "../../../worker/features/traces/testing/long-trace.ts";
import { foldSummary, openSummary } from "../../../worker/protocol/summary.ts";
import type { SessionMeta } from "../../../worker/protocol/trace.ts";
import { type Benchmark, interleave } from "../benchmark.ts";
import { inApp } from "./session.ts";

const ROUNDS = 7;
/** The rest are events. */
const RECORDS_A_MESSAGE = 3;
const STORED_AT_ONCE = 10_000;

/** Writes straight into the database, from a page that runs no engine. */
async function store(page: Page, messages: number): Promise<void> {
  const records = longTrace(messages * RECORDS_A_MESSAGE, 10, `session-${messages}`);
  const summary = records.reduce(foldSummary, openSummary(records[0].payload as SessionMeta, 0));
  for (let start = 0; start < records.length; start += STORED_AT_ONCE) {
    const batch = { summary, start, records: records.slice(start, start + STORED_AT_ONCE) };
    await page.evaluate(async (json) => {
      const { summary, start, records } = JSON.parse(json) as typeof batch;
      const opening = indexedDB.open("floe");
      await new Promise((opened) => (opening.onsuccess = opened));
      const writing = opening.result.transaction(["sessions", "records"], "readwrite");
      writing.objectStore("sessions").put(summary);
      for (const [offset, record] of records.entries()) {
        writing.objectStore("records").put(record, [summary.id, start + offset]);
      }
      await new Promise((done) => (writing.oncomplete = done));
      opening.result.close();
    }, JSON.stringify(batch));
  }
}

/** Notes when the last reply has been painted. */
function watchForEnd(needle: string): void {
  const shown = new Promise((resolve) => {
    new MutationObserver((_changes, observer) => {
      if (!document.querySelector("[role=log]")?.textContent.includes(needle)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    }).observe(document, { childList: true, subtree: true });
  });
  Object.assign(window, { shown });
}

async function load(page: Page, messages: number): Promise<number> {
  await page.goto(`/chat/session-${messages}`);
  return page.evaluate("shown");
}

async function click(page: Page, messages: number): Promise<number> {
  await page.locator('a[href="/"]').first().click();
  await page.getByRole("log").waitFor({ state: "detached" });
  await page.evaluate(watchForEnd, NEEDLE);
  return page.locator(`a[href$="/chat/session-${messages}"]`).evaluate(async (link) => {
    const startedAt = performance.now();
    (link as HTMLElement).click();
    return (await Reflect.get(window, "shown")) - startedAt;
  });
}

export const opening: Benchmark = {
  name: "opening a conversation in the app",
  run: () =>
    inApp("http://127.0.0.1:1/v1", async (page) => {
      await page.goto("/icon.svg");
      for (const messages of [100, 10_000, 100_000]) await store(page, messages);
      await page.addInitScript(watchForEnd, NEEDLE);

      const figures = [];
      for (const [way, open] of Object.entries({ load, click })) {
        const ms = await interleave(ROUNDS, {
          short: () => open(page, 100),
          long: () => open(page, 10_000),
          longest: () => open(page, 100_000),
        });
        const figure = (size: string, value: number, times: number) => ({
          name: `${size} messages, by a ${way}`,
          unit: "ms",
          value,
          baseline: { name: "100 messages", value: ms.short },
          target: { atMost: times * ms.short },
        });
        figures.push(figure("10,000", ms.long, 1.5), figure("100,000", ms.longest, 2));
      }
      return figures;
    }),
};
