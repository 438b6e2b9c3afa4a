import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, type Page } from "playwright";
import { buildIfStale } from "../../../runner/scripts/build.js";
import { findChromium } from "../../../runner/scripts/chromium.js";
import { ROOT } from "../../../runner/scripts/shell.js";
import { startServer } from "../../../runner/serve/server.ts";
import { CHROMIUM_ARGS } from "../../support/chromium-args.ts";

const PATIENCE_MS = 600_000;
/** A locator would search the page so often that it showed in the figures. */
export const SELDOM = { polling: 250 };

/** Gives `use` the built app at a new chat, in a new profile, with a model at `modelUrl`. */
export async function inApp<Result>(
  modelUrl: string,
  use: (page: Page) => Promise<Result>,
): Promise<Result> {
  buildIfStale();
  const server = await startServer({ siteDir: join(ROOT, "dist"), port: 0 });
  // Without a profile, IndexedDB would live in memory.
  const profile = mkdtempSync(join(tmpdir(), "floe-bench-"));
  const browser = await chromium.launchPersistentContext(profile, {
    executablePath: await findChromium(),
    args: [...CHROMIUM_ARGS, "--enable-blink-features=ForceEagerMeasureMemory"],
    baseURL: server.url,
    serviceWorkers: "block",
  });
  try {
    browser.setDefaultTimeout(PATIENCE_MS);
    const [page] = browser.pages();
    const form = { provider: "custom", client_type: "openai-chat", model_id: "bench" };
    const query = new URLSearchParams({ ...form, base_url: modelUrl, context_window: "1000000" });
    await page.goto(`/models/new?${query}`);
    await page.evaluate(() => localStorage.setItem("floe.v1.webcontainer", "off"));
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await page.getByRole("textbox", { name: "Message" }).waitFor();
    await page.reload();
    return await use(page);
  } finally {
    await browser.close();
    await server.close();
    rmSync(profile, { recursive: true, force: true });
  }
}

export async function send(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.getByRole("button", { name: "Send", exact: true }).click();
}

/** Looks at the transcript's last rows only. */
export async function untilShown(page: Page, text: string): Promise<void> {
  await page.waitForFunction(
    (text) => {
      const rows = [...document.querySelectorAll("[role=log] [data-kind]")];
      return rows.slice(-2).some((row) => row.textContent.includes(text));
    },
    text,
    SELDOM,
  );
}
