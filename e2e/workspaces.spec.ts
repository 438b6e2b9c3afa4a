import { mkdir, readFile, writeFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, openPage, test } from "./support/chat.ts";
import { dropFiles, FilesTab } from "./support/files.ts";

const run = (cmd: string) => ({ calls: [{ name: "exec_command", args: { cmd } }] });

test("a project is brought before the first message, kept, shared and downloaded", async ({
  page,
  chat,
  model,
}, { outputDir }) => {
  const files = new FilesTab(page);
  const brought = page.getByRole("list", { name: "Files in the workspace" });

  await dropFiles(page, { "bad.zip": zipSync({ fine: strToU8("1"), "../out": strToU8("2") }) });
  await expect(
    page.getByText(/Nothing was added\. bad\.zip: .*"\.\.\/out" has "\.\."/),
  ).toBeVisible();
  await expect(brought).toBeHidden();
  await chat.button("Dismiss").click();

  await mkdir(`${outputDir}/site/src`, { recursive: true });
  await mkdir(`${outputDir}/site/node_modules`);
  await writeFile(`${outputDir}/site/src/a.txt`, "from a folder");
  await writeFile(`${outputDir}/site/node_modules/big.js`, "");
  const chooser = page.waitForEvent("filechooser");
  await files.choose("Add files", "Upload a folder");
  await (await chooser).setFiles(`${outputDir}/site`);
  await expect(page.getByText("Added 1 file. Left out: node_modules.")).toBeVisible();

  const zip = zipSync({ "src/a.txt": strToU8("replaced"), "b.txt": strToU8(" and a zip") });
  await dropFiles(page, { "more.zip": zip });
  await expect(page.getByRole("dialog", { name: "1 file is already here" })).toContainText("a.txt");
  await chat.button("Keep existing").click();
  await expect(brought).toContainText("b.txt");
  await page.reload();
  await expect(brought.getByRole("listitem")).toHaveText(["b.txt", "src", "Remove all"]);

  model.enqueue(run("cat src/a.txt b.txt > both.txt"), "Joined.");
  await chat.ask("Join them. Topic: First.", "Joined.");
  await files.show();
  await files.choose(/^Workspace:/, "Keep under a name");
  await files.name("Site");
  await expect(files.button("Workspace: Site")).toBeVisible();

  await page.getByRole("link", { name: "New chat" }).click();
  await page.getByRole("button", { name: "Workspace: Temporary workspace" }).click();
  await expect(brought).toBeHidden();
  await page.getByRole("menuitemradio", { name: "Site" }).click();
  model.enqueue("Seen.");
  await chat.ask("Look.", "Seen.");
  await expect(files.row("both.txt")).toBeVisible();

  await openPage(page, "Workspaces");
  await expect(page.getByText("2 conversations")).toBeVisible();
  await files.choose("Actions for Site", "Rename");
  await files.name("Shop");
  const download = page.waitForEvent("download");
  await files.choose("Actions for Shop", "Download as zip");
  expect((await download).suggestedFilename()).toBe("Shop.zip");
  const packed = unzipSync(await readFile(await (await download).path()));
  expect(strFromU8(packed["Shop/both.txt"])).toBe("from a folder and a zip");

  await files.choose("Actions for Shop", "Delete");
  await chat.button("Delete").click();
  await expect(page.getByText("No named workspaces yet")).toBeVisible();
});

/** No test can work the system's folder picker, so a folder of the browser's own stands in. */
function onDisk(page: Page, changes: Record<string, string> = {}) {
  return page.evaluate(async (written) => {
    const root = await navigator.storage.getDirectory();
    const folder = await root.getDirectoryHandle("notes", { create: true });
    window.showDirectoryPicker = async () => folder;
    for (const [name, text] of Object.entries(written)) {
      const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
      await stream.write(text);
      await stream.close();
    }
    const found: Record<string, string> = {};
    for await (const [name, file] of folder) found[name] = await (await file.getFile()).text();
    return found;
  }, changes);
}

test("saving to a local folder shows the changes and spares what changed on disk", async ({
  page,
  chat,
  model,
}) => {
  const files = new FilesTab(page);
  await onDisk(page, { edited: "old\n", removed: "old\n", both: "old\n", late: "old\n" });
  await files.choose("Add files", "Open a local folder");
  await expect(page.getByText("Added 4 files.")).toBeVisible();
  model.enqueue(run("echo agent | tee edited both late added; rm removed"), "Changed.");
  await chat.ask("Change them.", "Changed.");
  expect(await onDisk(page, { both: "person\n" })).toMatchObject({ edited: "old\n" });

  await page.reload();
  await files.show();
  await files.button("Save to “notes”…").click();
  const dialog = page.getByRole("dialog", { name: "Save to “notes”" });
  await expect(dialog.getByRole("checkbox", { name: "both" })).not.toBeChecked();
  await dialog.getByRole("button", { name: "Show the changes to edited" }).click();
  await expect(dialog.getByRole("insertion")).toHaveText("agent");
  await onDisk(page, { late: "person\n" });
  await chat.button("Save 4 changes").click();
  await expect(page.getByText("Saved 3 files. Not saved: late (changed on disk")).toBeVisible();
  expect(await onDisk(page)).toEqual({
    added: "agent\n",
    edited: "agent\n",
    both: "person\n",
    late: "person\n",
  });

  await chat.conversations.getByRole("link").hover();
  await files.choose("Actions for A chat", "Delete");
  await chat.button("Delete").click();
  const countLinks = async () => {
    const request = indexedDB.open("floe-folders");
    await new Promise((opened) => (request.onsuccess = opened));
    const count = request.result.transaction("links").objectStore("links").count();
    await new Promise((counted) => (count.onsuccess = counted));
    return count.result;
  };
  await expect.poll(() => page.evaluate(countLinks)).toBe(0);
});
