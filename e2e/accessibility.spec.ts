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

const NOTES = Array.from({ length: 60 }, (_, n) => `Line ${n + 1}\n`).join("");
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
  const calls = [write("notes.md", NOTES), write("/agent/schedule/Report.toml", SCHEDULE)];
  model.enqueue({ thinking: "Two files.", calls }, REPLY);
  const visited: string[] = [];
  const barriers: string[] = [];

  async function check(within = "main") {
    await expect(page.getByRole("img", { name: "Loading" })).toHaveCount(0);
    visited.push(new URL(page.url()).pathname);
    barriers.push(...(await findBarriers(page, within)));
  }

  async function checkDialog() {
    await expect(page.locator("dialog[open]")).toBeVisible();
    await check("dialog[open]");
    await page.keyboard.press("Escape");
  }

  /** Without a reload, which would start the engine again. */
  async function visit(path: string, text: string) {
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
  await chat.pick("Approval mode", "Ask to change");
  await chat.send("Topic: Notes. Write them");
  await expect(chat.approval).toContainText("Line 60");
  await check();
  await chat.button("Allow").click();
  await expect(chat.approval).toContainText("Report.toml");
  await chat.button("Allow").click();
  await expect(chat.transcript).toContainText("The end.");
  await page.getByRole("button", { name: /^Write notes/ }).click();
  await chat.button("Open panel").click();
  await expect(page.getByRole("treeitem", { name: "notes.md" })).toBeVisible();
  await expect(page.locator("math")).toHaveCount(2);
  await chat.message.fill("/");
  await expect(page.getByRole("listbox", { name: "Suggestions" })).toBeVisible();
  await check("html");
  await chat.message.clear();
  const id = page.url().split("/").at(-1);

  await page.getByRole("tab", { name: "Changes" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("notes.md");
  await check("#panel-changes");

  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("option", { name: "Notes" })).toBeVisible();
  await checkDialog();
  await chat.message.fill("/help");
  await chat.message.press("Enter");
  await checkDialog();

  await visit("/agents", "Default agent");
  await chat.button("New agent").click();
  await checkDialog();
  await visit("/models", "200K context");
  await page.getByRole("main").getByRole("button", { name: "Actions for" }).click();
  await expect(page.getByRole("menu")).toBeVisible();
  await check("[role=menu]");
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await checkDialog();
  await visit("/agents/default_agent", "Placeholders such as");
  await expect(page.getByRole("textbox", { name: "Name" })).toHaveValue("Default agent");
  await visitOtherTabs();
  await visit("/benchmarks", "4 cases");
  await visit("/benchmarks/default_agent/example", "No scores yet");
  await visitOtherTabs();
  // Each with words that show once its data has come.
  const pages = {
    "/models/new": "Base URL",
    "/models/on-device": "Download",
    "/models/edit?provider=custom&model_id=scripted-model": "Base URL",
    "/models/signed-in": "Try again",
    [`/replay/${id}`]: "Step 1 of",
    "/workspaces": "New workspace",
    "/schedules": "Needs approval",
    "/traces": "records ·",
    [`/traces/${id}`]: "Request 1",
    [`/traces/${id}/compare/${id}`]: "The end.",
    "/usage": "Set prices",
    "/skills": "agent-creation",
    "/devices": "Add a device",
    "/conflicts": "No conflicts",
    "/mcp/callback": "Not signed in",
    "/pair": "Pairing link",
    "/import": "Choose files",
    "/settings": "WebContainer",
    "/nowhere": "There is no page here",
  };
  for (const [path, text] of Object.entries(pages)) await visit(path, text);

  const missed = (await routePatterns()).filter(
    (route) => !visited.some((path) => route.test(path)),
  );
  expect(missed, "routes that were not visited").toEqual([]);
  expect(barriers).toEqual([]);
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
  await expect(chat.conversations.getByRole("link")).toHaveAttribute("aria-current", "page");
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
  await expect(page.getByRole("main")).toBeFocused();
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
