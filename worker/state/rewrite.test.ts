import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText } from "./text.ts";
import { rewrite } from "./rewrite.ts";

const FORMS = {
  "UTF-8": (text: string) => Buffer.from(text),
  "UTF-8 with a mark": (text: string) => Buffer.from(`\uFEFF${text}`),
  "UTF-16LE": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16BE": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "Windows-1252": (text: string) => Buffer.from(text, "latin1"),
};

test.each(Object.entries(FORMS))("%s keeps its encoding and each line's end", (_, save) => {
  const edited = rewrite(save("é\r\nb\nc\r\nd"), "é\nnew ü\nb\nc\nD");
  expect(Buffer.from(edited)).toEqual(save("é\r\nnew ü\r\nb\nc\r\nD"));
});

test("what is saved reads back as typed, and saving unchanged text changes no byte", () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units) });
  const old = text("a", "é", "\n", "\r\n", "\r");
  const property = fc.property(old, text("a", "b", "\n"), (before, typed) => {
    const bytes = Buffer.from(before);
    expect(Buffer.from(rewrite(bytes, decodeText(bytes)))).toEqual(bytes);
    expect(decodeText(rewrite(bytes, typed))).toBe(typed);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a character that the encoding lacks is refused, unless UTF-8 is chosen", () => {
  const old = Buffer.from("é\r\n", "latin1");
  expect(() => rewrite(old, "é東\n")).toThrow(/^Not saved.*lacks "東"/);
  expect(Buffer.from(rewrite(old, "é東\n", true))).toEqual(Buffer.from("é東\r\n"));
});
