import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { printable } from "../../printable.ts";
import { hang, pad, paint, widthOf, withoutTabs, wrap } from "../../text.ts";
import { highlight } from "./highlight.ts";

const ENTITIES: Partial<Record<string, string>> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&#39;": "'",
  "&nbsp;": "\u00a0",
};
const NARROWEST_COLUMN = 6;

export function renderMarkdown(source: string, columns: number): string[] {
  return renderBlocks(Lexer.lex(printable(source)), columns);
}

export function renderBlocks(tokens: Token[], columns: number, isTight = false): string[] {
  return tokens
    .map((token) => block(token as MarkedToken, columns))
    .filter((lines) => lines.length > 0)
    .flatMap((lines, at) => (at === 0 || isTight ? lines : ["", ...lines]));
}

function block(token: MarkedToken, columns: number): string[] {
  switch (token.type) {
    case "space":
    case "checkbox":
      return [];
    case "heading": {
      const title = paint(`${"#".repeat(token.depth)} ${inline(token.tokens)}`, "bold");
      return wrap(paint(title, token.depth <= 2 ? "cyan" : undefined), columns);
    }
    case "code": {
      // The terminal folds long lines itself, so that they can be copied whole.
      const language = /^\S*/.exec(token.lang ?? "")?.[0] ?? "";
      return hang("  ", highlight(withoutTabs(token.text), language).split("\n"));
    }
    case "blockquote":
      return renderBlocks(token.tokens, columns - 2).map((line) => paint("│ ", "dim") + line);
    case "list":
      return token.items.flatMap((item, at) => {
        const bullet = token.ordered ? `${Number(token.start) + at}. ` : "• ";
        const marker = bullet + (item.task ? `[${item.checked ? "x" : " "}] ` : "");
        const lines = renderBlocks(item.tokens, columns - widthOf(marker), true);
        return hang(paint(marker, "dim"), lines.length > 0 ? lines : [""]);
      });
    case "table":
      return table(token, columns);
    case "hr":
      return [paint("─".repeat(Math.max(3, Math.min(columns, 40))), "dim")];
    case "paragraph":
    case "text":
      return wrap(inline(token.tokens ?? [token]), columns);
    default:
      return wrap(withoutTabs(token.raw.trimEnd()), columns);
  }
}

function inline(tokens: Token[]): string {
  return withoutTabs(tokens.map((token) => span(token as MarkedToken)).join(""));
}

function span(token: MarkedToken): string {
  switch (token.type) {
    case "strong":
      return paint(inline(token.tokens), "bold");
    case "em":
      return paint(inline(token.tokens), "italic");
    case "del":
      return paint(`~${inline(token.tokens)}~`, "strike");
    case "codespan": {
      const painted = paint(token.text, "cyan");
      return painted === token.text ? `\`${token.text}\`` : painted;
    }
    // The address is always shown, since a link's words may say anything.
    case "link":
    case "image": {
      const address = paint(printable(token.href), "underline");
      return token.href.endsWith(token.raw) || token.text === token.href
        ? paint(token.text, "underline")
        : `${inline(token.tokens)} (${address})`;
    }
    case "br":
      return "\n";
    case "checkbox":
      return "";
    case "escape":
      return token.text;
    case "text":
      return token.raw.replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity);
    default:
      return /^<br ?\/?>$/.test(token.raw) ? "\n" : token.raw;
  }
}

/** The widest columns give way first. What still does not fit is shown a row at a time. */
function table({ header, rows, align }: Tokens.Table, columns: number): string[] {
  const titles = header.map(({ tokens }) => paint(inline(tokens), "bold"));
  const body = rows.map((row) => row.map(({ tokens }) => inline(tokens)));
  const room = columns - 3 * (titles.length - 1);
  const natural = titles.map((_, at) =>
    [titles, ...body].reduce((most, row) => Math.max(most, widthOf(row[at] ?? "")), 2),
  );
  const capped = (cap: number): number[] => natural.map((width) => Math.min(width, cap));
  let cap = Math.min(Math.max(...natural), room);
  while (cap > 0 && capped(cap).reduce((sum, width) => sum + width) > room) cap--;
  if (cap < Math.min(NARROWEST_COLUMN, Math.max(...natural))) {
    return body.flatMap((row) =>
      hang(
        "• ",
        wrap(row.map((cell, at) => `${titles[at] ?? ""}: ${cell}`).join("\n"), columns - 2),
      ),
    );
  }

  const widths = capped(cap);
  function draw(row: string[]): string[] {
    const cells = widths.map((width, at) => wrap(row[at] ?? "", width));
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, line) =>
      widths
        .map((width, at) => {
          const text = cells[at]?.[line] ?? "";
          const share = { right: 1, center: 0.5, left: 0 }[align[at] ?? "left"];
          return pad(" ".repeat(Math.max(0, width - widthOf(text)) * share) + text, width);
        })
        .join(paint(" │ ", "dim"))
        .trimEnd(),
    );
  }
  const rule = paint(widths.map((width) => "─".repeat(width)).join("─┼─"), "dim");
  return [...draw(titles), rule, ...body.flatMap(draw)];
}
