import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { connectModel, expect } from "./fixtures.ts";
import { INSECURE_HOST } from "./support/loopback.ts";
import { savedForOffline } from "./support/offline-copy.ts";
import { test, type HostOptions } from "./support/static-host.ts";

test.use({ serviceWorkers: "allow" });

const HOSTS: HostOptions[] = [
  { folder: "/", fallback: "404.html" },
  { folder: "/team/floe/", fallback: "404.html" },
  // A folder may have the name of a route.
  { folder: "/models/my%20floe/", fallback: "index.html" },
];

for (const options of HOSTS) {
  test(`a first visit by deep link works in ${options.folder} on a host that falls back to ${options.fallback}`, async ({
    page,
    startHost,
  }) => {
    const host = await startHost(options);
    const link = `${host.url}models/new?provider=custom&model_id=a%2Fb#part`;
    await page.goto(link);
    await expect(page.getByRole("button", { name: "Save", exact: true })).toBeVisible();
    await expect(page).toHaveURL(link);
    await expect(page.locator("body")).toHaveCSS("margin", "0px");

    await page.getByRole("link", { name: "Settings" }).click();
    await expect(page).toHaveURL(`${host.url}settings`);
    await savedForOffline(page);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);

    await host.stop();
    await page.goto(link);
    await expect(page.getByRole("button", { name: "Save", exact: true })).toBeVisible();
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  });
}

test("an agent runs a command under a sub-path, on a first visit and with the host gone", async ({
  page,
  model,
  startHost,
}) => {
  const host = await startHost({ folder: "/floe/", fallback: "404.html" });
  const run = async (command: string, output: string) => {
    model.enqueue(
      { calls: [{ name: "exec_command", args: { cmd: command } }] },
      (request) => `It printed ${request.messages.at(-1)?.text}`,
    );
    await page.getByRole("textbox", { name: "Message" }).fill("Run it");
    await page.getByRole("button", { name: "Send" }).click();
    await expect(page.getByText(`It printed ${output}`)).toBeVisible();
  };
  await connectModel(page, model, { appUrl: host.url });
  await run("echo $((6 * 7)) | tee answer", "42");
  await expect(page).toHaveURL(new RegExp(`^${host.url}chat/`));

  await savedForOffline(page);
  await host.stop();
  await page.reload();
  await run("sed s/4/9/ answer", "92");
});

for (const ending of ["", "/index.html"]) {
  test(`the address /floe${ending} opens the home page`, async ({ page, startHost }) => {
    const host = await startHost({ folder: "/floe/", fallback: "404.html" });
    await page.goto(host.url.slice(0, -1) + ending);
    await expect(page).toHaveURL(host.url);
    await expect(page.getByRole("link", { name: "New chat" })).toHaveAttribute(
      "aria-current",
      "page",
    );
  });
}

test("a stray % in the address is read as itself", async ({ page }) => {
  await page.goto("/benchmarks/100%/%E4%B8#%");
  await expect(page.getByRole("link", { name: "All benchmarks" })).toBeVisible();
});

test("a host that lost the app's script says so instead of showing a blank page", async ({
  page,
  startHost,
}) => {
  const host = await startHost({ folder: "/", fallback: "index.html" });
  for (const path of host.files.keys()) if (path.endsWith(".js")) host.files.delete(path);
  await page.goto(`${host.url}chat/1`);
  await expect(page.getByText("Floe could not be loaded")).toBeVisible();
});

test("the content policy holds on a host that sets no headers", async ({
  page,
  problems,
  startHost,
}) => {
  const host = await startHost({ folder: "/", fallback: "404.html" });
  const elsewhere = await startHost({ folder: "/", fallback: "404.html" });
  await page.goto(host.url);
  await expect(page.getByRole("main")).toBeVisible();

  await page.evaluate((origin) => {
    const markup = `<script>window.ran = true</script><script src="${origin}sw.js"></script><img src="${origin}icon.svg"><iframe src="${origin}"></iframe>`;
    document.body.append(document.createRange().createContextualFragment(markup));
    setTimeout("window.ran = true");
  }, elsewhere.url);

  const refusals = () => problems.map((problem) => /CSP violation: (.*)/.exec(problem)?.[1]).sort();
  await expect
    .poll(refusals)
    .toEqual([
      expect.stringContaining("frame-src http://127.0.0.1"),
      `img-src ${elsewhere.url}icon.svg`,
      "script-src eval",
      `script-src-elem ${elsewhere.url}sw.js`,
      "script-src-elem inline",
    ]);
  expect(await page.evaluate(() => "ran" in window)).toBe(false);
  problems.length = 0;
});

test("Floe's own server isolates the first visit, and a model without CORS can still be probed", async ({
  page,
  startModel,
}) => {
  const model = await startModel({ cors: false });
  await page.goto("/settings");
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  const probe = (url: string) => fetch(url, { mode: "no-cors" }).then(({ type }) => type);
  expect(await page.evaluate(probe, `${model.baseUrl()}/models`)).toBe("opaque");
});

test("an insecure origin is explained", async ({ page, startHost }) => {
  const host = await startHost({ folder: "/", fallback: "404.html" });
  await page.goto(host.url.replace("127.0.0.1", INSECURE_HOST));
  await expect(page.getByRole("heading", { name: "Floe needs a secure address" })).toBeVisible();
  await expect(page.getByRole("main")).toContainText("Open it over HTTPS");
});

test("a browser that lacks a feature is told which", async ({ page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "locks"));
  await page.goto("/");
  await expect(page.getByRole("main")).toContainText("It lacks Web Locks.");
});

test.describe("the built server", () => {
  const serve = (port: string) =>
    spawn(process.execPath, ["dist-node/serve.js"], { env: { PORT: port } });

  test("prints its address, serves the app and ends cleanly on a signal", async () => {
    const server = serve("0");
    const exit = once(server, "exit");
    try {
      const [line] = await once(server.stdout, "data");
      const response = await fetch(`${/http:\S+/.exec(String(line))}`);
      expect(response.headers.get("Content-Encoding")).toMatch(/br|gzip/);
      expect(await response.text()).toContain("<title>Floe</title>");
    } finally {
      server.kill("SIGTERM");
    }
    expect(await exit).toEqual([0, null]);
  });

  test("reports a busy port in one line and fails", async ({ app }) => {
    const server = serve(new URL(app.url).port);
    const [errors, [code]] = await Promise.all([text(server.stderr), once(server, "exit")]);
    expect(errors).toMatch(/^Port \d+ is in use.*\n$/);
    expect(code).toBe(1);
  });
});
