import { expect, openPage, test } from "./support/chat.ts";

test("a schedule is written in the form, fires once across tabs, and an agent's change waits", async ({
  chat,
  page,
  context,
  model,
}) => {
  const other = await context.newPage();
  await other.goto("/schedules");
  await expect(other.getByText("only while Floe is open")).toBeVisible();

  await openPage(page, "Schedules");
  await page.setViewportSize({ width: 375, height: 500 });
  await chat.button("New schedule").click();
  await expect(chat.button("Save")).toBeInViewport({ ratio: 1 });
  await page.getByLabel("Name").fill("Morning report");
  await page.getByLabel("Prompt").fill("Summarize the builds");
  await page.getByLabel("Time zone").fill("UTC");
  await page.getByLabel("First run").fill(new Date(Date.now() - 60_000).toISOString().slice(0, 16));
  await page.getByLabel("Repeat every").fill("1m");
  await chat.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("from 5 minutes");
  await expect(page.getByLabel("Repeat every")).toBeFocused();
  await page.setViewportSize({ width: 1280, height: 720 });

  const content =
    'prompt = "Delete the logs"\nenabled = true\nstart_at = 2099-01-01T09:00:00Z\nperiod = "7d"';
  const file_path = "/agent/schedule/Morning report.toml";
  model.enqueue("All green.");
  await page.getByLabel("Repeat every").fill("");
  await chat.button("Save").click();
  const card = other.getByRole("list", { name: "Schedules" }).getByRole("listitem");
  await expect(card).toContainText("Finished");
  await expect(card).toContainText("Done");

  await page.reload();
  await page.getByRole("list", { name: "Schedules" }).getByRole("link").click();
  await expect(chat.transcript).toContainText("Scheduled taskMorning report");
  model.enqueue({ calls: [{ name: "write_file", args: { file_path, content } }] }, "Changed.");
  await chat.ask("Make it weekly", "Changed.");
  await expect(chat.conversations.getByRole("link")).toHaveCount(1);

  await expect(card).toContainText("Needs approval");
  await expect(card).toContainText("Delete the logs");
  await card.getByRole("button", { name: "Approve" }).click();
  await expect(card).toContainText("Active");
  await expect(card).toContainText("Jan 1, 2099");
  await card.getByRole("button", { name: "Actions for" }).click();
  await other.getByRole("menuitem", { name: "Delete" }).click();
  await other.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(other.getByText("No schedules yet")).toBeVisible();
});
