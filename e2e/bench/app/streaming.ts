import type { Page } from "playwright";
import { gate, type ModelServer, startModelServer } from "../../model/server.ts";
import type { Benchmark, Figure } from "../benchmark.ts";
import { inApp, SELDOM, send, untilShown } from "./session.ts";

const LENGTH = 200_000;
const PACE = { chunkSize: 8, deltasPerSecond: 2000 };
const END = "That is all.";

function repeated(part: (n: number) => string): string {
  let text = "";
  for (let n = 1; text.length < LENGTH; n++) text += part(n);
  return text;
}

const codeLines = (n: number): string =>
  `export function step${n}(input: number[]): number {\n` +
  `  return input.reduce((sum, one) => sum + one * ${n}, 0); // weighted\n}\n`;

const section = (n: number): string => `## Part ${n}

A paragraph with **bold**, _slanted_ and \`code\` words, and [a link](https://example.com/${n}). It goes on
for a second sentence, and for a third, so that it wraps as the paragraphs of a real answer do.

- The first point, with \`step${n}\` in it
- The second point
  1. and one below it

\`\`\`ts
${codeLines(n)}\`\`\`

| Name | Value |
| ---- | ----: |
| a${n} | ${n} |
| b${n} | ${n * 2} |

`;

const DOCUMENTS = {
  "mixed Markdown": repeated(section),
  "one block of code": `\`\`\`ts\n${repeated(codeLines)}\`\`\`\n\n`,
};

async function stream(page: Page, model: ModelServer, name: string, text: string): Promise<Figure> {
  const held = gate();
  model.enqueue({ text: text + END, ...PACE, gate: held, after: 1 });
  await page.goto("/");
  await send(page, "Write at length.");
  await held.reached;
  await untilShown(page, "");
  const watch = await page.evaluateHandle(() => {
    const watch = { startedAt: performance.now(), longMs: 0 };
    new PerformanceObserver((tasks) => {
      for (const { duration } of tasks.getEntries()) watch.longMs += duration;
    }).observe({ type: "longtask" });
    return watch;
  });
  held.release();
  await page.waitForFunction(() => document.querySelector("[data-kind=task_end]"), null, SELDOM);
  const { longMs, allMs } = await watch.evaluate(async (watch) => {
    await new Promise((idle) => requestIdleCallback(idle));
    return { longMs: watch.longMs, allMs: performance.now() - watch.startedAt };
  });
  await untilShown(page, END);
  return {
    name: `long tasks: ${name}`,
    unit: "ms",
    value: longMs,
    baseline: { name: "the whole stream", value: allMs },
    target: { atMost: 0.02 * allMs },
  };
}

export const streaming: Benchmark = {
  name: "streaming 200 KB in the app",
  async run() {
    const model = await startModelServer();
    return inApp(model.baseUrl(), async (page) => {
      const figures: Figure[] = [];
      for (const [name, text] of Object.entries(DOCUMENTS)) {
        figures.push(await stream(page, model, name, text));
      }
      return figures;
    }).finally(model.close);
  },
};
