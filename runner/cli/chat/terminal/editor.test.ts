import { expect, test } from "vitest";
import { Editor } from "./editor.ts";
import { keyDecoder } from "./keys.ts";

test.each([
  ["one two\x17three", "one three"],
  ["a👩‍👩‍👧\x7fb", "ab"],
  ["ac\x1b[Db\x01>\x1b[F<", ">abc<"],
  ["a\nb\x1b\rc\x1b[13;2ud\x1b[27;2;13~e", "a\nb\nc\nd\ne"],
  ["one two\x1b[1;5D\x0b\x1b[97;5u\x19", "twoone "],
  ["你好\n世界\x1b[D\x1b[A!", "你!好\n世界"],
  ["\x1b[200~a\r\nb\x03\x1b[2J\x1b[201~", "a\nb"],
])("%j gives %j, whole or a character at a time", (keys, text) => {
  for (const pieces of [[keys], [...keys]]) {
    const editor = new Editor();
    const decode = keyDecoder((key) =>
      "text" in key ? editor.insert(key.text) : editor.press(key.name),
    );
    for (const piece of pieces) decode(piece);
    expect(editor.text).toBe(text);
  }
});

test("a second Esc that comes with the first does not hide it", () => {
  const names = [];
  keyDecoder((key) => names.push(key.name))("\x1b\x1b[D\x1b\x1b\x1b[B\x1b\x1b[27u");
  expect(names).toEqual(["alt-left", "escape", "alt-down", "escape", "escape"]);
});

test("the cursor stands after wide characters that were folded", () => {
  const editor = new Editor();
  editor.set("你好世界a你");
  expect(editor.layout("> ", 11, 5)).toEqual({
    lines: ["> 你好世界a", "  你"],
    cursor: { row: 1, column: 4 },
  });
});
