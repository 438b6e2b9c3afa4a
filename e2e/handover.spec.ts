import type { Page } from "@playwright/test";
import { gate } from "./model/script.ts";
import { ChatScreen, expect } from "./support/chat.ts";
import { pairBrowsers, syncStatus, test } from "./support/devices.ts";
import { FilesTab } from "./support/files.ts";

const exec = (cmd: string) => ({ calls: [{ name: "exec_command", args: { cmd } }] });
const homeOf = (page: Page) => page.getByRole("region", { name: "Where this conversation runs" });

async function expectFile(page: Page, name: string, text: string): Promise<void> {
  const files = new FilesTab(page);
  await files.show();
  await files.open(name);
  await expect(files.editor).toContainText(text);
  await page.getByRole("button", { name: "Close panel" }).last().click();
}

test("starts on the laptop, goes on at the runner, is approved from a phone, and comes back", async ({
  chat,
  context,
  model,
  openProfile,
  page,
  runner,
}) => {
  const phone = new ChatScreen(await openProfile({ viewport: { width: 375, height: 720 } }));
  const [first, second] = [gate(), gate()];
  model.enqueue(exec("mkdir /agent/commands; echo 'Sort \u202eit' > /agent/commands/sort.md"));
  model.enqueue({ ...exec("echo apples > list.txt"), gate: first });
  model.enqueue({ ...exec("(cat list.txt; echo pears) | sort -r > sorted.txt"), gate: second });
  model.enqueue("The list is sorted.", exec("cat /workspace/sorted.txt"), "It starts with pears.");

  const [link] = await Promise.all([runner.start("--yes"), pairBrowsers(page, phone.page)]);
  await page.goto(link);
  await chat.button("Pair").click();
  await chat.button("Folder: shop").waitFor();
  await page.getByRole("button", { name: /^Runtime:/ }).click();
  await page.getByRole("menuitemradio", { name: /^Offline/ }).click();

  await test.step("the laptop hands it over in the middle of a step, and is closed", async () => {
    await chat.send("Sort my list. Topic: Fruit.");
    await first.reached;
    await chat.message.fill("/runner");
    await chat.button("Send").click();
    await page.getByRole("checkbox", { name: "Let Phone use the runner too" }).check();
    await expect(page.getByRole("dialog")).toContainText("Sort ‹U+202E›it");
    await expect(page.getByRole("dialog")).toContainText("what git ignores stay behind");
    await chat.button("Hand over").click();
    await expect(chat.button("Cancel the move")).toBeVisible();
    first.release();
    await runner.prints(/was handed over to this runner/);
    await expect(homeOf(page)).toContainText("Running on");
  });
  const address = page.url();
  await page.close();

  await test.step("the agent goes on, and its question outlasts a killed runner", async () => {
    second.release();
    await runner.prints(/waits for an approval/);
    expect(model.requests[2].system).toContain("the user's own machine");
    await runner.stop("SIGKILL");
    await phone.page.goto(address);
    await expect(homeOf(phone.page)).toContainText(/is away.*floe pair/);
    await new FilesTab(phone.page).show();
    await expect(phone.page.getByText("These are the files as last synced")).toBeVisible();
    await phone.page.getByRole("button", { name: "Close panel" }).last().click();
    await runner.start();
  });

  await test.step("the phone approves, and has the answer and the files", async () => {
    await expect(homeOf(phone.page)).toContainText("Running on");
    await expect(phone.approval).toContainText("sort -r");
    await expect(phone.approval).toContainText(/run cat \*, echo \*, sort \* or write \S+\/…\//);
    await phone.button("Allow").click();
    await expect(phone.transcript).toContainText("The list is sorted.");
    await expect(phone.transcript).not.toContainText("interruption");
    await runner.prints(/has ended its task: done/);
    await expectFile(phone.page, "sorted.txt", "pears");
  });

  await test.step("the reopened laptop has it all, and takes it back", async () => {
    const laptop = new ChatScreen(await context.newPage());
    await laptop.page.goto(address);
    await expect(laptop.transcript).toContainText("The list is sorted.");
    await expectFile(laptop.page, "sorted.txt", "apples");
    await laptop.button("Take back").click();
    const dialog = laptop.page.getByRole("dialog");
    await expect(dialog).toContainText("what git ignores stay behind");
    await dialog.getByRole("button", { name: "Take back" }).click();
    await expect(homeOf(laptop.page)).toBeHidden();
    await runner.prints(/was taken back/);
    await expect(syncStatus(laptop.page)).toHaveText("Synced");
    await runner.stop();

    await laptop.pick("Approval mode", "Run freely");
    await laptop.ask("What is first?", "It starts with pears.");
    expect(model.requests.at(-1).messages.at(-1).text).toContain("pears\napples");
    await expect(phone.transcript).toContainText("It starts with pears.");
    await expect(homeOf(phone.page)).toContainText("Runs on Laptop");
  });
});
