import { expect } from "./fixtures.ts";
import { pairBrowsers, syncStatus, test } from "./support/devices.ts";

test("pairs a second browser, shows how sync stands, and removes it", async ({
  app,
  page,
  openProfile,
}) => {
  const phone = await openProfile();
  await pairBrowsers(page, phone, { rights: "Chat" });
  await expect(page.getByRole("listitem").filter({ hasText: "Phone" })).toContainText("Chat");
  await expect(syncStatus(phone)).toHaveText("Synced");
  await syncStatus(phone).click();
  await expect(phone.getByRole("list", { name: "Devices that sync" })).toContainText("Laptop");
  await expect(phone.getByRole("button", { name: "Add a device" })).toBeHidden();

  await page.getByRole("button", { name: "Actions for Phone" }).click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await app.stop();
  await expect(syncStatus(page)).toHaveText("Offline");
  await page.getByRole("button", { name: "Remove" }).click();
  await app.start();
  await expect(phone.getByText("Laptop removed this device")).toBeVisible();
  await expect(syncStatus(page)).toHaveText("Synced");
});
