import { once } from "node:events";
import { createServer } from "node:http";
import type { Page } from "@playwright/test";
import { gate } from "./model/server.ts";
import { expect, offlineTest, test } from "./support/chat.ts";
import { savedForOffline } from "./support/offline-copy.ts";

const HOSTILE = `<script>document.title = "taken"</script>
<img src="https://outside.example/a.png" onerror="document.title = 'taken'">

[script](javascript:alert(1)) [entity](java&#115;cript:alert(1)) [data](data:text/html,x)
[inside](/models/new?base_url=https://outside.example) <javascript:alert(1)>

![secret](https://outside.example/b.png?key=1) [fine](https://outside.example/?a=1&b=2) &lt;i&gt;

\`\`\`"><iframe src=https://outside.example>
</code><style>body { display: none }</style>
\`\`\`

The end.`;

function drawn(page: Page): Promise<unknown> {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

test("hostile text from a model, a tool or a person stays text", async ({ chat, model, page }) => {
  const cmd = "echo '<img src=x onerror=alert(1)>'";
  model.enqueue({ calls: [{ name: "exec_command", args: { description: "<b>", cmd } }] }, HOSTILE);
  await chat.ask("<svg onload=alert(1)>", "The end.");
  await page.getByRole("button", { name: /^Run echo/ }).click();

  await expect(chat.transcript).toContainText('<script>document.title = "taken"</script>');
  await expect(chat.transcript).toContainText("<svg onload=alert(1)>");
  await expect(chat.transcript).toContainText("fine <i>");
  await expect(chat.transcript.locator("script, img, iframe, style, i, b")).toHaveCount(0);
  const links = await chat.transcript
    .getByRole("link")
    .evaluateAll((all) => all.map((a) => [a.getAttribute("href"), a.getAttribute("rel")]));
  expect(links.filter(([href]) => !href?.startsWith("https://outside.example/"))).toEqual([]);
  expect(links).toContainEqual(["https://outside.example/b.png?key=1", "noopener noreferrer"]);
  expect(links).toContainEqual(["https://outside.example/?a=1&b=2", "noopener noreferrer"]);
});

test("Markdown has tables, task lists and highlighted code that can be copied", async ({
  chat,
  model,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const code = 'const a = "<b> &amp;";';
  const text = `| A | B |\n|---|--:|\n| 1 | **2** |\n\n- [x] one\n- [ ] two\n\n\`\`\`js\n${code}\n\`\`\`\n\nEnd.`;
  model.enqueue({ text, chunkSize: 3, delayMs: 10 });
  await chat.ask("Go", "End.");
  await expect(chat.transcript.getByRole("cell")).toHaveText(["1", "2"]);
  await expect(chat.transcript.getByRole("checkbox", { checked: true })).toHaveCount(1);
  await expect(chat.transcript.getByRole("listitem")).toHaveText(["one", "two"]);
  await expect(chat.transcript.locator('[data-scope="keyword"]')).toHaveText("const");
  await chat.button("Copy code").click();
  await expect(chat.button("Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(code);
});

offlineTest(
  "maths and diagrams are drawn once whole, load nothing, and work offline",
  async ({ app, chat, context, model, page }) => {
    const asked: string[] = [];
    const witness = createServer((request, response) =>
      response.end(String(asked.push(request.url))),
    );
    await once(witness.listen(0, "127.0.0.1").unref(), "listening");
    const bait = `http://127.0.0.1:${witness.address().port}/a.png`;
    const diagram = (source: string) => `\`\`\`mermaid\n${source}\n\`\`\`\n\n`;
    const start = String.raw`From $5 to $10, \(x^2\) and $\oops$ and $\includegraphics{${bait}}$.

$$\sqrt{2}$$

${diagram("graph LR\naccTitle: Two steps\nA --> B")}${"```"}mermaid
graph LR
C --> D`;
    const rest = `["<img src='${bait}' onerror='fetch(src)'>"]\n\`\`\`\n\n${diagram("graph LR\nA --> [[")}End.`;
    const held = gate();
    model.enqueue({ text: start + rest, chunkSize: start.length, gate: held, after: 1 });
    const formulas = chat.transcript.locator("math annotation");
    const pictures = chat.transcript.locator("img");
    const picture = chat.transcript.getByRole("img", { name: "Two steps" });

    await chat.send("Go");
    await expect(formulas).toContainText(["x^2", "includegraphics", "\\sqrt{2}"]);
    await expect(chat.transcript).toContainText("From $5 to $10");
    await expect(page.getByTitle("Undefined control sequence")).toHaveText("$\\oops$");
    await expect(picture).toBeVisible();
    await expect(page.getByText("C --> D")).toBeVisible();
    await expect(pictures).toHaveCount(1);
    held.release();
    await expect(chat.transcript).toContainText("could not be drawnParse error on line 2");
    await expect(pictures).toHaveCount(2);

    const light = await picture.getAttribute("src");
    await page.emulateMedia({ colorScheme: "dark" });
    await expect(picture).not.toHaveAttribute("src", light);
    await chat.button("Show source").first().click();
    await expect(page.getByText("A --> B")).toBeVisible();
    await expect(picture).toHaveCount(0);

    await savedForOffline(page);
    await app.stop();
    await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
    await page.reload();
    await expect(formulas).toHaveCount(3);
    await expect(pictures).toHaveCount(2);
    // Each of these rejects if its file is missing, malformed or against the policy.
    await pictures.evaluateAll((all) => Promise.all(all.map((image) => image.decode())));
    expect(
      await page.evaluate(async () => (await document.fonts.load("1em KaTeX_Size3")).length),
    ).toBe(1);
    expect(asked).toEqual([]);
    witness.close();
  },
);

test("the view follows a reply until the reader scrolls up, and finished blocks stay put", async ({
  chat,
  model,
  page,
}) => {
  const held = gate();
  const text = Array.from({ length: 90 }, (_, n) => `Part ${n + 10}.\n\n`).join("");
  model.enqueue({ text, chunkSize: 10, delayMs: 5, gate: held, after: 60 });
  await chat.send("Go");
  await expect(page.getByText("Part 69.")).toBeInViewport();
  const first = await page.getByText("Part 10.").elementHandle();

  await chat.transcript.hover();
  await page.mouse.wheel(0, -10_000);
  await expect(page.getByText("Part 10.")).toBeInViewport();
  held.release();
  await expect(chat.button("Send")).toBeVisible();
  await expect(page.getByText("Part 99.")).toBeAttached();
  await expect(page.getByText("Part 10.")).toBeInViewport();
  expect(await first?.evaluate((paragraph) => paragraph.isConnected)).toBe(true);

  // As when a diagram is drawn, above the view and in the reply that is being read.
  const reading = page.getByText("Part 50.");
  await reading.evaluate((paragraph) => paragraph.scrollIntoView());
  await drawn(page);
  const { y } = await reading.boundingBox();
  await page.getByText("Part 45.").evaluate((above) => (above.style.height = "300px"));
  await drawn(page);
  expect(Math.abs((await reading.boundingBox()).y - y)).toBeLessThan(1);

  await chat.button("Jump to latest").click();
  await expect(chat.transcript.getByText("Done")).toBeInViewport();
  await expect(chat.button("Jump to latest")).toHaveCount(0);
});

test("a long reply is not drawn anew when its task ends, and keeps the focus", async ({
  chat,
  model,
  page,
}) => {
  const held = gate();
  // Left to itself, the virtualiser would expect every later row to be about as tall as this.
  const start = `[Top](https://outside.example)\n\n${"Line.\n\n".repeat(100)}Halfway.\n\n`;
  model.enqueue({ text: `${start}End.`, chunkSize: start.length, gate: held, after: 1 });
  await chat.send("Go");
  await expect(page.getByText("Halfway.")).toBeInViewport();
  const paragraph = await page.getByText("Halfway.").elementHandle();
  held.release();
  await expect(chat.transcript.getByText("Done")).toBeInViewport();
  await drawn(page);
  expect(await paragraph?.evaluate((shown) => shown.isConnected)).toBe(true);

  await chat.transcript.press("End");
  await page.keyboard.press("Tab");
  await drawn(page);
  await expect(chat.transcript.locator(":focus")).toBeInViewport();
  await expect(page.getByText("Halfway.")).toBeInViewport();
  // The rows around the reply change on the way up.
  const link = chat.transcript.getByRole("link", { name: "Top" });
  await link.focus();
  await expect(chat.transcript.getByRole("group", { name: "You" })).toBeInViewport();
  await expect(link).toBeFocused();
  await page.keyboard.press("End");
  await expect(page.getByText("Halfway.")).toBeInViewport();
  await expect(chat.transcript).toBeFocused();
});

test("a long conversation opens at its end, draws few rows and pages back to its start", async ({
  chat,
  model,
  page,
}) => {
  for (let step = 1; step <= 40; step++) {
    // So many rows that early ones are dropped. The same calls in every step would be a loop.
    const read = { name: "read_file", args: { file_path: ".", limit: step } };
    model.enqueue({ text: `Step ${step}.`, calls: Array(8).fill(read) });
  }
  model.enqueue("The last reply.");
  await chat.send("The first question");
  await expect.poll(() => model.requests.length, { timeout: 150_000 }).toBe(41);
  await expect(page.getByText("The last reply.")).toBeInViewport();

  // The virtualiser scrolls up for a row that shrinks above the view, here while the end moves down.
  const end = chat.transcript.getByText("Done");
  await expect(end).toBeInViewport();
  await expect
    .poll(() =>
      chat.transcript.evaluate((scroller) => {
        const { top } = scroller.getBoundingClientRect();
        const rows = [...scroller.querySelectorAll("[data-kind]")];
        const above = rows.findLast((row) => row.getBoundingClientRect().bottom < top);
        if (!above) return false;
        above.style.height = "1px";
        rows.at(-1).style.paddingTop = "900px";
        return true;
      }),
    )
    .toBe(true);
  await drawn(page);
  await expect(end).toBeInViewport();

  await page.reload();
  await expect(page.getByText("The last reply.")).toBeInViewport();
  const seen = new Set<string>();
  await expect
    .poll(
      async () => {
        const texts = await chat.transcript.locator("p").allTextContents();
        expect(new Set(texts).size).toBe(texts.length);
        expect(texts.length).toBeLessThan(20);
        texts.forEach((text) => seen.add(text));
        await chat.transcript.evaluate((scroller) => (scroller.scrollTop -= 400));
        await drawn(page);
        return seen.has("The first question");
      },
      { intervals: [0] },
    )
    .toBe(true);
  // No step was skipped by a jump in the scroll position when a page went in front.
  expect(seen.size).toBe(42);
});
