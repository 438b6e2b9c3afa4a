import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { isRunning } from "../runner/node/testing/running.ts";
import { expect, openPage } from "./support/chat.ts";
import { FilesTab } from "./support/files.ts";
import { test } from "./support/runner.ts";

const exec = (cmd: string) => ({ calls: [{ name: "exec_command", args: { cmd } }] });
const held = (name: string) =>
  exec(`echo $$ >> ${name}; echo started; until [ -e go ]; do sleep 0.05; done; echo finished`);

const TOTAL = "export const total = (a, b) => a - b;\n";
const CHECK = `import assert from "node:assert";
import { total } from "./total.mjs";
assert.equal(total(2, 3), 5, "the total is wrong");
console.log("all passed");
`;

test("pairs a runner, then edits and tests a project on its disk", async ({
  chat,
  model,
  page,
  runner,
}) => {
  mkdirSync(`${runner.project}/api`);
  writeFileSync(`${runner.project}/api/total.mjs`, TOTAL);
  writeFileSync(`${runner.project}/api/check.mjs`, CHECK);
  const link = await runner.start();

  await test.step("both ends show the same code, and the link works once", async () => {
    await page.goto(link);
    await expect(page).toHaveURL(/\/pair$/);
    await page.getByRole("textbox", { name: "This device's name" }).fill("Study");
    await chat.button("Pair").click();
    const code = await runner.prints(/(?<="Study" asks to pair, with the code )\d{3} \d{3}/);
    await expect(page.getByLabel("Pairing code")).toHaveText(code);
    runner.type("y");
    await expect(chat.button("Folder: shop")).toBeVisible();

    await openPage(page, "Devices");
    await page.getByRole("textbox", { name: "Pairing link" }).fill(link);
    await chat.button("Continue").click();
    await chat.button("Pair").click();
    await expect(page.getByRole("alert")).toContainText("This link has been used");
  });

  await test.step("the agent asks, runs the test, mends the code and runs it again", async () => {
    await page.goto("/");
    await chat.button("Folder: shop").click();
    await page.getByRole("menuitem", { name: "Choose a folder…" }).click();
    await chat.button("api").click();
    await chat.button("Choose this folder").click();
    await expect(chat.button("Folder: api")).toBeVisible();

    const edit = { file_path: "total.mjs", old_string: "a - b", new_string: "a + b" };
    model.enqueue(exec("node check.mjs"), { calls: [{ name: "edit_file", args: edit }] });
    model.enqueue(exec("node check.mjs && echo twice"), "It passes now.");
    await chat.send("Make the test pass");
    for (const shown of ["node check.mjs", "a + b", "echo twice"]) {
      await expect(chat.approval).toContainText(shown);
      await chat.button("Allow").click();
    }
    await expect(chat.transcript).toContainText("It passes now.");
    expect(model.requests[1].messages.at(-1).text).toContain("the total is wrong");
    expect(model.requests[3].messages.at(-1).text).toContain("all passed");
    expect(runner.read("api/total.mjs")).toContain("a + b");
  });

  await test.step("the panel has the disk's files and a real terminal", async () => {
    const files = new FilesTab(page);
    await files.show();
    await expect(files.button("Workspace: api")).toBeVisible();
    await files.open("total.mjs");
    await expect(files.editor).toContainText("a + b");
    await page.getByRole("tab", { name: "Terminal" }).click();
    const terminal = page.getByRole("tabpanel", { name: "Terminal" });
    await expect(terminal).toContainText("shop/api");
    await terminal.getByRole("textbox", { name: "Terminal input" }).focus();
    await page.keyboard.insertText("test -t 0 && echo tty-$((6*7))");
    await page.keyboard.press("Enter");
    await expect(terminal).toContainText("tty-42");
  });

  await test.step("the model can be reached through the runner", async () => {
    await page.getByRole("link", { name: "Models" }).click();
    await chat.button("Actions for scripted-model").click();
    await page.getByRole("menuitem", { name: "Edit" }).click();
    await page.getByRole("combobox", { name: "Send requests" }).selectOption({ index: 1 });
    await chat.button("Save").click();
    await expect(page.getByText("through a runner")).toBeVisible();
    await page.getByRole("link", { name: "New chat" }).click();
    model.enqueue("By way of the runner.");
    await chat.ask("Hello", "By way of the runner.");
    const fromBrowser = model.requests.map(({ headers }) => headers.origin !== undefined);
    expect([fromBrowser[0], fromBrowser.at(-1)]).toEqual([true, false]);
  });

  await test.step("a revoked device is told so", async () => {
    runner.floe("devices", "rename", "Study", "Old laptop");
    await openPage(page, "Devices");
    await expect(page.getByRole("list", { name: /^Devices paired/ })).toContainText("Old laptop");
    runner.floe("devices", "revoke", "Old laptop");
    await expect(page.getByRole("alert")).toContainText("The runner has revoked this device.");
    expect(runner.floe("devices")).toContain("No device is paired");
  });
});

test("a command outlives a reload and the relay, and a crash of the runner is told", async ({
  app,
  chat,
  model,
  page,
  runner,
}) => {
  await page.goto(await runner.start("--yes"));
  await chat.button("Pair").click();
  await chat.pick("Approval mode", "Run freely");
  const go = `${runner.project}/go`;
  const waiting = page.getByRole("status").filter({ hasText: "Waiting for" });

  model.enqueue(held("first"));
  await chat.send("Go");
  await expect.poll(() => existsSync(`${runner.project}/first`)).toBe(true);
  await page.reload();
  await expect(page.getByTitle(/: Connected$/)).toBeVisible();
  await app.stop();
  await expect(waiting).toBeVisible();
  await expect(page.getByTitle(/: Unreachable$/)).toBeVisible();
  writeFileSync(go, "");
  model.enqueue(exec("rm go"), held("second"), "I will check.");
  await app.start();
  await expect.poll(() => existsSync(`${runner.project}/second`)).toBe(true);
  expect(model.requests[1].messages.at(-1).text).toBe("started\nfinished\n");
  expect(runner.read("first")).toMatch(/^\d+\n$/);

  await runner.stop("SIGKILL");
  await expect(waiting).toContainText("Start it again with floe pair.");
  await runner.start();
  await expect(chat.transcript).toContainText("I will check.");
  expect(model.requests.at(-1).messages.at(-1).text).toContain("its outcome is unknown");
  expect(runner.read("second")).toMatch(/^\d+\n$/);
  await expect.poll(() => isRunning(Number(runner.read("second")))).toBe(false);
});
