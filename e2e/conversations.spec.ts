import { readFile } from "node:fs/promises";
import { expect, test, type ChatScreen } from "./support/chat.ts";

async function act(chat: ChatScreen, title: string, action: string) {
  await chat.button(`Actions for ${title}`).click();
  await chat.page.getByRole("menuitem", { name: action, exact: true }).click();
}

function group(chat: ChatScreen, name: string) {
  return chat.conversations.getByRole("list", { name }).getByRole("link");
}

test.beforeEach(async ({ chat, model, page }) => {
  model.enqueue("Penguins <b>huddle</b> for warmth.", "Seals dive deep.");
  await chat.ask("Topic: Birds.", "for warmth");
  await page.getByRole("link", { name: "New chat" }).click();
  await expect(chat.transcript).toHaveCount(0);
  await chat.ask("Topic: Mammals.", "dive deep");
  await expect(chat.conversations.getByRole("link")).toHaveText(["Mammals", "Birds"]);
});

test("search looks in titles and messages, and says when nothing matches", async ({
  chat,
  page,
}) => {
  const search = page.getByRole("searchbox", { name: "Search conversations" });
  await search.fill("HUDDLE");
  await expect(chat.conversations.getByRole("link")).toHaveText([/^Birds.*<b>huddle<\/b>/]);
  await search.fill("mamm");
  await expect(chat.conversations.getByRole("link")).toHaveText([/^Mammals/]);
  await search.fill("walrus (");
  await expect(chat.conversations).toContainText("No title or message contains “walrus (”.");
  await search.press("Escape");
  await expect(chat.conversations.getByRole("link")).toHaveCount(2);
});

test("a conversation is renamed by keyboard alone, and Escape cancels", async ({ chat, page }) => {
  const title = page.getByRole("textbox", { name: "Conversation title" });
  await chat.button("Actions for Mammals").press("Enter");
  await expect(page.getByRole("menu")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(chat.button("Actions for Mammals")).toBeFocused();

  await page.keyboard.press("Enter");
  await expect(page.getByRole("menu")).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(title).toBeFocused();
  await page.keyboard.type("Seals\n");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Seals");
  await expect(chat.conversations.getByRole("link", { name: "Seals" })).toBeFocused();

  await act(chat, "Seals", "Rename");
  await title.fill("Not this");
  await title.press("Escape");
  await page.reload();
  await expect(page).toHaveTitle("Seals · Floe");
});

test("menus work by keyboard alone", async ({ chat, page }) => {
  const menu = page.getByRole("menu");
  async function choose(...keys: string[]) {
    await chat.button("Actions for Birds").press("Enter");
    await expect(menu).toBeFocused();
    for (const key of keys) await page.keyboard.press(key);
    await expect(menu).toHaveCount(0);
  }

  await choose("Tab");
  await choose("ArrowDown", "ArrowDown", "Enter");
  await expect(group(chat, "Pinned")).toBeFocused();
  await choose("End", "Enter");
  await expect(chat.button("Cancel")).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(chat.conversations).not.toContainText("Birds");
});

test("pinning and archiving move a conversation, and last across a reload", async ({
  chat,
  page,
}) => {
  await act(chat, "Birds", "Pin");
  await expect(group(chat, "Pinned")).toHaveText(["Birds"]);
  await act(chat, "Mammals", "Archive");
  await expect(chat.conversations.getByRole("link")).toHaveText(["Birds"]);
  await chat.button("Undo").click();
  await expect(chat.conversations.getByRole("link")).toHaveText(["Birds", "Mammals"]);
  await act(chat, "Mammals", "Archive");
  await expect(chat.button("Archived (1)")).toBeVisible();

  await page.reload();
  await expect(group(chat, "Pinned")).toHaveText(["Birds"]);
  await chat.button("Archived (1)").click();
  await act(chat, "Mammals", "Unarchive");
  await expect(chat.button("Archived (1)")).toHaveCount(0);
});

test("deleting asks first, and the old address then says what happened", async ({ chat, page }) => {
  const address = page.url();
  await act(chat, "Mammals", "Delete");
  await chat.button("Cancel").click();
  await expect(page.getByRole("alertdialog")).toHaveCount(0);
  await act(chat, "Mammals", "Delete");
  await chat.button("Delete").click();
  await expect(page).toHaveURL("/");
  await expect(chat.conversations.getByRole("link")).toHaveText(["Birds"]);
  await page.goto(address);
  await expect(page.getByRole("heading", { name: "This conversation is not here" })).toBeVisible();
});

test("two traces are exported as JSON lines", async ({ chat, page }) => {
  await act(chat, "Mammals", "Export…");
  await page.getByLabel("Add another conversation").selectOption({ label: "Birds" });
  await page.getByLabel("Format").selectOption("jsonl");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    chat.button("Export").click(),
  ]);
  expect(download.suggestedFilename()).toBe("Mammals and 1 more.jsonl");
  const lines = (await readFile(await download.path(), "utf8")).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).payload.text)).toContain("Seals dive deep.");
});

test("on a phone the list is a drawer that closes once something is chosen", async ({
  chat,
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await expect(chat.conversations).toBeHidden();
  await chat.button("Open sidebar").click();
  await page.keyboard.press("Escape");
  await expect(chat.conversations).toBeHidden();
  await expect(chat.button("Open sidebar")).toBeFocused();
  await chat.button("Open sidebar").click();
  await chat.conversations.getByRole("link", { name: "Birds" }).click();
  await expect(chat.conversations).toBeHidden();
  await expect(chat.transcript).toContainText("for warmth");
  await expect(chat.button("Send")).toBeInViewport({ ratio: 1 });
});
