import { expect, test } from "./fixtures.ts";
import { savedForOffline } from "./support/offline-copy.ts";

test.use({ locale: "zh-CN", serviceWorkers: "allow" });

test("the language follows the browser until Settings chooses one, offline too", async ({
  page,
  app,
  context,
}) => {
  const heading = page.getByRole("main").getByRole("heading", { level: 1 });
  await page.goto(new URL("/settings", app.url).href);
  await expect(heading).toHaveText("设置");
  await savedForOffline(page);
  await context.setOffline(true);

  await page.getByRole("radio", { name: "English" }).click();
  await expect(heading).toHaveText("Settings");
  await expect(page.locator("html")).toHaveAttribute("lang", "en");

  await page.getByRole("radio", { name: "Automatic" }).click();
  await expect(heading).toHaveText("设置");
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
});
