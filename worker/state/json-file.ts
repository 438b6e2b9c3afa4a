import {
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { FloeError } from "../protocol/failure.ts";
import { configError, pastingFault } from "./config-error.ts";

const MAX_LENGTH = 1024 * 1024;

const PROBLEMS: Partial<Record<string, string>> = {
  CommaExpected: "a comma is missing.",
  ColonExpected: "a colon is missing.",
  CloseBraceExpected: "a closing } is missing.",
  CloseBracketExpected: "a closing ] is missing.",
  UnexpectedEndOfString: "a closing quote is missing.",
  InvalidEscapeCharacter: "a backslash must be doubled.",
  InvalidUnicode: "a backslash must be doubled.",
  InvalidSymbol: 'this is not JSON. Names and text need straight double quotes (").',
  EndOfFileExpected: "something follows the end of the JSON.",
};

/** Parses JSON with comments and trailing commas. An empty file is an empty object. */
export function parseJsonFile(file: string, text: string): unknown {
  if (text.length > MAX_LENGTH) throw configError({ file }, "it is larger than 1 MB.");
  const faultAt = (offset: number, problem: string): FloeError => {
    const line = text.slice(0, offset).split("\n").length;
    return configError({ file, line }, pastingFault(text, line) ?? problem);
  };

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [fault] = errors;
  if (fault) {
    const problem = PROBLEMS[printParseErrorCode(fault.error)] ?? "this is not valid JSON.";
    throw faultAt(fault.offset, problem);
  }
  const repeated = tree && repeatedKey(tree);
  if (repeated) throw faultAt(repeated.offset, "this key is set twice.");
  return tree ? (getNodeValue(tree) as unknown) : {};
}

/** What messages call a text that came from no file. */
export const PASTED = "The given text";

/** What was copied from a page may come in a code fence, or without its outer braces. */
export function unwrapPasted(text: string): string {
  const inner = text
    .replace(/^\uFEFF/, "")
    .replaceAll("\u00a0", " ")
    .replace(/^\s*```\w*|```\s*$/g, "");
  return /^\s*"[^"\n]*"\s*:/.test(inner) ? `{${inner}\n}` : inner;
}

/** People write `null` for a setting that they leave out. */
export function withoutNulls(record: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== null));
}

function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of children) {
    const key: unknown = child.children?.[0]?.value;
    if (type === "object" && seen.has(key)) return child;
    seen.add(key);
    const inner = repeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}
