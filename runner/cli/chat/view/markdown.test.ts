import fc from "fast-check";
import { expect, test } from "vitest";
import { widthOf } from "../../text.ts";
import { MarkdownStream } from "./markdown-stream.ts";
import { renderMarkdown } from "./markdown.ts";

const BLOCKS = [
  "# A title",
  "Some **bold words**, `code` and a [link](https://a.example). ".repeat(9),
  "中文没有空格，也要在正确的地方换行。👩‍👩‍👧 e\u0301".repeat(5),
  "1. one\n   - inner\n\n2. two\n3. three",
  Array.from({ length: 15 }, (_, at) => `- item ${at}`).join("\n"),
  `\`\`\`js\n${"a();\n\n".repeat(9)}\`\`\``,
  `| 名称 | n |\n|---|--:|\n${"| a | 1 |\n".repeat(11)}| a much longer cell than the others | 200 |`,
  "> quoted\n> twice",
  "---",
];

test("however it is cut, a stream prints what the whole text gives, within the width", () => {
  const blocks = fc.array(fc.constantFrom(...BLOCKS), { minLength: 1, maxLength: 4 });
  const sizes = [fc.integer({ min: 7, max: 80 }), fc.integer({ min: 24, max: 90 })];
  fc.assert(
    fc.property(blocks, ...sizes, (chosen, step, columns) => {
      const text = chosen.join("\n\n");
      const [stream, printed] = [new MarkdownStream(), []];
      for (let end = 0; end < text.length; end += step) {
        printed.push(...stream.advance(text.slice(0, end), false, columns).settled);
      }
      printed.push(...stream.advance(text, true, columns).settled);
      expect(printed).toEqual(renderMarkdown(text, columns));
      expect(Math.max(...printed.map(widthOf))).toBeLessThanOrEqual(columns);
    }),
    { seed: 9, numRuns: 40 },
  );
});

test("a table lines up by cells, and no escape sequence gets through", () => {
  const table = "| 名称 | n |\n|---|--:|\n| a\x1b[2J | 200 |\n\n[x](<a\x1b]0;b\x07>) &#27;[1m";
  expect(renderMarkdown(table, 40)).toEqual([
    "名称 │   n",
    "─────┼────",
    "a    │ 200",
    "",
    "x (a) &#27;[1m",
  ]);
});
