import fc from "fast-check";
import type { Token } from "marked";
import { describe, expect, test } from "vitest";
import { lex } from "./lex.ts";
import { MarkdownStream } from "./stream.ts";

/** What is drawn, without the source text that tokens carry along. */
function drawn(blocks: Token[]) {
  const json = JSON.stringify(blocks, (key, value) => (key === "raw" ? undefined : value));
  return JSON.parse(json);
}

function whole(text: string) {
  return drawn(lex(text).filter(({ type }) => type !== "space" && type !== "def"));
}

function reader() {
  const blocks: Token[] = [];
  const parsed: string[] = [];
  const stream = new MarkdownStream((source) => {
    parsed.push(source);
    return lex(source);
  });
  function read(text: string, finished = false) {
    const patch = stream.update(text, finished);
    if (patch) blocks.splice(patch.from, Infinity, ...patch.blocks);
  }
  function readInPieces(text: string, size: number) {
    for (let end = size; end < text.length; end += size) read(text.slice(0, end));
    read(text, true);
  }
  return { blocks, parsed, read, readInPieces };
}

const LINES = [
  ...["", "", "", "", " ", "plain words", "**bold** and `code`", "*open", "shut*", "東京 🧊"],
  ...["# Title", "#tag", "===", "---", "***", "> quote", ">", "> - in a quote"],
  ...["- item", "  - nested", "* other", "- [x] done", "1. one", "2. two", "10", "-"],
  ...["  indented", "    code", "\ttab", "```", "```ts", "````", "~~~", "  ```", "``` a ` b"],
  ...["| a | b |", "|---|:-:|", "a | b", "<div>", "</div>", "<!--", "[a](https://a.example)"],
];

function documents(lines: string[]) {
  return fc
    .tuple(
      fc.array(fc.constantFrom(...lines), { maxLength: 20, size: "max" }),
      fc.constantFrom("\n", "\r\n"),
    )
    .map(([chosen, lineEnd]) => chosen.join(lineEnd));
}

const pieceSizes = fc.integer({ min: 1, max: 12 });

function expectSameAsWhole(text: string, size: number) {
  const { blocks, read } = reader();
  for (let end = size; end < text.length + size; end += size) {
    read(text.slice(0, end));
    expect(drawn(blocks)).toEqual(whole(text.slice(0, end)));
  }
}

test("at every point of a stream, the blocks are those of parsing the text so far at once", () => {
  const property = fc.property(documents(LINES), pieceSizes, expectSameAsWhole);
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test("the same holds with maths", () => {
  const maths = ["$$", "$$", "\\[", "\\]", "$$a$$", "x^2 $$", "$$ y", "$a_1$ and $5", "=", "  $$"];
  const lines = [...maths, "", "", " ", "words", "- item", "```", "> $$", "# Title", "*a* _b_"];
  fc.assert(fc.property(documents(lines), pieceSizes, expectSameAsWhole), {
    seed: 3,
    numRuns: 300,
  });
});

test("links that are defined in another block work once the text is finished", () => {
  const lines = [...LINES, "see [a] and [b][a]", "[a]: https://a.example", "[a]: /twice"];
  const property = fc.property(documents(lines), pieceSizes, (text, size) => {
    const { blocks, readInPieces } = reader();
    readInPieces(text, size);
    expect(drawn(blocks)).toEqual(whole(text));
  });
  fc.assert(property, { seed: 2, numRuns: 400, examples: [["[a]: /first\n\n<div>\n[a]", 1]] });
});

test("a settled block is neither parsed nor handed out again", () => {
  const { blocks, parsed, read } = reader();
  read("First.\n\nSecond.\n");
  const [first] = blocks;
  read("First.\n\nSecond.\n\nThird.", true);
  expect(parsed.at(-1)).toBe("Second.\n\nThird.");
  expect(blocks[0]).toBe(first);
});

test("a text that was replaced, not extended, starts over", () => {
  const { blocks, read } = reader();
  read("One.\n\nTwo.\n\nThree.\n");
  read("# Other");
  expect(drawn(blocks)).toEqual(whole("# Other"));
});

describe("200 KB in 4,000 pieces is parsed a bounded number of times over", () => {
  const fill = (piece: string) => piece.repeat(Math.ceil(200_000 / piece.length));
  test.each([
    ["prose", fill("## Part\n\nSome **words** of a paragraph.\n\n- a\n- b\n\n"), 4],
    ["one code block", `Here:\n\`\`\`js\n${fill("const a = `b`;\n\n")}\`\`\`\n`, 2],
    ["one list", fill("- an item of a list that goes on and on, with a few more words\n"), 30],
    ["one line", fill("word "), 30],
  ])("%s", (_name, text, times) => {
    const { blocks, parsed, readInPieces } = reader();
    readInPieces(text, 50);
    expect(parsed.reduce((sum, source) => sum + source.length, 0)).toBeLessThan(
      text.length * times,
    );
    expect(drawn(blocks)).toEqual(whole(text));
  });
});

test("HTML is text, and endless nesting ends as text", () => {
  expect(JSON.stringify(lex("<script>a</script>\n\nb <img src=x>"))).not.toContain('"html"');
  expect(JSON.stringify(lex(`${">".repeat(20_000)} deep`)).match(/"blockquote"/g)).toHaveLength(20);
});
