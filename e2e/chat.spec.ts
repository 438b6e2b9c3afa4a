import { gate } from "./model/server.ts";
import { addModel } from "./fixtures.ts";
import { expect, test } from "./support/chat.ts";

test("a reply streams in, with its thinking folded and its usage shown", async ({
  chat,
  model,
  page,
}) => {
  const held = gate();
  const usage = { input: 49_000, output: 1000, cost: 0.25 };
  model.enqueue({
    thinking: "Short.\n\nHidden.",
    text: "The first half. The second half.",
    gate: held,
    after: 2,
    usage,
  });
  await chat.send("Hello");
  await expect(chat.transcript).toContainText("The first half.");
  await expect(chat.transcript).not.toContainText("second");
  await expect(chat.conversations.getByRole("img", { name: "Running" })).toBeVisible();
  await expect(chat.message).toBeFocused();

  held.release();
  await expect(chat.transcript).toContainText("Done");
  await expect(chat.transcript).toContainText("50K tokens · $0.25");
  await expect(page.getByRole("group", { name: "Usage" })).toContainText("25% of context");
  await expect(chat.transcript).not.toContainText("Hidden.");
  await page.getByRole("button", { name: "Thought" }).press("Enter");
  await expect(chat.transcript).toContainText("Hidden.");
});

test("Enter sends, but not with Shift or while an input method is composing", async ({
  chat,
  model,
}) => {
  model.enqueue("Received.");
  await chat.message.fill("東京");
  await chat.message.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await chat.message.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await chat.message.press("Shift+Enter");
  await chat.message.pressSequentially("next");
  await chat.message.press("Enter");
  await expect(chat.transcript).toContainText("Received.");
  expect(model.requests.map(({ messages }) => messages.at(-1)?.text)).toEqual(["東京\nnext"]);
});

test("each conversation keeps its draft across a reload, until it is sent", async ({
  chat,
  model,
  page,
}) => {
  model.enqueue("One.");
  await chat.ask("Topic: Drafts.", "One.");
  await chat.message.fill("For the old chat");
  await page.getByRole("link", { name: "New chat" }).click();
  await expect(chat.message).toHaveValue("");
  await chat.message.fill("For a new chat");

  // From here on, as in a browser without `field-sizing`.
  await page.addInitScript(() => {
    const { supports } = CSS;
    CSS.supports = (...query) => query[0] !== "field-sizing" && supports(...query);
  });
  await page.reload();
  await expect(chat.message).toHaveValue("For a new chat");
  await chat.conversations.getByRole("link", { name: "Drafts" }).click();
  await expect(chat.message).toHaveValue("For the old chat");

  const height = () => chat.message.evaluate((field) => parseFloat(field.style.height));
  await chat.message.fill("word ".repeat(30));
  const wide = await height();
  await page.setViewportSize({ width: 375, height: 720 });
  await expect.poll(height).toBeGreaterThan(wide);
  await page.setViewportSize({ width: 1280, height: 720 });
  await expect.poll(height).toBe(wide);
});

test("a message that is refused stays in the composer, with the reason", async ({ chat, page }) => {
  await chat.message.fill("word ".repeat(200_001) + "end");
  await chat.button("Send").click();
  await expect(page.getByRole("alert")).toContainText(/Not sent.*at most 1000000 characters/);
  await page.reload();
  await expect.poll(async () => (await chat.message.inputValue()).length).toBe(1_000_008);
});

test("a stopped task does not read as done, and can be continued", async ({ chat, model }) => {
  model.enqueue({ text: "Starting on it now", stall: true }, "Finished after all.");
  await chat.send("Go");
  await expect(chat.transcript).toContainText("Starting on it");
  await chat.message.fill("Too early");

  await chat.button("Stop").click();
  await expect(chat.transcript).toContainText("Stopped");
  await expect(chat.transcript).not.toContainText("Done");
  await expect(chat.message).toHaveValue("Too early");
  await chat.button("Continue").click();
  await expect(chat.transcript).toContainText("Finished after all.");
  await expect(chat.transcript).toBeFocused();
  await expect(chat.button("Continue")).toHaveCount(0);
});

test("a retry counts down, and Retry now skips the wait", async ({ chat, model, page }) => {
  model.enqueue({ error: { status: 429, message: "Slow down.", retryAfter: 58 } }, "Got through.");
  await chat.send("Go");
  await expect(chat.transcript).toContainText("Slow down.");
  const timer = page.getByRole("timer");
  await expect(timer).toHaveText(/Retrying in \d+s/);
  await expect(timer).not.toHaveText(await timer.innerText());
  await chat.button("Retry now").click();
  await expect(chat.transcript).toContainText("Got through.");
  await expect(chat.transcript).toContainText("1 try failed");
  await expect(chat.transcript).toBeFocused();
  await expect(timer).toHaveCount(0);
});

test("a failure shows the real status and message, and offers to continue", async ({
  chat,
  model,
}) => {
  model.enqueue({ error: { status: 401, message: "That key is unknown." } }, "Better now.");
  await chat.send("Go");
  await expect(chat.transcript.getByRole("alert")).toContainText(/401.*That key is unknown/);
  await expect(chat.conversations.getByRole("img", { name: "Failed" })).toBeVisible();
  await chat.button("Continue").click();
  await expect(chat.transcript).toContainText("Better now.");
});

test("the model and the thinking level can change in the middle of a conversation", async ({
  chat,
  model,
  page,
}) => {
  await addModel(page, model, { modelId: "second-model" });
  await page.goto("/");
  model.enqueue("One.", "Two.");
  await chat.pick("Thinking", "Low");
  await chat.ask("First", "One.");
  await chat.pick("Model", "second-model");
  await chat.pick("Thinking", "High");
  await chat.ask("Second", "Two.");
  expect(model.requests.map(({ model, body }) => [model, body.reasoning_effort])).toEqual([
    ["scripted-model", "low"],
    ["second-model", "high"],
  ]);
});
