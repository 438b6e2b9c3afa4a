// A second browser profile, and pairing it for sync as a person does.
import type { BrowserContext, Page } from "@playwright/test";
import { expect, prepareProfile } from "../fixtures.ts";
import { test as base } from "./runner.ts";

interface Pairing {
  names?: [inviter: string, guest: string];
  rights?: "Full access" | "Chat" | "View only";
}

export const syncStatus = (page: Page) => page.getByRole("link", { name: /^Sync: / });

/** Sets sync up on `inviter` if need be. It ends on the Devices page, and `guest` on a new chat. */
export async function pairBrowsers(inviter: Page, guest: Page, pairing: Pairing = {}) {
  const { names = ["Laptop", "Phone"], rights = "Full access" } = pairing;
  const ownName = (page: Page) => page.getByRole("textbox", { name: "This device's name" });
  const link = inviter.getByRole("textbox", { name: "Link for the other device" });
  if (!inviter.url().endsWith("/devices")) await inviter.goto("/devices");
  await inviter.getByRole("button", { name: "Add a device" }).click();
  await expect(link.or(ownName(inviter))).toBeVisible();
  if (!(await link.isVisible())) {
    await ownName(inviter).fill(names[0]);
    await expect(inviter.getByRole("textbox", { name: "Relay" })).not.toHaveValue("");
    await inviter.getByRole("dialog").getByRole("button", { name: "Continue" }).click();
  }
  await guest.goto(await link.inputValue());
  await ownName(guest).fill(names[1]);
  await guest.getByRole("button", { name: "Sync", exact: true }).click();
  const code = await inviter.getByLabel("Pairing code").innerText();
  await expect(guest.getByLabel("Pairing code")).toHaveText(code);
  await inviter.getByRole("radio", { name: new RegExp(`^${rights}`) }).check();
  await inviter.getByRole("button", { name: "Approve" }).click();
  await expect(guest).not.toHaveURL(/\/pair$/);
  await expect(inviter.getByRole("list", { name: "Devices that sync" })).toContainText(names[1]);
}

/** `openProfile` gives a page with storage of its own. Its problems fail the test too. */
export const test = base.extend<{ openProfile(options?: object): Promise<Page> }>({
  openProfile: async ({ browser, container, problems }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (options) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      await prepareProfile(context, container, problems);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});
