import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Page, Worker } from "@playwright/test";
import { connectModel } from "./fixtures.ts";
import { gate } from "./model/server.ts";
import { ChatScreen, expect, test } from "./support/chat.ts";
import { FilesTab } from "./support/files.ts";

const run = (cmd: string) => ({ calls: [{ name: "exec_command", args: { cmd } }] });
const echoLastResult = ({ messages }) => `It printed: ${messages.at(-1).text}`;

async function engineOf(page: Page): Promise<Worker> {
  const find = () => page.workers().find((worker) => worker.url().includes("/assets/"));
  await expect.poll(find).toBeDefined();
  return find();
}

test("a reload during a reply, an approval or a command loses nothing and repeats nothing", async ({
  chat,
  page,
  model,
}) => {
  await chat.pick("Approval mode", "Always ask");
  model.enqueue(
    { text: "This reply never ends.", stall: true },
    run("echo once >> log; echo begun-$((1 + 1)); sleep 600"),
    run("cat log; ls"),
    echoLastResult,
  );
  await chat.send("Go");
  await expect(chat.transcript).toContainText("This reply never ends.");
  await page.reload();
  await expect(chat.transcript).toContainText("Floe was closed or reloaded during this reply.");

  await expect(chat.approval).toContainText("sleep 600");
  await page.reload();
  await chat.button("Allow").click();

  await expect(chat.transcript).toContainText("begun-2");
  const files = new FilesTab(page);
  await files.show();
  await files.choose("New file or folder", "New file");
  await files.name("by-hand.txt");
  await expect(files.editor).toBeVisible();
  await page.reload();
  await expect(chat.transcript).toContainText("Interrupted");
  await expect(chat.approval).toContainText("cat log");
  expect(model.requests.at(-1).messages.at(-1).text).toContain("outcome is unknown");
  await chat.button("Allow").click();
  await expect(chat.transcript).toContainText("It printed: once");
  expect(model.requests.at(-1).messages.at(-1).text).toBe("once\nby-hand.txt\nlog\n");
});

test("Stop ends a command that never yields, and the next one works", async ({ chat, model }) => {
  model.enqueue(run("echo kept > f; echo begun-$((1 + 1)); while :; do :; done"));
  await chat.send("Spin");
  await expect(chat.transcript).toContainText("begun-2");
  await chat.button("Stop").click();
  await expect(chat.transcript).toContainText("Stopped");
  model.enqueue(run("cat f"), echoLastResult);
  await chat.ask("Again", "It printed: kept");
});

test("when the tab with the engine closes, another tab finishes its task", async ({
  chat,
  page,
  context,
  model,
}) => {
  model.enqueue({ text: "From the first tab.", stall: true }, "From the second tab.");
  await chat.send("Go");
  const second = new ChatScreen(await context.newPage());
  await second.page.goto(page.url());
  await expect(second.transcript).toContainText("From the first tab.");
  await page.close();
  await expect(second.transcript).toContainText("From the second tab.");
  await expect(second.button("Send")).toBeVisible();
});

test("an engine that falls silent is replaced", async ({ chat, page, model }) => {
  model.enqueue({ text: "From the first engine.", stall: true }, "From the second engine.");
  await page.clock.install();
  await page.reload();
  await chat.send("Go");
  await expect(chat.transcript).toContainText("From the first engine.");
  await (
    await engineOf(page)
  ).evaluate(() => {
    BroadcastChannel.prototype.postMessage = () => {};
  });
  await page.clock.runFor(20_000);
  await expect(chat.transcript).toContainText("From the second engine.");
});

test("a lost database is reopened; while it cannot be, work is kept and can be exported", async ({
  chat,
  page,
  model,
}) => {
  const engine = await engineOf(page);
  await engine.evaluate(() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) {
      if (Reflect.get(self, "failures") > 0) {
        Reflect.set(self, "failures", Reflect.get(self, "failures") - 1);
        this.close();
      }
      return transaction.apply(this, args);
    };
  });
  const failNext = (count: number) =>
    engine.evaluate((n) => Reflect.set(self, "failures", n), count);
  const banner = page.getByRole("alert").filter({ hasText: "Not saved" });

  model.enqueue("Stored after one lost connection.");
  await failNext(1);
  await chat.ask("First", "Stored after one lost connection.");
  await expect(chat.conversations).toContainText("A chat");
  await expect(banner).toBeHidden();

  const ending = gate();
  model.enqueue({ text: "Only in memory.", gate: ending });
  await chat.send(`Second, with sk-${"Zq7".repeat(12)}`);
  await ending.reached;
  await failNext(Infinity);
  ending.release();
  await expect(banner).toContainText("database");

  async function exported() {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      chat.button("Export").click(),
    ]);
    return download.suggestedFilename() + (await readFile(await download.path(), "utf8"));
  }
  expect(await exported()).toMatch(/\.unredacted\.jsonl[^]*Only in memory/);
  await expect(page.getByText("secrets could not be removed")).toBeVisible();
  await failNext(0);
  expect(await exported()).toMatch(/lost connection[^]*with \[redacted-1\][^]*Only in memory/);
  await banner.getByRole("button", { name: "Try again" }).click();
  await expect(banner).toBeHidden();
  await page.reload();
  await expect(chat.transcript).toContainText("Only in memory.");
});

test("a full disk is shown, runs no tool and loses nothing", async ({ page, app, model }) => {
  const browser = await page.context().newCDPSession(page);
  const { origin } = new URL(app.url);
  // Set first, since the browser remembers for a while how much room it found.
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 500_000 });
  await connectModel(page, model);
  const chat = new ChatScreen(page);
  model.enqueue("Stored in time.");
  await chat.ask("First", "Stored in time.");
  await expect(chat.conversations).toContainText("A chat");

  const thinking = randomBytes(600_000).toString("base64").replaceAll("+", " ");
  model.enqueue({ thinking, chunkSize: thinking.length, ...run("echo ran > f") });
  await chat.send("Second");
  const banner = page.getByRole("alert").filter({ hasText: "Not saved" });
  await expect(banner).toContainText("storage for Floe is full");

  await browser.send("Storage.overrideQuotaForOrigin", { origin });
  await banner.getByRole("button", { name: "Try again" }).click();
  await expect(banner).toBeHidden();
  await page.reload();
  await expect(chat.transcript).toContainText("Stored in time.");
  await expect(chat.transcript).toContainText("Not run");
  expect(model.requests).toHaveLength(2);
});
