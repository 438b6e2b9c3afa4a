import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { makePdf } from "../worker/features/knowledge/testing/pdf.ts";
import { startMcpServer } from "../worker/features/mcp/testing/server.ts";
import { expect, test as base } from "./support/chat.ts";

const test = base.extend({
  async mcp({}, use) {
    const server = await startMcpServer();
    await use(server);
    await server.stop();
  },
});

const call = (name: string, args: Record<string, unknown>) => ({ calls: [{ name, args }] });
const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const tab = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Agent settings" }).getByRole("link", { name }).click();

async function create(page: Page, button: string, name: string): Promise<void> {
  await page.getByRole("button", { name: button }).click();
  await page.getByRole("dialog").getByLabel("Name").fill(name);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("a new agent gets a skill, an MCP server and a guard, and later recalls a memory and a PDF", async ({
  page,
  chat,
  model,
  mcp,
}) => {
  const outputs = () =>
    model.requests.at(-1).messages.flatMap(({ role, text }) => (role === "tool" ? text : []));

  await link(page, "Agents").click();
  await create(page, "New agent", "Glaciologist");
  await tab(page, "Skills");
  await chat.button("Install data-analysis").click();
  await expect(page.getByRole("list", { name: "Installed" })).toContainText("data-analysis");
  await tab(page, "MCP");
  await chat.button("Add server").click();
  const servers = { mcpServers: { lab: { url: mcp.url } } };
  await page.getByRole("textbox", { name: "URL or JSON" }).fill(JSON.stringify(servers));
  await chat.button("Save").click();
  await expect(page.getByRole("listitem", { name: "lab" })).toContainText("Connected");
  await tab(page, "Hooks");
  await chat.button("Add hook").click();
  await page.getByRole("textbox", { name: "Tools" }).fill("mcp__lab__get-env");
  await page.getByRole("textbox", { name: "Command" }).fill("echo That is private >&2; exit 2");
  await chat.button("Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.getByRole("link", { name: "Chat with Glaciologist" }).click();
  model.enqueue(
    call("read_file", { file_path: "/agent/skills/data-analysis/SKILL.md" }),
    call("mcp__lab__get-sum", { a: 40, b: 2 }),
    call("mcp__lab__get-env", {}),
    call("write_file", { file_path: "/agent/memory/user/units.md", content: "Measures in feet" }),
    call("write_file", {
      file_path: "/agent/memory/user/MEMORY.md",
      content: "- [units](units.md): Measures in feet",
    }),
    "Noted.",
  );
  await chat.ask("Add these up, and remember that I use feet", "Noted.");
  expect(model.requests[0].system).toContain("- data-analysis: ");
  expect(model.requests[0].system).not.toContain("code-review");
  expect(outputs().slice(0, 2).join()).toMatch(/Look before you load[^]* is 42/);
  await expect(chat.transcript).toContainText("A hook denied this call: That is private");

  await chat.message.fill("/embed ");
  await chat.button("Send").click();
  const dialog = page.getByRole("dialog");
  const pdf = makePdf(["Contents", "The glacier melted."]);
  await dialog.locator("input").setInputFiles({ name: "ice.pdf", mimeType: "", buffer: pdf });
  await expect(dialog).toContainText("Added ice.pdf: 2 pages, 2 passages.");
  await page.keyboard.press("Escape");

  await chat.send("/notes Lives in Lima");
  await chat.send("/notes");
  await dialog.getByRole("button", { name: "units Measures" }).click();
  await page.getByRole("textbox", { name: "units.md" }).fill("Measures in metres");
  await chat.button("Save").click();
  await expect(page.getByRole("dialog", { name: "Memory" })).toContainText("Measures in metres");

  await page.goto("/agents/glaciologist/memory");
  const saving = page.waitForEvent("download");
  await chat.button("Export").click();
  const buffer = readFileSync(await (await saving).path());
  await chat.button("Delete units").click();
  await chat.button("Delete").click();
  await expect(page.getByText("Measures in metres")).toBeHidden();
  const chooser = page.waitForEvent("filechooser");
  await chat.button("Import").click();
  await (await chooser).setFiles({ name: "memory.zip", mimeType: "", buffer });
  await expect(page.getByText("Imported 1 note. Already here: 1 note.")).toBeVisible();

  await page.getByRole("link", { name: "Chat with Glaciologist" }).click();
  model.enqueue(
    call("read_file", { file_path: "/agent/memory/user/units.md" }),
    call("search_knowledge", { query: "melting" }),
    "Recalled.",
  );
  await chat.ask("What melted, in my units?", "Recalled.");
  expect(model.requests.at(-1).system).toMatch(/Lima\n- \[units\]\(units.md\): Measures in metres/);
  expect(outputs()).toEqual([
    expect.stringContaining("Measures in metres"),
    expect.stringMatching(/\[ice.pdf, page 2\]\s+The glacier melted/),
  ]);
});

test("an agent is made, given a secret, a tool and a command, and takes over a chat", async ({
  page,
  chat,
  model,
}) => {
  model.enqueue({ text: "A draft." });
  await chat.ask("Write it. Topic: Essay.", "A draft.");

  await link(page, "Agents").click();
  await create(page, "New agent", "Code Critic");
  await page.getByLabel("AGENTS.md").fill("Find three faults.");
  await page.getByLabel("AGENTS.md").blur();
  const assembled = page.getByRole("region", { name: "Assembled prompt" });
  await expect(assembled).toContainText("Find three faults.");
  await expect(assembled).toContainText(/Prompt: about \d+ tokens/);

  await tab(page, "Model");
  const limit = page.getByLabel("Tokens in one reply");
  await limit.fill("lots");
  await limit.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Enter a number");
  await limit.fill("4,000");
  await limit.press("Enter");
  await expect(limit).toHaveValue("4000");

  await tab(page, "Vault");
  await chat.button("Add a secret").click();
  await page.getByRole("dialog").getByLabel("Name").fill("TOKEN");
  await page.getByLabel("Value").fill("made-up-secret-value");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "Secrets" })).toContainText("TOKEN");
  await expect(page.getByRole("main")).not.toContainText("made-up-secret-value");

  await tab(page, "Schedules");
  await chat.button("New schedule").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Nightly");
  await page.getByRole("dialog").getByLabel("Prompt").fill("Review the day");
  await chat.button("Save").click();
  await expect(page.getByRole("list", { name: "Schedules" })).toContainText("Review the day");

  await tab(page, "Tools");
  await create(page, "New tool", "count");
  await expect(page.getByRole("textbox", { name: /count\.yaml/ })).toContainText("wc -w");
  await tab(page, "Tools");
  await page.getByLabel("edit_file").click();
  await expect(page.getByLabel("edit_file")).not.toBeChecked();

  await chat.conversations.getByRole("link", { name: "Essay" }).click();
  model.enqueue(
    call("count", { text: "one; two $(three)" }),
    call("exec_command", {
      cmd: "echo $TOKEN; mkdir /agent/commands; echo 'Redo $1.\u202e' > /agent/commands/redo.md",
    }),
    { text: "Three faults." },
  );
  await chat.ask("/agent Code Critic Your turn", "Three faults.");
  await expect(chat.transcript).toContainText("A draft.");
  await expect(chat.button("Agent: Code Critic")).toBeVisible();
  const { system, maxTokens, tools, messages } = model.requests.at(-1);
  expect([system, maxTokens]).toEqual([expect.stringContaining("Find three faults."), 4000]);
  expect(tools.map(({ name }) => name)).not.toContain("edit_file");
  const outputs = messages.filter(({ role }) => role === "tool").map(({ text }) => text.trim());
  expect(outputs).toEqual(["3", "[vault:TOKEN]"]);

  await chat.message.fill("/redo intro");
  await chat.button("Send").click();
  await expect(page.getByRole("alert")).toContainText("waits for your approval");
  await chat.message.fill("/config");
  await chat.button("Send").click();
  await tab(page, "Tools");
  await chat.button("Review").click();
  await expect(page.getByRole("dialog")).toContainText("Redo $1.‹U+202E›");
  await chat.button("Approve").click();
  await expect(chat.button("Review")).toBeHidden();
  await page.goBack();

  await chat.send("/config chat");
  await limit.fill("500");
  await limit.press("Enter");
  await expect(page.getByLabel("YAML")).toHaveValue("model:\n  max_tokens: 500\n");
  await page.keyboard.press("Escape");
  model.enqueue({ text: "Redone." });
  await chat.ask("/redo intro", "Redone.");
  expect(model.requests.at(-1).maxTokens).toBe(500);
  expect(model.requests.at(-1).messages.at(-1).text).toBe("Redo intro.\u202e");

  await link(page, "New chat").click();
  await chat.button("Agent: Default agent").click();
  await page.getByRole("menuitemradio", { name: "Code Critic" }).click();
  model.enqueue({ text: "Fresh." });
  await chat.ask("Hello", "Fresh.");
  expect(model.requests.at(-1).system).toContain("Find three faults.");
});

test("an import is undone, and projects keep their conversations apart", async ({
  page,
  chat,
  model,
}) => {
  model.enqueue({ text: "Hi." });
  await chat.ask("Topic: Home.", "Hi.");
  const address = page.url();

  await link(page, "Agents").click();
  await page.getByRole("link", { name: /^Default agent/ }).click();
  await tab(page, "Snapshots");
  const download = page.waitForEvent("download");
  await chat.button("Export").click();
  const exported = await (await download).path();
  await tab(page, "Prompt");
  await page.getByLabel("AGENTS.md").fill("Written later.");
  await page.getByLabel("AGENTS.md").blur();
  await expect(page.getByText("Saved.")).toBeVisible();
  await tab(page, "Snapshots");
  const chooser = page.waitForEvent("filechooser");
  await chat.button("Import").click();
  // Safari needs the field to stay in the page while its picker is open.
  expect(await (await chooser).element().evaluate((field) => field.isConnected)).toBe(true);
  await (await chooser).setFiles(exported);
  await expect(page.getByRole("list", { name: "Snapshots" })).toContainText("v1");
  await tab(page, "Prompt");
  await expect(page.getByLabel("AGENTS.md")).toHaveValue("");
  await chat.button("Undo").click();
  await expect(page.getByLabel("AGENTS.md")).toHaveValue("Written later.");

  await link(page, "Agents").click();
  await create(page, "New project", "Client");
  await expect(chat.button("Project: Client")).toBeVisible();
  await expect(chat.conversations).not.toContainText("Home");
  await link(page, "Models").click();
  await expect(page.getByRole("main")).not.toContainText("scripted-model");

  await page.goto(address);
  await expect(chat.button("Project: Default project")).toBeVisible();
  await link(page, "Agents").click();
  await chat.button("Switch to Client").click();
  await chat.button("Actions for Client").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await chat.button("Delete").click();
  await expect(chat.conversations).toContainText("Home");
});
