import type { Page } from "@playwright/test";
import { expect } from "./fixtures.ts";
import { pairBrowsers, syncStatus, test } from "./support/devices.ts";

const instructions = (page: Page) => page.getByRole("textbox", { name: "AGENTS.md" });

async function write(page: Page, text: string) {
  await instructions(page).fill(text);
  await instructions(page).blur();
  await expect(page.getByRole("button", { name: "Save", exact: true })).toBeHidden();
}

test("edits made offline on two devices are merged on the conflicts screen", async ({
  app,
  page,
  openProfile,
}) => {
  const phone = await openProfile();
  await pairBrowsers(page, phone);
  for (const device of [page, phone]) await device.goto("/agents/default_agent");
  await write(page, "Be brief.\n\nUse metric units.\n\nAnswer in English.\n");
  await expect(instructions(phone)).toHaveValue(/Be brief/);

  await app.stop();
  await write(page, "Be very brief.\n\nUse metric units.\n\nAnswer in English.\n");
  await write(phone, "Be brief.\n\nUse metric units.\n\nAnswer in French.\n");
  await app.start();

  await expect(syncStatus(phone)).toHaveAttribute("href", "/conflicts", { timeout: 30_000 });
  await syncStatus(phone).click();
  await expect(phone.getByRole("button", { name: "Keep the version from Laptop" })).toBeVisible();
  await expect(phone.getByRole("group", { name: /AGENTS\.md/ })).toContainText("Be very brief.");
  await phone.getByRole("button", { name: "Merge…" }).click();
  await phone.getByRole("button", { name: "Save" }).click();
  await expect(phone.getByRole("heading", { name: "No conflicts" })).toBeVisible();
  await expect(instructions(page)).toHaveValue(
    "Be very brief.\n\nUse metric units.\n\nAnswer in French.\n",
  );
  await expect(syncStatus(page)).toHaveText("Synced");
});
