import { readFile } from "node:fs/promises";
import { findBarriers } from "./support/axe.ts";
import { expect, test } from "./support/chat.ts";

// A colour that is on its way to another theme's would be measured halfway.
test.use({ contextOptions: { reducedMotion: "reduce" } });

const WIDE = "wide_".repeat(40);
const REPLY = `# Result

See [the notes](https://outside.example) and $x^2$.

| A | B |
|---|---|
| \`${WIDE}\` | 2 |

$$\\text{${"wide ".repeat(40)}}$$

- [x] done

\`\`\`js
const ${WIDE} = "a"; // one
\`\`\`

The end.`;

const SCHEDULE = 'prompt = "Report"\nenabled = true\nstart_at = 2099-01-01T09:00:00Z';

/** A pattern for each route of the app. */
async function routePatterns(): Promise<RegExp[]> {
  const source = await readFile(new URL("../web/app/routes.ts", import.meta.url), "utf8");
  return [...source.matchAll(/"(\/[^"]*)"/g)].map(
    ([, path]) => new RegExp(`^${path.replace(/\/:\w+(\??)/g, "(/[^/]+)$1")}$`),
  );
}

test("no page has a serious barrier in either theme", async ({ chat, model, page }) => {
  const write = (file_path: string, content: string) => ({
    name: "write_file",
    args: { file_path, content },
  });
  const calls = [write("notes.md", "# Notes"), write("/agent/schedule/Report.toml", SCHEDULE)];
  model.enqueue({ thinking: "Two files.", calls }, REPLY);
  const visited: string[] = [];
  const barriers: string[] = [];

  async function check(within = "main") {
    await expect(page.getByRole("img", { name: "Loading" })).toHaveCount(0);
    visited.push(new URL(page.url()).pathname);
    barriers.push(...(await findBarriers(page, within)));
  }

  /** Without a reload, which would start the engine again. */
  async function visit(path: string, text: string | RegExp) {
    await page.evaluate((to) => {
      history.pushState(null, "", to);
      dispatchEvent(new PopStateEvent("popstate"));
    }, path);
    await expect(page.getByRole("main")).toContainText(text);
    await check();
  }

  async function visitOtherTabs() {
    const tabs = await page.locator("main nav:has([aria-current=page]) a").all();
    expect(tabs.length).toBeGreaterThan(1);
    for (const tab of tabs.slice(1)) {
      await tab.dispatchEvent("click");
      await expect(tab).toHaveAttribute("aria-current", "page");
      await check();
    }
  }

  await check();
  await chat.ask("Topic: Notes. Write them", "The end.");
  await page.getByRole("button", { name: /^Write notes/ }).click();
  await chat.button("Open panel").click();
  await expect(page.getByRole("treeitem", { name: "notes.md" })).toBeVisible();
  await expect(page.locator("math")).toHaveCount(2);
  await check("html");
  const id = page.url().split("/").at(-1);

  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("option", { name: "Notes" })).toBeVisible();
  await check("dialog[open]");
  await page.keyboard.press("Escape");

  await visit("/agents", /./);
  for (const p of [
    "/agents/default_agent",
    "/models",
    "/models/new",
    "/models/edit",
    "/models/on-device",
    "/models/signed-in",
    `/replay/${id}`,
    "/workspaces",
    "/schedules",
    "/benchmarks",
    "/benchmarks/default_agent/example",
    "/traces",
    `/traces/${id}`,
    `/traces/${id}/compare/${id}`,
    "/usage",
    "/skills",
    "/devices",
    "/conflicts",
    "/mcp/callback",
    "/pair",
    "/import",
    "/settings",
    "/nowhere",
  ]) {
    await page.evaluate((to) => {
      history.pushState(null, "", to);
      dispatchEvent(new PopStateEvent("popstate"));
    }, p);
    await page.waitForTimeout(700);
    const t0 = Date.now();
    await check();
    console.log(
      p,
      Date.now() - t0,
      JSON.stringify((await page.locator("main").innerText()).slice(0, 330)),
    );
    if (p == "/models" || p == "/benchmarks")
      console.log(await page.locator("main a").evaluateAll((a) => a.map((x) => x.href)));
    if (p == "/agents/default_agent") await visitOtherTabs();
    if (p == "/benchmarks") {
      await page.getByRole("link", { name: /^Example/ }).click();
      await page.getByText("No scores yet").waitFor();
      await visitOtherTabs();
    }
  }
  console.log(barriers.join("\n\n"));

  const missed = (await routePatterns()).filter(
    (route) => !visited.some((path) => route.test(path)),
  );
  expect(missed, "routes that were not visited").toEqual([]);
  expect(barriers.length).toEqual(0);
});

test("the command palette reaches pages, conversations and commands by keyboard", async ({
  chat,
  model,
  page,
}) => {
  const field = page.getByRole("combobox", { name: "Command palette" });
  async function choose(query: string, label: string | RegExp) {
    if (!(await field.isVisible())) await page.keyboard.press("ControlOrMeta+k");
    await expect(field).toBeFocused();
    await page.keyboard.type(query);
    await expect(page.getByRole("option", { selected: true })).toContainText(label);
    await page.keyboard.press("Enter");
  }
  model.enqueue("Hello.");
  await chat.ask("Topic: Sea ice. Hello", "Hello.");
  await chat.message.fill("A draft");

  await choose("think", "/thinking");
  await expect(field).toHaveValue("/thinking ");
  await choose("high", /^high$/);
  await expect(chat.button("Thinking: High")).toBeVisible();
  await expect(chat.message).toBeFocused();
  await expect(chat.message).toHaveValue("A draft");
  await choose("/compact x", "/compact x");
  await expect(page.getByRole("alert")).toContainText("not a whole number");

  await choose("/uns", "/unsafe");
  await expect(field).toHaveValue("/unsafe");
  await page.keyboard.type("ty");
  await expect(page.getByText("Nothing matches.")).toBeVisible();
  await page.keyboard.press("Escape");

  await choose("changes", "Changes");
  await expect(page.getByRole("tab", { name: "Changes", selected: true })).toBeFocused();
  await choose("dark", "Theme: Dark");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await choose("vault", "Vault");
  await expect(page).toHaveURL(/agents\/default_agent\/vault$/);
  await choose("ice sea", "Sea ice");
  await expect(chat.transcript).toContainText("Hello.");

  await page.setViewportSize({ width: 375, height: 700 });
  await chat.button("Close panel").click();
  await chat.button("Open sidebar").click();
  await chat.button("Command palette").click();
  await field.press("ArrowUp");
  await expect(page.getByRole("option", { name: "Settings", selected: true })).toBeInViewport();
  await page.getByRole("option", { name: "Usage" }).click();
  await expect(page.getByRole("heading", { name: "Usage", level: 1 })).toBeVisible();
  await expect(chat.button("Command palette")).toBeHidden();
});
