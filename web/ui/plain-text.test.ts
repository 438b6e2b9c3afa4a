import { expect, test } from "vitest";
import { lastWords, revealHidden, terminalText } from "./plain-text.ts";

test("output loses its colour codes and the lines that a progress bar overwrote", () => {
  expect(terminalText("\x1b[32mok\x1b[0m\r\n10%\r50%\r100%\ndone\n")).toBe("ok\n100%\ndone");
});

test("characters that reorder or hide text are spelled out, and others are kept", () => {
  expect(revealHidden("a\u202eb\rc\td\n東京 👩‍💻")).toBe("a‹U+202E›b‹U+000D›c\td\n東京 👩‍💻");
});

test("the last words of a failure are its message, not its stack or its exit code", () => {
  const stack = "    at parse (/workspace/a.js:6:21)\n    at /workspace/b.js:2:1\n";
  expect(lastWords(`one\ntwo\n\nError: no\n${stack}  at least once\n[exit code 1]`)).toBe(
    "two\nError: no\n  at least once",
  );
  const uncaught = "Error: no\n    at a.js:1:1 {\n  code: 'E',\n  n: 1\n}\n\nNode.js v20.1.0\n";
  expect(lastWords(uncaught)).toBe("Error: no");
});
