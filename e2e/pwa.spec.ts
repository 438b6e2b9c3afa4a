import type { Page } from "@playwright/test";
import { connectModel, expect } from "./fixtures.ts";
import { gate } from "./model/server.ts";
import { savedForOffline } from "./support/offline-copy.ts";
import { NEXT_VERSION_MARK, test } from "./support/static-host.ts";

test.use({ serviceWorkers: "allow" });

const updateButton = (page: Page) => page.getByRole("button", { name: "Update", exact: true });
const entryScript = (page: Page) => page.locator("script[type=module]").last();
const NEXT_VERSION = new RegExp(`${NEXT_VERSION_MARK}\\.js$`);

async function send(page: Page, message: string) {
  await page.getByRole("textbox", { name: "Message" }).fill(message);
  await page.getByRole("button", { name: "Send" }).click();
}

/** Does what coming back to the tab does, and resolves to how the new version's download ended. */
function checkForUpdate(page: Page) {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    return new Promise((resolve) => {
      registration.onupdatefound = () => {
        const worker = registration.installing;
        worker?.addEventListener("statechange", () => resolve(worker.state));
      };
      document.dispatchEvent(new Event("visibilitychange"));
    });
  });
}

test("with the server gone, a conversation reopens from its link and goes on", async ({
  page,
  context,
  app,
  model,
}) => {
  model.enqueue("First answer.", "Second answer.");
  await connectModel(page, model);
  await send(page, "Hello");
  await expect(page.getByText("First answer.")).toBeVisible();
  await savedForOffline(page);
  const link = page.url();
  await app.stop();
  await page.close();

  const later = await context.newPage();
  await (await context.newCDPSession(later)).send("Network.clearBrowserCache");
  await later.goto(link);
  await expect(later.getByText("First answer.")).toBeVisible();
  await send(later, "Go on");
  await expect(later.getByText("Second answer.")).toBeVisible();
  await later.getByRole("link", { name: "Settings" }).click();
  await expect(later.getByText("Floe starts without a network")).toBeVisible();
});

test("an update waits for another tab's task, keeps the old files, then moves every tab", async ({
  page,
  context,
  model,
  startHost,
}) => {
  const host = await startHost({ folder: "/floe/", fallback: "404.html" });
  const held = gate();
  model.enqueue({ text: "All done.", gate: held });
  await connectModel(page, model, { appUrl: host.url });
  await savedForOffline(page);
  await send(page, "Work for a while");
  await held.reached;
  const other = await context.newPage();
  await other.goto(host.url);
  await expect(other.getByRole("textbox", { name: "Message" })).toBeVisible();

  host.publishNextVersion();
  expect(await checkForUpdate(other)).toBe("installed");
  // This page's chunk is no longer on the host.
  await other.getByRole("link", { name: "Settings" }).click();
  await expect(other.getByRole("heading", { name: "Storage" })).toBeVisible();
  for (const tab of [page, other]) await expect(updateButton(tab)).toBeHidden();

  held.release();
  await expect(updateButton(page)).toBeVisible();
  await page.getByRole("textbox", { name: "Message" }).fill("An unsent draft");
  await updateButton(other).click();
  for (const tab of [page, other])
    await expect(entryScript(tab)).toHaveAttribute("src", NEXT_VERSION);
  await expect(page.getByText("All done.")).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue("An unsent draft");
  await expect(updateButton(page)).toBeHidden();
});

test("an update is refused while half uploaded; once whole it can be put off, and is offered again", async ({
  page,
  startHost,
}) => {
  const host = await startHost({ folder: "/", fallback: "index.html" });
  await page.goto(host.url);
  await savedForOffline(page);
  host.publishNextVersion();
  const late = [...host.files].filter(([path]) => path.endsWith(".css"));
  for (const [path] of late) host.files.delete(path);
  expect(await checkForUpdate(page)).toBe("redundant");
  await expect(updateButton(page)).toBeHidden();

  for (const [path, bytes] of late) host.files.set(path, bytes);
  expect(await checkForUpdate(page)).toBe("installed");
  await page.getByRole("button", { name: "Later" }).click();
  await expect(updateButton(page)).toBeHidden();

  await page.reload();
  await expect(updateButton(page)).toBeVisible();
  await expect(entryScript(page)).not.toHaveAttribute("src", NEXT_VERSION);
});

test("persistent storage is asked for once, at the first conversation", async ({ page, model }) => {
  await page.addInitScript(() => {
    if (window !== top) return;
    navigator.storage.persist = async () => {
      sessionStorage.asked = Number(sessionStorage.asked ?? 0) + 1;
      return false;
    };
  });
  const timesAsked = () => page.evaluate(() => Number(sessionStorage.asked ?? 0));
  model.enqueue("Hello there.");
  await connectModel(page, model);
  await savedForOffline(page);
  expect(await timesAsked()).toBe(0);

  await send(page, "Hello");
  await expect(page.getByText("Hello there.")).toBeVisible();
  await page.goto("/settings");
  await expect(page.getByText("Floe starts without a network")).toBeVisible();
  expect(await timesAsked()).toBe(1);

  await page.getByRole("button", { name: "Protect my data" }).click();
  await expect(page.getByText("The browser declined")).toBeVisible();
});

test("settings show the storage in use, and that it is protected once the browser agrees", async ({
  page,
  context,
  app,
}) => {
  await page.goto("/settings");
  await expect(page.getByRole("progressbar", { name: /B used of [\d.,]+ [MGT]B/ })).toBeVisible();
  await expect(page.getByText("The browser may clear this data")).toBeVisible();
  const devtools = await context.newCDPSession(page);
  const { targetInfo } = await devtools.send("Target.getTargetInfo");
  await devtools.send("Browser.grantPermissions", {
    origin: app.url,
    browserContextId: targetInfo.browserContextId,
    permissions: ["durableStorage"],
  });
  await page.getByRole("button", { name: "Protect my data" }).click();
  await expect(page.getByText("Your data is protected")).toBeVisible();
});

test("the browser's offer to install becomes a button in settings", async ({ page }) => {
  await page.goto("/settings");
  await expect(page.getByText("in your browser's menu")).toBeVisible();
  await page.evaluate(() => {
    const prompt = async () => dispatchEvent(new Event("appinstalled"));
    dispatchEvent(Object.assign(new Event("beforeinstallprompt"), { prompt }));
  });
  await page.getByRole("button", { name: "Install Floe" }).click();
  await expect(page.getByText("Floe is installed")).toBeVisible();
});

test("Chromium finds the app installable from a deep link under a sub-path", async ({
  playwright,
  launchOptions,
  startHost,
}) => {
  const host = await startHost({ folder: "/floe/", fallback: "404.html" });
  // An ordinary test context is incognito, where nothing can be installed.
  const profile = await playwright.chromium.launchPersistentContext("", launchOptions);
  try {
    const page = await profile.newPage();
    await page.goto(`${host.url}models/new`);
    await savedForOffline(page);
    const devtools = await profile.newCDPSession(page);
    expect(await devtools.send("Page.getInstallabilityErrors")).toEqual({
      installabilityErrors: [],
    });
    const { manifest, errors } = await devtools.send("Page.getAppManifest");
    expect(errors).toEqual([]);
    expect(manifest).toMatchObject({ id: host.url, startUrl: host.url, scope: host.url });
  } finally {
    await profile.close();
  }
});
