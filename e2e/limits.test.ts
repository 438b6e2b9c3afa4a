// Most of the constants are private to their files, so they are read from the source.
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";

const PAGE = new URL("../docs/limits.md", import.meta.url);
const FIGURE = /\[([\d,]+) ?([^\]]*)\]\((\S+) "([\w.]+)"\)/g;
const SIZES = { KB: 1e3, MB: 1e6, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };
const LENGTHS = { "": 1, characters: 1, "Ki characters": 2 ** 10, "Mi characters": 2 ** 20 };
const TIMES = { s: 1000, minutes: 60_000, days: 86_400_000 };
const UNITS = { ...SIZES, ...LENGTHS, ...TIMES };
const IN_SECONDS = ["DEFAULT_HOOK_TIMEOUT", "TIME_LIMIT_S"];
const IMPORTED = { DAY_MS: TIMES.days };

function valueOf(name: string, source: string): number {
  const [constant, key] = name.split(".");
  const declared = new RegExp(`const ${constant}\\b[^=]*= ([^;]+);`).exec(source)?.[1];
  if (!declared) return IMPORTED[name];
  const expression = key ? new RegExp(`\\b${key}: ([^,}]+)`).exec(declared)?.[1] : declared;
  const arithmetic = expression?.replace(/\b[A-Z]\w*/g, (other) => String(valueOf(other, source)));
  return runInNewContext(arithmetic ?? "undefined");
}

test("each figure in docs/limits.md is that of the constant which it links to", () => {
  const figures = [...readFileSync(PAGE, "utf8").matchAll(FIGURE)];
  expect(figures.length).toBeGreaterThan(150);
  for (const [link, digits, unit, path, name] of figures) {
    const stated = Number(digits.replaceAll(",", "")) * UNITS[unit];
    const value = valueOf(name, readFileSync(new URL(path, PAGE), "utf8"));
    expect.soft(IN_SECONDS.includes(name) ? value * 1000 : value, link).toBe(stated);
  }
});
