import fc from "fast-check";
import { unwrap } from "solid-js/store";
import { expect, test } from "vitest";
import { createBlocks } from "./blocks.ts";
import { lex } from "./lex.ts";
import { MarkdownStream } from "./stream.ts";

const PARTS = [
  "# Title",
  "See [it][a].",
  "- one\n- two",
  "```js\nlet a;\n```",
  "[a]: https://a.example",
];

test("however a text is cut, the blocks end up as those of the whole", () => {
  const texts = fc.array(fc.constantFrom(...PARTS), { maxLength: 80, size: "max" });
  const drawsWhole = (parts, step) => {
    const [text, stream, blocks] = [parts.join("\n\n"), new MarkdownStream(), createBlocks()];
    for (let end = step; end < text.length + step; end += step) {
      const patch = stream.update(text.slice(0, end), end >= text.length);
      if (patch) blocks.apply(patch, end >= text.length);
    }
    const drawn = blocks.runs().flatMap((run) => run.map(({ token }) => unwrap(token)));
    expect(drawn).toEqual(lex(text).filter(({ type }) => type !== "space" && type !== "def"));
  };
  fc.assert(fc.property(texts, fc.integer({ min: 3, max: 200 }), drawsWhole), {
    seed: 1,
    numRuns: 40,
  });
});

test("a full run is left alone as the text goes on", () => {
  const [stream, blocks] = [new MarkdownStream(), createBlocks()];
  blocks.apply(stream.update("Words.\n\n".repeat(30), false), false);
  const [first] = blocks.runs();
  blocks.apply(stream.update("Words.\n\n".repeat(60), false), false);
  expect(blocks.runs()).toHaveLength(3);
  expect(blocks.runs()[0]).toBe(first);
});
