import { describe, expect, test } from "vitest";
import { decodeLines, decodeText } from "./text.ts";

const TEXT = 'name = "東京 café 🧊"\nruns = 3\n';
const utf16le = (text) => Buffer.from(text, "utf16le");

describe("decodeText", () => {
  test.each([
    ["UTF-8", Buffer.from(TEXT)],
    ["UTF-8 with a mark", Buffer.from(`\uFEFF${TEXT}`)],
    ["UTF-8 with a doubled mark", Buffer.from(`\uFEFF\uFEFF${TEXT}`)],
    ["CRLF", Buffer.from(TEXT.replaceAll("\n", "\r\n"))],
    ["CR alone", Buffer.from(TEXT.replaceAll("\n", "\r"))],
    ["UTF-16LE with a mark and CRLF", utf16le(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`)],
    ["UTF-16BE with a mark", utf16le(`\uFEFF${TEXT}`).swap16()],
    ["UTF-16LE without a mark", utf16le(TEXT)],
    ["UTF-16BE without a mark", utf16le(TEXT).swap16()],
  ])("a file saved as %s reads like a clean one", (_form, bytes) => {
    expect(decodeText(bytes)).toBe(TEXT);
  });

  test("a file that is not UTF-8 is read as Windows-1252", () => {
    expect(decodeText(Uint8Array.of(0x93, 0x63, 0x61, 0x66, 0xe9, 0x94))).toBe("“café”");
  });

  test("a stray NUL does not turn UTF-8 into UTF-16", () => {
    const text = `${"a".repeat(99)}\0`;
    expect(decodeText(Buffer.from(text))).toBe(text);
  });

  test("an empty file is empty text", () => {
    expect(decodeText(new Uint8Array())).toBe("");
  });
});

test("each line of a log has its own encoding, and a real replacement character stays", () => {
  const torn = Buffer.from("東").subarray(0, 2);
  const log = Buffer.concat([
    Buffer.from("\uFEFF東京 \uFFFD\n"),
    Buffer.from("\x93caf\xe9\x94\r\n\n", "latin1"),
    torn,
    Buffer.from("\n大阪"),
  ]);
  expect([...decodeLines(log)]).toEqual(["東京 \uFFFD\n", "“café”\r\n", "\n", "æ\x9d\n", "大阪"]);
});
