import { defineConfig } from "@playwright/test";
import { CHROMIUM_ARGS } from "./e2e/support/chromium-args.ts";
import { findChromium } from "./runner/scripts/chromium.js";

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  workers: 2,
  // Otherwise one worker idles while the other finishes the last file.
  fullyParallel: true,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  // Limits only end a hung test. They are wide, so that a busy machine fails nothing.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: "list",
  use: {
    actionTimeout: 60_000,
    // Saving the offline copy is a quarter of a test's cost. Tests that need it allow it.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: await findChromium(),
      args: CHROMIUM_ARGS,
    },
  },
});
