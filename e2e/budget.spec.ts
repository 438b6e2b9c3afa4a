import { en } from "../web/strings/en/index.ts";
import { zh } from "../web/strings/zh/index.ts";
import { expect, test } from "./fixtures.ts";
import { FIRST_SCREEN_BYTES, meterVisit, sizeOf } from "./support/first-screen.ts";
import { savedForOffline } from "./support/offline-copy.ts";

test.use({ serviceWorkers: "allow" });

const VISITORS = [
  { locale: "de-DE", tag: "en", words: en },
  { locale: "zh-Hans-SG", tag: "zh-CN", words: zh },
];

for (const { locale, tag, words } of VISITORS) {
  test.describe(locale, () => {
    test.use({ locale });

    test("the first screen takes at most 120 KB, and the offline copy starts after it", async ({
      page,
      app,
    }) => {
      const { all, early } = await meterVisit(page, app.url, () => savedForOffline(page));
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(words.welcome.title);
      await expect(page.locator("html")).toHaveAttribute("lang", tag);

      const offlineCopyStart = all.findIndex(({ path }) => path === "/sw.js");
      const breakdown = early.map(({ path, bytes }) => `${bytes}\t${path}`).join("\n");
      const withEngine = sizeOf(all.slice(0, offlineCopyStart));
      console.log(
        `First screen (${tag}): ${sizeOf(early) / 1000} KB. With the engine: ${withEngine / 1000} KB.`,
      );
      expect(breakdown).toContain(".js");
      expect(breakdown).not.toContain("/sw.js");
      expect(sizeOf(early), breakdown).toBeLessThanOrEqual(FIRST_SCREEN_BYTES);
      expect(breakdown.match(/strings-[a-z]+/g)).toEqual([`strings-${tag.slice(0, 2)}`]);
    });
  });
}
