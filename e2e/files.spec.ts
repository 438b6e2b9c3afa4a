import { readFile } from "node:fs/promises";
import { strToU8, zipSync } from "fflate";
import { expect, offlineTest, test } from "./support/chat.ts";
import { dropFiles, FilesTab } from "./support/files.ts";
import { savedForOffline } from "./support/offline-copy.ts";

const write = (file_path: string, content: string) => ({
  calls: [{ name: "write_file", args: { file_path, content } }],
});
const edit = (file_path: string, old_string: string, new_string: string) => ({
  calls: [{ name: "edit_file", args: { file_path, old_string, new_string } }],
});
const zipOf = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));

test("the editor keeps a file's form, the agent's changes and unsaved edits", async ({
  page,
  chat,
  model,
}) => {
  const files = new FilesTab(page);
  const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
  await dropFiles(page, { "notes.txt": utf16("één\r\ntwo\r\n") });
  model.enqueue(edit("/workspace/notes.txt", "two", "twee"), "Edited.");
  await chat.ask("Translate.", "Edited.");
  await chat.transcript.getByText("/workspace/notes.txt").click();
  await expect(files.editor).toHaveText("ééntwee");

  await files.editor.press("ControlOrMeta+End");
  await page.keyboard.type("drie");
  await page.reload();
  await expect(files.editor).toHaveText("ééntweedrie");
  await files.editor.press("ControlOrMeta+s");
  await expect(files.button("Save")).toBeHidden();
  const download = page.waitForEvent("download");
  await files.choose("Actions for notes.txt", "Download");
  expect(await readFile(await (await download).path())).toEqual(utf16("één\r\ntwee\r\ndrie"));

  model.enqueue(edit("notes.txt", "twee", "2"), "Followed.");
  await chat.ask("Again.", "Followed.");
  await expect(files.editor).toHaveText("één2drie");

  await files.editor.fill("mine");
  model.enqueue(edit("notes.txt", "drie", "3"), "Crossed.");
  await chat.ask("Once more.", "Crossed.");
  await files.editor.press("ControlOrMeta+s");
  await files.button("Compare").click();
  await expect(files.root.getByRole("deletion")).toHaveText(["één", "2", "3"]);
  await files.button("Save mine").click();
  await expect(files.root.getByText("changed while you were editing")).toBeHidden();
  await page.reload();
  await expect(files.editor).toHaveText("mine");
  await expect(files.button("Save")).toBeHidden();
});

test("the tree follows the agent, draws only what is in view, and works by keyboard", async ({
  page,
  chat,
  model,
}) => {
  const files = new FilesTab(page);
  const many = Array.from({ length: 300 }, (_, n) => [`p/many/${n + 1}.txt`, `File ${n + 1}`]);
  await dropFiles(page, { "p.zip": zipOf({ ...Object.fromEntries(many), "p/z.txt": "" }) });
  model.enqueue("Ready.", write("new.txt", "Hello"), "Written.");
  await chat.ask("Hello.", "Ready.");
  await files.show();
  await expect(files.row("z.txt")).toBeVisible();
  await chat.ask("Write.", "Written.");
  await expect(files.row("new.txt")).toBeVisible();

  await files.tree.press("ArrowRight");
  await expect(files.row("1.txt")).toHaveAttribute("aria-setsize", "300");
  expect(await files.tree.getByRole("treeitem").count()).toBeLessThan(60);
  for (const key of ["End", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  await expect(files.row("300.txt")).toBeInViewport();
  await page.keyboard.press("F2");
  await files.name("1.txt");
  await expect(page.getByRole("dialog")).toContainText("already exists");
  await files.name("../last.txt");
  await expect(files.tree).toHaveAttribute("aria-activedescendant", /last\.txt$/);
  await page.keyboard.press("Enter");
  await expect(files.editor).toHaveText("File 300");
  await files.button("Back to files").press("Enter");
  await page.keyboard.press("Delete");
  await chat.button("Delete").press("Enter");
  await expect(files.row("last.txt")).toBeHidden();

  await files.choose("New file or folder", "New file");
  await files.name("deep/er/made.py");
  await expect(files.editor).toBeVisible();
  await files.button("Back to files").click();
  await files.root.getByRole("searchbox").fill("er made");
  await expect(files.tree.getByRole("treeitem")).toHaveCount(1);
  await expect(files.tree.getByRole("treeitem")).toHaveAccessibleName("made.py deep/er");

  const resizer = page.getByRole("separator", { name: "Resize panel" });
  await resizer.press("ArrowLeft");
  await page.reload();
  await expect(resizer).toHaveAttribute("aria-valuenow", "55");
  await page.setViewportSize({ width: 375, height: 700 });
  await expect.poll(async () => (await files.root.boundingBox()).width).toBe(375);
  for (const tab of await page.getByRole("tab").all())
    await expect(tab).toBeInViewport({ ratio: 0.99 });
  await chat.button("Close panel").click();
  await expect(chat.button("Open panel")).toBeFocused();
});

const SITE = {
  "site/index.html": `<link rel="stylesheet" href="css/main.css"><h1>Report</h1>
    <img alt="Static" src="../a dot.svg"><p id="module"></p><p id="fetched"></p>
    <script src="classic.js"></script><script type="module" src="js/a.js?v=2"></script>
    <a href="../README.md">About</a>`,
  "site/css/main.css": `@import "colour.css"; h1 { background: url(../../a%20dot.svg) }`,
  "site/css/colour.css": `h1 { color: rgb(1, 2, 3) }`,
  "site/classic.js": `document.body.insertAdjacentHTML("beforeend", '<img alt="Late" src="/a dot.svg">');
    fetch("../sales.csv").then((r) => r.text()).then((text) => (fetched.textContent = text));`,
  "site/js/a.js": `import { b } from "./b.js"; export const a = "東"; module.textContent = b();`,
  "site/js/b.js": `import { a } from "./a.js"; export const b = () => a + "京";`,
  "a dot.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>`,
  "sales.csv": `city;total\nKöln;"1,5"\n<b>Bonn</b>;2,5\n`,
  "README.md": `# About\n\n![Dot](<a dot.svg>)\n\n<script>document.body.remove()</script>`,
};

offlineTest(
  "previews show a file with what it refers to, also offline",
  async ({ app, page, chat, model }) => {
    const files = new FilesTab(page);
    const { preview } = files;
    await dropFiles(page, { "site.zip": zipOf(SITE) });
    model.enqueue("Ready.", edit("site/css/colour.css", "1, 2, 3", "4, 5, 6"), "Coloured.");
    await chat.ask("Hello.", "Ready.");
    await savedForOffline(page);
    await app.stop();
    await page.reload();
    await files.show();

    await files.open("sales.csv");
    await expect(files.root.getByRole("cell")).toHaveText(["Köln", "1,5", "<b>Bonn</b>", "2,5"]);
    await files.open("a dot.svg");
    await expect(files.root.getByText("7 × 7")).toBeVisible();

    await files.open("site");
    await files.open("index.html");
    await expect(preview.getByRole("heading")).toHaveCSS("color", "rgb(1, 2, 3)");
    await expect(preview.getByRole("heading")).toHaveCSS("background-image", /data:image\/svg/);
    await expect(preview.getByAltText("Static")).toHaveJSProperty("naturalWidth", 7);
    await expect(preview.getByAltText("Late")).toHaveJSProperty("naturalWidth", 7);
    await expect(preview.locator("#module")).toHaveText("東京");
    await expect(preview.locator("#fetched")).toContainText("Köln");
    await chat.ask("Recolour.", "Coloured.");
    await expect(preview.getByRole("heading")).toHaveCSS("color", "rgb(4, 5, 6)");

    await preview.getByRole("link", { name: "About" }).click();
    await expect(preview.getByRole("heading", { name: "About" })).toBeVisible();
    await expect(preview.getByAltText("Dot")).toHaveJSProperty("naturalWidth", 7);
  },
);

test("a preview reaches neither the app's storage nor files outside the workspace", async ({
  app,
  page,
  chat,
  model,
}) => {
  const files = new FilesTab(page);
  const text = "then((response) => response.ok ? response.text() : Promise.reject())";
  const probes = {
    ownFile: `fetch("own.txt").${text}`,
    indexedDB: `indexedDB.open("floe").readyState`,
    localStorage: `localStorage.getItem("floe.v1.has-models") ?? Promise.reject()`,
    parentStorage: "parent.localStorage.length",
    appPage: "top.document.title",
    caches: "caches.keys()",
    cookies: "document.cookie",
    originFiles: "navigator.storage.getDirectory()",
    appServer: `fetch("${app.url}", { mode: "no-cors" })`,
    agentFiles: `fetch("../agent/system_config.yaml").${text}`,
    escapedPath: `fetch("..%2Fagent%2Fsystem_config.yaml").${text}`,
  };
  const lines = Object.entries(probes).map(
    ([name, code]) => `try { await (${code}); reached.push("${name}") } catch {}`,
  );
  const html = `<script type="module">const reached = []; ${lines.join("\n")}
    document.body.textContent = "Origin " + origin + " reached: " + reached</script>`;
  await dropFiles(page, { "probe.html": html, "own.txt": "fine" });
  model.enqueue("Ready.");
  await chat.ask("Hello.", "Ready.");
  await files.show();
  await files.open("probe.html");
  await expect(files.preview.locator("body")).toHaveText("Origin null reached: ownFile");

  const library = `${app.url.replace("http:", "https:").replace(/\/?$/, "/")}library.js`;
  const script = { contentType: "text/javascript", body: 'document.body.append("Loaded")' };
  await page.route(library, (route) => route.fulfill(script));
  // The test's routing reaches a new frame a moment late, so the page keeps trying.
  const online = `<body><script>setInterval(() => document.head.append(
    Object.assign(document.createElement("script"), { src: "${library}" })), 200)</script>`;
  await dropFiles(page, { "online.html": online });
  await files.open("online.html");
  await expect(files.root.getByText("This page wants to load from 127.0.0.1")).toBeVisible();
  await expect(files.preview.getByText("Loaded")).toBeHidden();
  await files.button("Allow network").click();
  await expect(files.preview.getByText("Loaded")).toBeVisible();
});
