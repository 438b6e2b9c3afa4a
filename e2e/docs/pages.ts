// The README and the manual, taken apart for the tests beside this file.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { marked, type Token } from "marked";
import { ROOT } from "../../runner/scripts/shell.js";

export interface Piece {
  page: string;
  text: string;
  /** Of a fenced block. */
  lang?: string;
}

const manual = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
export const PAGES = ["README.md", ...manual.map((name) => `docs/${name}`)];

const TOKENS = new Map(
  PAGES.map((page) => {
    const tokens: Token[] = [];
    const top = marked.lexer(readFileSync(join(ROOT, page), "utf8"));
    void marked.walkTokens(top, (token) => void tokens.push(token));
    return [page, tokens];
  }),
);

export function tokensOf(...types: string[]) {
  return [...TOKENS].flatMap(([page, tokens]) =>
    tokens.filter(({ type }) => types.includes(type)).map((token) => ({ ...token, page })),
  );
}

export const blocksIn = (...langs: string[]): Piece[] =>
  tokensOf("code").filter(({ lang }) => langs.includes(lang));

export const SPANS: Piece[] = tokensOf("codespan");

/** A shell block's lines, with continued ones joined and without comments. */
export function linesOf({ text }: Piece): string[] {
  const lines = text.replaceAll("\\\n", " ").split("\n");
  return lines.map((line) => line.replace(/(^|\s)#.*/, "").trim()).filter(Boolean);
}

/** The arguments of each `floe` in a line, as they are written. */
export function floeCallsIn(line: string): string[][] {
  const calls = line.matchAll(
    /(?:^(?:\w+=\S+\s+)*|[|&;] )floe((?: +(?:"[^"]*"|'[^']*'|[^\s|&;>]\S*))+)/g,
  );
  return [...calls].map(([, rest]) => rest.match(/"[^"]*"|'[^']*'|\S+/g));
}
