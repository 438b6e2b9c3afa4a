import { expect, test } from "./support/chat.ts";

const write = { name: "write_file", args: { file_path: "a.txt", content: "one\ntwo\n" } };
const edit = {
  name: "edit_file",
  args: { file_path: "a.txt", old_string: "two", new_string: "2" },
};
const run = (cmd: string) => ({ name: "exec_command", args: { description: "Check", cmd } });

test("an edit is shown as a diff, and the reason for denying it reaches the model", async ({
  chat,
  model,
  page,
}) => {
  model.enqueue(
    { calls: [write] },
    { calls: [edit] },
    { calls: [run("cat a.txt")] },
    "Left as is.",
  );
  await chat.pick("Approval mode", "Ask to change");
  await chat.send("Go");
  await expect(chat.approval.getByRole("insertion")).toHaveText(["one", "two"]);
  await expect(chat.conversations.getByRole("img", { name: "Needs approval" })).toBeVisible();
  await chat.button("Allow").click();

  await expect(chat.approval.getByRole("deletion")).toHaveText(["two"]);
  await expect(chat.approval.getByRole("insertion")).toHaveText(["2"]);
  await page.getByRole("textbox", { name: "Reason for denying" }).fill("Spell numbers out");
  await chat.button("Deny").click();

  await expect(chat.approval).toContainText("cat a.txt");
  await expect(page.getByRole("textbox", { name: "Reason for denying" })).toHaveValue("");
  await chat.button("Allow").click();
  await expect(chat.transcript).toContainText("Left as is.");
  await expect(chat.approval).toHaveCount(0);
  expect(model.requests[2]?.messages.at(-1)?.text).toContain("Spell numbers out");
  expect(model.requests[3]?.messages.at(-1)?.text).toContain("one\ntwo");

  await page.getByRole("button", { name: /Edit a\.txt Denied/ }).click();
  await expect(chat.transcript).toContainText("Reason: Spell numbers out");
});

test("a mode chosen in the middle of a conversation applies, and Stop withdraws the question", async ({
  chat,
  model,
  page,
}) => {
  model.enqueue({ calls: [write] }, "Written.", { calls: [run("echo \u202eevil")] });
  await chat.ask("Go", "Written.");
  await chat.pick("Approval mode", "Always ask");
  await chat.send("Again");
  await expect(chat.approval).toContainText("echo ‹U+202E›evil");
  await chat.button("Stop").click();
  await expect(chat.transcript).toContainText("Stopped");
  await expect(chat.approval).toHaveCount(0);

  await test.step("a rule that is refused keeps its text, and one that is saved does not", async () => {
    await page.getByRole("link", { name: "Settings", exact: true }).click();
    const [pattern, tooLong] = [page.getByLabel("New pattern"), "x".repeat(2001)];
    await pattern.fill(tooLong);
    await pattern.press("Enter");
    await expect(page.getByText("at most 2,000 characters")).toBeVisible();
    await expect(pattern).toHaveValue(tooLong);
    await pattern.fill("echo *");
    await pattern.press("Enter");
    await expect(chat.button("Remove echo *")).toBeVisible();
    await expect(pattern).toHaveValue("");
  });
});

test("a step opens to its diff, and a failed command shows its error unopened", async ({
  chat,
  model,
  page,
}) => {
  model.enqueue({ calls: [write, edit] }, { calls: [run("cat missing.txt")] }, "Finished.");
  await chat.ask("Go", "Finished.");
  await expect(
    page.getByRole("button", { name: /Run cat missing\.txt Exit code 1/ }),
  ).toBeVisible();
  await expect(chat.transcript).toContainText("No such file");
  await page.getByRole("button", { name: "Edit a.txt +1 −1" }).click();
  await expect(chat.transcript.getByRole("deletion")).toHaveText(["two"]);
});
