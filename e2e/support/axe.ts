import type { Page } from "@playwright/test";
import axe from "axe-core";

/** The serious and critical findings on the page as it is now, in both themes. */
export async function findBarriers(page: Page, within = "html"): Promise<string[]> {
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async (context) => {
    const { dataset } = document.documentElement;
    const chosen = dataset.theme;
    const found: string[] = [];
    // Only colours differ between the themes.
    const passes = { light: undefined, dark: ["color-contrast", "link-in-text-block"] };
    for (const [theme, runOnly] of Object.entries(passes)) {
      dataset.theme = theme;
      const options = { runOnly, iframes: false, preload: false, resultTypes: ["violations"] };
      const { violations } = await window.axe.run(context, options);
      for (const { id, impact, nodes } of violations) {
        if (impact !== "serious" && impact !== "critical") continue;
        for (const { html, failureSummary } of nodes)
          found.push(`${location.pathname}, ${theme}: ${id}\n${html}\n${failureSummary}`);
      }
    }
    dataset.theme = chosen;
    return found;
  }, within);
}
