import type { Page } from "@playwright/test";
import { decode, noisyPng, png } from "../worker/compose/testing/pictures.ts";
import { gate } from "./model/script.ts";
import { expect, test } from "./support/chat.ts";
import { dropFiles, FilesTab } from "./support/files.ts";

const FAKE_SCREEN = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"];
test.use({
  launchOptions: [
    ({ launchOptions }, use) =>
      use({ ...launchOptions, args: [...(launchOptions.args ?? []), ...FAKE_SCREEN] }),
    { scope: "worker" },
  ],
});

async function enter(page: Page, text: string): Promise<void> {
  const field = page.getByRole("textbox", { name: "Message" });
  await field.fill(text);
  await field.press("Enter");
  await expect(field).toHaveValue("");
}

test("commands, completion, history and plans work by keyboard", async ({ chat, page, model }) => {
  const options = page.getByRole("listbox", { name: "Suggestions" }).getByRole("option");
  await chat.message.fill("/think");
  await chat.message.press("Enter");
  await expect(options.first()).toContainText("medium");
  await page.keyboard.type("hi");
  await expect(options).toHaveText([/^high/, /^xhigh/]);
  await page.keyboard.press("Enter");
  await expect(chat.button("Thinking: High")).toBeVisible();

  await chat.message.fill("/undo");
  await chat.message.press("Enter");
  await expect(page.getByRole("alert")).toContainText("needs a conversation");
  await enter(page, "/help");
  await expect(page.getByRole("dialog")).toContainText("/goal [BUDGET] OBJECTIVE");
  await page.keyboard.press("Escape");

  const line = "!mkdir 'my src'; echo $((6*7)) | tee 'my src/answer.txt'";
  await enter(page, line);
  await expect(chat.transcript.getByRole("group", { name: "Your command" })).toContainText("42");
  await expect(chat.button("Thinking: High")).toBeVisible();

  const plan = {
    file_path: "/scratchpad/plans/launch.md",
    content: "---\nstatus: active\n---\n# Lift off",
  };
  model.enqueue({ calls: [{ name: "write_file", args: plan }] }, "Planned.", "Replanned.");
  await chat.message.fill("Plan for @answ");
  await expect(options).toHaveText(["my src/answer.txt"]);
  await chat.message.press("Tab");
  await chat.message.press("Enter");
  await expect(chat.transcript).toContainText("Planned.");
  await expect(chat.button("answer.txt")).toBeVisible();
  await expect(chat.transcript).not.toContainText("file_reference");
  expect(model.requests[0].system).toContain("/scratchpad/plans/");
  expect(model.requests[0].messages.at(-1)?.text).toContain("```\n42\n```");

  const typed = "Plan for @`my src/answer.txt`";
  for (const [key, value] of [
    ["ArrowUp", typed],
    ["ArrowUp", line],
    ["ArrowDown", typed],
    ["ArrowDown", ""],
  ]) {
    await chat.message.press(key);
    await expect(chat.message).toHaveValue(value);
  }

  await enter(page, "/history 1");
  await expect(page.getByRole("dialog").getByRole("article")).toContainText([
    /Plan for.*Planned\./,
  ]);
  await page.keyboard.press("Escape");
  await enter(page, "/retry");
  await expect(chat.transcript).toContainText("Replanned.");

  await enter(page, "/plans");
  await page.getByLabel("Status of launch").selectOption("Done");
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^launch/ })
    .click();
  await expect(new FilesTab(page).preview.getByRole("heading", { name: "Lift off" })).toBeVisible();
  await enter(page, "/plans");
  await expect(page.getByLabel("Status of launch")).toHaveValue("done");
  await page.keyboard.press("Escape");

  await enter(page, "/new");
  await expect(page).toHaveURL(/\/$/);
  await enter(page, "/resume");
  await expect(chat.transcript).toContainText("Replanned.");
  await chat.message.fill("/tools");
  await chat.message.press("Enter");
  await expect(page).toHaveURL(/\/default_agent\/tools$/);
});

test("a message sent during a slow tool survives a reload, and arrives once", async ({
  chat,
  page,
  model,
}) => {
  const resumed = gate();
  const slow = { calls: [{ name: "exec_command", args: { cmd: "sleep 600" } }] };
  model.enqueue(slow, { text: "Steered.", gate: resumed }, "Followed.");
  await chat.send("Go");
  await expect(chat.transcript).toContainText("sleep 600");
  const queued = page.getByRole("list", { name: "Queued messages" }).getByRole("listitem");

  await chat.message.fill("Use tabs");
  await expect(chat.button("Stop")).toBeVisible();
  await chat.message.press("Enter");
  await expect(queued).toHaveText([/Use tabs.*At the next step/]);
  await expect(chat.message).toHaveValue("");

  await dropFiles(page, { "notes.txt": "n" }, chat.message);
  await chat.message.fill("Then test");
  await chat.button("Send after the task").click();
  await expect(queued).toHaveCount(2);
  await queued.last().getByRole("button", { name: "Take back" }).click();
  await expect(chat.message).toHaveValue("Then test");
  await expect(chat.button("Remove notes.txt")).toBeVisible();
  await chat.message.press("Alt+Enter");
  await expect(queued.last()).toContainText("Then test · notes.txt");
  await expect(chat.message).toHaveValue("");

  // The reload cuts the tool short, and that is the next step.
  await page.reload();
  await resumed.reached;
  await expect(queued).toHaveText([/Then test.*After the task/]);
  await expect(chat.message).toHaveValue("");
  await expect(chat.transcript.getByText("Use tabs")).toHaveCount(1);

  await chat.button("Stop").click();
  await expect(queued).toHaveText([/Waiting/]);
  await chat.button("Send now").click();
  await expect(chat.transcript).toContainText("Followed.");
  const sent = model.requests
    .at(-1)
    ?.messages.map(({ text }) => text)
    .join();
  expect(sent?.match(/Use tabs|Then test|notes\.txt/g)).toEqual([
    "Use tabs",
    "Then test",
    "notes.txt",
  ]);
});

test("images are attached, shrunk, shown and removed", async ({ chat, page, model }) => {
  const sentImages = () => model.requests.at(-1)?.messages.flatMap(({ images }) => images) ?? [];
  const choose = async (name: string, bytes: Uint8Array) => {
    const chooser = page.waitForEvent("filechooser");
    await chat.button("Attach files").click();
    await (await chooser).setFiles({ name, mimeType: "", buffer: Buffer.from(bytes) });
  };
  await dropFiles(
    page,
    Object.fromEntries(Array.from({ length: 21 }, (_, n) => [n, "x"])),
    chat.message,
  );
  await expect(page.getByRole("alert")).toContainText("at most 20 attachments");
  await choose("big.png", noisyPng());
  await chat.message.evaluate(
    (field, bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png"));
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    [...png(40, 30)],
  );
  await expect(page.getByRole("list", { name: "Attachments" }).getByRole("img")).toHaveCount(2);

  model.enqueue("Seen.", "Gone.");
  await chat.ask("What is this?", "Seen.");
  await expect(chat.transcript.getByRole("img", { name: /\.png$/ })).toHaveCount(2);
  expect(sentImages()[0].length).toBeLessThan(1_001_000);
  expect(decode(sentImages()[0]).size[0]).toBeLessThanOrEqual(2000);

  await chat.button("Remove big.png").click();
  await chat.button("Remove").click();
  await expect(chat.transcript).toContainText("big.png Removed");
  await chat.ask("And now?", "Gone.");
  expect(sentImages().map((url) => decode(url).size)).toEqual([[40, 30]]);
});

test("a hidden tab is told of a screenshot request, which a click answers", async ({
  chat,
  page,
  model,
}) => {
  // Headless Chromium shows no notifications, and hides no tab.
  await page.addInitScript(() => {
    const told: string[] = [];
    class Noted extends EventTarget {
      static permission = "default";
      static requestPermission = async () => (Noted.permission = "granted");
      constructor(_title: string, { body }: { body: string }) {
        super();
        told.push(body);
      }
    }
    Object.assign(window, { Notification: Noted, told });
    Object.defineProperty(document, "hidden", { value: true });
  });
  await page.reload();
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByLabel("Let the agent ask for a screenshot").check();
  await page.goBack();

  const held = gate();
  model.enqueue({ calls: [{ name: "screenshot", args: {} }], gate: held }, "Seen.");
  await chat.send("What is on my screen?");
  await chat.button("Notify me when it ends").click();
  await expect(chat.button("Notify me when it ends")).toBeHidden();
  held.release();
  await expect(chat.approval).toContainText("Show the agent your screen?");
  await chat.button("Allow").click();
  await expect(chat.transcript).toContainText("Seen.");
  await expect(chat.transcript.getByRole("img", { name: "Image" })).toBeVisible();
  expect(model.requests[1].messages.flatMap(({ images }) => images)).toHaveLength(1);
  await expect
    .poll(() => page.evaluate("told"))
    .toEqual([expect.stringMatching(/approval/i), expect.any(String)]);
});
