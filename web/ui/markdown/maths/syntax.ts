import { Hooks, type MarkedOptions } from "marked";

export interface MathsToken {
  type: "maths";
  raw: string;
  tex: string;
  /** It stands on a line of its own. */
  display: boolean;
}

/** Like TeX's, a display ends before a blank line, so a stray opening takes no later paragraph. */
const WITHIN_PARAGRAPH = String.raw`(?!\n *(?:\n|\x60{3}|~{3}))`;
const DOLLARS = String.raw`\$\$((?:${WITHIN_PARAGRAPH}(?:[^\\$\x60]|\\[^]|\$(?!\$))){1,9000})\$\$`;
const BRACKETS = String.raw`\\\[((?:${WITHIN_PARAGRAPH}(?:[^\\\x60]|\\[^[\]])){1,9000})\\\]`;
const PARENTHESES = String.raw`\\\(((?:[^\\\x60]|\\[^()])+)\\\)`;
/** What follows the closing sign rules out `$5-$10`, `$HOME/$USER` and `${a}${b}`, but not `$n$th`. */
const DOLLAR = String.raw`\$(?![?#@!/,)])((?:[^\\$\x60"\n]|\\.)+)\$(?=th\b|[^\w{($@]|$)`;

const BLOCK = new RegExp(String.raw`^ {0,3}(?:${DOLLARS}|${BRACKETS}) *(?:\n|$)`);
/** A line that may open a display, or one that ends a paragraph and with it the search. */
const OPENING_OR_END = /\n(?:( {0,3}(?:\$\$|\\\[))| *\n|#{1,6} |```)/g;
const INLINE = new RegExp(`^(?:${DOLLARS}(?!\\$)|${BRACKETS}|${PARENTHESES}|${DOLLAR})`);
const EVERY_INLINE = new RegExp(INLINE.source.slice(1), "g");
const OPENING = /\$|\\[([]/;

const TEX_SIGN = /[\\^_={]/;
const WORDS = /\b[a-z]{2,},? [a-z\d]/i;
/** Spaces inside single dollars are how prices look, so there it takes more to be a formula. */
const PADDED_FORMULA = /^ (?:[a-z]|.*(?:\\[a-z]|\^| = ).*) $/i;

/** Most text has no such sign, and is then read without any of this. */
export function mayHoldMaths(source: string): boolean {
  return OPENING.test(source);
}

function readsAsMaths({ raw, tex }: MathsToken): boolean {
  const opening = raw.trimStart().slice(0, 2);
  if (opening === "\\(") return true;
  // `\[1\]` is also how Markdown escapes brackets.
  if (opening === "\\[") return /^\s|[\\^_=+]/.test(tex);
  if (opening !== "$$" && tex !== tex.trim()) return PADDED_FORMULA.test(tex);
  return TEX_SIGN.test(tex) || !WORDS.test(tex);
}

function read(pattern: RegExp, source: string): MathsToken | undefined {
  const [raw, dollars, brackets, parentheses, dollar] = pattern.exec(source) ?? [];
  const tex = dollars ?? brackets ?? parentheses ?? dollar;
  if (!raw || !tex?.trim()) return undefined;
  const token = { type: "maths", raw, tex, display: Boolean(dollars ?? brackets) } as const;
  return readsAsMaths(token) ? token : undefined;
}

/** The text before a display that interrupts its first paragraph, or all of it. */
export function beforeDisplay(source: string): string {
  for (const { index, 1: opening } of source.matchAll(OPENING_OR_END)) {
    if (!opening) break;
    if (read(BLOCK, source.slice(index + 1))) return source.slice(0, index + 1);
  }
  return source;
}

/** The `*` of `$x^*$` must not close the emphasis around it. */
function maskFormulas(source: string): string {
  return source.replace(EVERY_INLINE, (raw) =>
    read(INLINE, raw) ? raw.replace(/[*_~]/g, "x") : raw,
  );
}

export const MATHS_OPTIONS: MarkedOptions = {
  hooks: Object.assign(new Hooks(), { emStrongMask: maskFormulas }),
  extensions: {
    renderers: {},
    childTokens: {},
    block: [(source) => read(BLOCK, source)],
    inline: [
      (source, before) =>
        // As in `US$5` and `5$`.
        source.startsWith("$") && /[a-z\d$]/i.test(before.at(-1)?.raw.at(-1) ?? "")
          ? undefined
          : read(INLINE, source),
    ],
    // Text already ends at a backslash.
    startInline: [(source) => source.indexOf("$")],
  },
};
