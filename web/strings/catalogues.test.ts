import { describe, expect, test } from "vitest";
import { LANGUAGES as cli } from "../../runner/cli/words/index.ts";
import { explain } from "../client/explain.ts";
import { en } from "./en/index.ts";
import { zh } from "./zh/index.ts";

/** Entries that are names, keys, commands or pure notation, and so read alike in any language. */
const NAMES = [
  /^common\.(appName|locale)$/,
  /\.(protocols|examples|providers|sides)\./,
  /\.(example|baseUrlExample|rawLabel|followUpKeys|httpStatus|interrupt|containerTitle)$/,
  /^agents\.prompt\.\w+\.label$/,
  /^bundles\.(replay\.times|export\.formats\.(markdown|atif))$/,
  /^benchmarks\.progress\.(label|spent)$/,
  /^chat\.usage\.(tokens|contextDetail)$/,
  /^composer\.help\.keys\.\d+\.0$/,
  /^devices\.(add\.command|badge)$/,
  /^(mcp\.tab|python\.title|optimise\.versions\.name|traces\.figures\.tokens)$/,
  /^runtimes\.(kinds\.webcontainer\.name|settings\.title)$/,
  /\.([a-z]*[cC]olumns\.\d+|status\.tokens)$/,
  /^run\.extension\.(skills|settings|sync)$/,
];

/** One of these suits each function. The first that gives the English no blank is used. */
const ARGUMENTS = [
  [71, 72, 73, 74],
  [["71"], ["72"]],
  ["71", ["72", "73"]],
  [71, "h"],
  [{ added: 71, unchanged: 72, renamed: ["73"] }],
];
const BLANK = /undefined|NaN|\[object/;

function attempt(entry, values: unknown[]): string {
  try {
    return String(entry(...values));
  } catch {
    return "undefined";
  }
}

function entries(node: unknown, path: string[] = []): [string, unknown][] {
  if (typeof node !== "object" || node === null) return [[path.join("."), node]];
  return Object.entries(node).flatMap(([key, child]) => entries(child, [...path, key]));
}

function texts(english: unknown, chinese: unknown): [string, string] {
  if (typeof english !== "function") return [String(english), String(chinese)];
  const values = ARGUMENTS.find((one) => !BLANK.test(attempt(english, one))) ?? [];
  return [attempt(english, values), attempt(chinese, values)];
}

describe.each([
  ["the app", en, zh],
  ["the command line", cli.en, cli.zh],
])("the Chinese of %s", (_name, english, chinese) => {
  const translations = new Map(entries(chinese));
  const pairs = entries(english).map(([key, entry]) => {
    const [source, text] = texts(entry, translations.get(key));
    return { key, source, text };
  });

  test("has a text for every entry, and every function runs", () => {
    expect(pairs.filter(({ source, text }) => BLANK.test(source + text))).toEqual([]);
  });

  test("leaves nothing in English but names", () => {
    const worded = pairs.filter(
      ({ key, source }) => /[a-z]{2}/i.test(source) && !NAMES.some((name) => name.test(key)),
    );
    expect(worded.filter(({ text }) => !/\p{Script=Han}/u.test(text))).toEqual([]);
  });

  test("shows every value that the English shows", () => {
    const lost = pairs.filter(({ source, text }) =>
      source.match(/7\d/g)?.some((value) => !text.includes(value)),
    );
    expect(lost).toEqual([]);
  });
});

test("a failure is translated by its code, and keeps the details and unknown words", () => {
  const said = (code: string, words = zh) =>
    explain({ code, message: "Why." }, words.failures).message;
  expect(said("invitation_expired")).toBe("此链接已过期。链接的有效期为五分钟。");
  expect(said("too_large")).toBe("超出了大小上限。Why.");
  expect(said("auth")).toBe("Why.");
  expect(said("too_large", en)).toBe("Why.");
});
