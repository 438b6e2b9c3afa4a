import { getDefaults, Lexer, Tokenizer, type Token, type Tokens, type TokensList } from "marked";
import { beforeDisplay, MATHS_OPTIONS, mayHoldMaths } from "./maths/syntax.ts";

/** Inline syntax can take quadratic time, so a paragraph longer than this is shown as it is. */
const MAX_INLINE_LENGTH = 10_000;
/** Deeper nesting than this would overflow the stack, here or when it is drawn. */
const MAX_DEPTH = 20;

const BREAK_TAG = /^<br ?\/?>/i;
const BOLD = /^\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*/;
const EAST_ASIAN = /[\u3001-\u30ff\u4e00-\u9fff\uac00-\ud7af\uff01-\uff65]/;

/** Knows no HTML, so tags are ordinary text. */
class TextOnlyTokenizer extends Tokenizer {
  override html(): undefined {}
  override tag(): undefined {}

  /** `<br>` is the only way to break a line in a table's cell, so models write it. */
  override br(source: string): Tokens.Br | undefined {
    const [raw] = BREAK_TAG.exec(source) ?? [];
    return raw ? { type: "br", raw } : super.br(source);
  }

  /** CommonMark wants a space beside bold punctuation, which Chinese and Japanese do not write. */
  override emStrong(
    source: string,
    masked: string,
    before?: string,
  ): Tokens.Em | Tokens.Strong | undefined {
    const [raw, text] = BOLD.exec(source) ?? [];
    const isEastAsian = raw && text && EAST_ASIAN.test(text) && !text.includes("`");
    if (!isEastAsian) return super.emStrong(source, masked, before);
    return { type: "strong", raw, text, tokens: this.lexer.inlineTokens(text) };
  }
}

/** A displayed formula ends the paragraph above it, and its `=` line underlines no heading. */
class MathsTokenizer extends TextOnlyTokenizer {
  override paragraph(source: string): Tokens.Paragraph | undefined {
    return super.paragraph(beforeDisplay(source));
  }

  override lheading(source: string): Tokens.Heading | undefined {
    return super.lheading(beforeDisplay(source));
  }
}

class BoundedLexer extends Lexer {
  #depth = 0;

  override blockTokens(source: string, tokens?: Token[], clipped?: boolean): Token[];
  override blockTokens(source: string, tokens?: TokensList, clipped?: boolean): TokensList;
  override blockTokens(source: string, tokens: Token[] = [], clipped?: boolean): Token[] {
    return this.#nest(source, tokens, () => super.blockTokens(source, tokens, clipped));
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (source.length > MAX_INLINE_LENGTH) return addText(tokens, source);
    return this.#nest(source, tokens, () => super.inlineTokens(source, tokens));
  }

  #nest(source: string, tokens: Token[], read: () => Token[]): Token[] {
    if (this.#depth >= MAX_DEPTH) return addText(tokens, source);
    this.#depth++;
    const result = read();
    this.#depth--;
    return result;
  }
}

function addText(tokens: Token[], text: string): Token[] {
  tokens.push({ type: "text", raw: text, text });
  return tokens;
}

/** GitHub's Markdown, with maths, where a single line break is kept. */
export function lex(source: string): TokensList {
  const options = mayHoldMaths(source)
    ? { ...MATHS_OPTIONS, tokenizer: new MathsTokenizer() }
    : { tokenizer: new TextOnlyTokenizer() };
  return new BoundedLexer({ ...getDefaults(), breaks: true, ...options }).lex(source);
}

/** GitHub's Markdown as it reads a file: lines run on, and HTML is kept. */
export function lexDocument(source: string): TokensList {
  return new BoundedLexer(getDefaults()).lex(source);
}
