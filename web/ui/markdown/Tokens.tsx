import Image from "lucide-solid/icons/image";
import type { MarkedToken, Token, Tokens as Marked } from "marked";
import { For, Show, type JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import { t } from "../../strings/index.ts";
import { Fenced } from "./Fenced.tsx";
import { safeHref } from "./links.ts";
import styles from "./Markdown.module.css";
import { Formula } from "./maths/Formula.tsx";
import type { MathsToken } from "./maths/syntax.ts";

/** In characters: a cell up to the first is a name or a figure, and one past the second is prose. */
const SHORT_CELL = 10;
const LONG_CELL = 24;

export function Drawn(props: { token: Token }): JSX.Element {
  // Maths is the only kind of token that is added to the lexer's own.
  return <>{draw(props.token as MarkedToken | MathsToken)}</>;
}

function Tokens(props: { tokens?: Token[] }): JSX.Element {
  return <For each={props.tokens}>{(token) => <Drawn token={token} />}</For>;
}

/** Runs again only when the token changes its type; all else is read inside the JSX. */
function draw(token: MarkedToken | MathsToken): JSX.Element {
  switch (token.type) {
    case "paragraph":
      return (
        <p dir="auto">
          <Tokens tokens={token.tokens} />
        </p>
      );
    case "heading":
      // The page's title is the only first-level heading.
      return (
        <Dynamic component={`h${Math.min(token.depth + 1, 6)}`} dir="auto">
          <Tokens tokens={token.tokens} />
        </Dynamic>
      );
    // The common ones are spelt out, since `Dynamic` costs several times as much.
    case "strong":
      return (
        <strong>
          <Tokens tokens={token.tokens} />
        </strong>
      );
    case "em":
      return (
        <em>
          <Tokens tokens={token.tokens} />
        </em>
      );
    case "blockquote":
    case "del":
      return (
        <Dynamic component={token.type}>
          <Tokens tokens={token.tokens} />
        </Dynamic>
      );
    case "list":
      return (
        <Dynamic
          component={token.ordered ? "ol" : "ul"}
          start={token.ordered ? token.start : undefined}
        >
          <Tokens tokens={token.items} />
        </Dynamic>
      );
    case "list_item":
      return (
        <li class={token.task ? styles.task : undefined}>
          <Tokens tokens={token.tokens} />
        </li>
      );
    case "checkbox":
      return <input type="checkbox" disabled checked={token.checked} aria-label={t.content.task} />;
    case "table":
      return <Table table={token} />;
    case "code":
      return <Fenced block={token} />;
    case "maths":
      return <Formula tex={token.tex} display={token.display} raw={token.raw} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
      return (
        <Link href={token.href}>
          <Tokens tokens={token.tokens} />
        </Link>
      );
    case "image":
      // Loading it would tell its host whatever the model put in the address.
      return (
        <Link href={token.href}>
          <Image class={styles.image} />
          {token.text || t.content.image}
        </Link>
      );
    case "text":
      return <>{token.tokens ? <Tokens tokens={token.tokens} /> : decode(token.text)}</>;
    case "escape":
    case "html":
      return <>{token.text}</>;
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    case "space":
    case "def":
      return undefined;
  }
}

function Link(props: { href: string; children: JSX.Element }): JSX.Element {
  return (
    <Show when={safeHref(props.href)} fallback={props.children}>
      {(href) => (
        <a href={href()} title={href()} target="_blank" rel="noopener noreferrer">
          {props.children}
        </a>
      )}
    </Show>
  );
}

function Table(props: { table: Marked.Table }): JSX.Element {
  const row = (tag: "th" | "td", cells: Marked.TableCell[]): JSX.Element => (
    <tr>
      <For each={cells}>
        {(cell) =>
          tag === "th" ? (
            <th data-align={cell.align} data-length={lengthOf(cell)}>
              <Tokens tokens={cell.tokens} />
            </th>
          ) : (
            <td data-align={cell.align} data-length={lengthOf(cell)}>
              <Tokens tokens={cell.tokens} />
            </td>
          )
        }
      </For>
    </tr>
  );
  return (
    <div class={styles.table} tabIndex={0}>
      <table>
        <thead>{row("th", props.table.header)}</thead>
        <tbody>
          <For each={props.table.rows}>{(cells) => row("td", cells)}</For>
        </tbody>
      </table>
    </div>
  );
}

function lengthOf({ text }: Marked.TableCell): "short" | "long" | undefined {
  if (text.length <= SHORT_CELL) return "short";
  return text.length > LONG_CELL ? "long" : undefined;
}

/** Turns `&amp;` and its kind into characters. The parser sees one entity at a time, never a tag. */
function decode(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    const { body } = new DOMParser().parseFromString(`<body>${entity}`, "text/html");
    return body.textContent;
  });
}
