import { parseDocument } from "yaml";

export interface FrontMatter {
  /** The top-level values as text, under their keys in lower case. */
  fields: Partial<Record<string, string>>;
  /** False if the fields had to be read one by one. */
  isValidYaml: boolean;
}

const OPENING = /^\s*(?:<!--[^]*?-->\s*)?-{3,}[^\S\n]*\n/;
const CLOSING = /^(?:-{3,}|\.{3})[^\S\n]*$/m;
const KEY = /^["']?([A-Za-z_][\w-]*)["']?[^\S\n]*[:：](.*)$/;

/** Splits Markdown, as `decodeText` gives it, from the YAML between two `---` lines at its top. */
export function splitFrontMatter(text: string): { frontMatter?: FrontMatter; body: string } {
  const opening = OPENING.exec(text)?.[0];
  const rest = text.slice(opening?.length);
  const closing = opening === undefined ? null : CLOSING.exec(rest);
  if (!closing) return { body: text.trim() };
  return {
    frontMatter: readFields(rest.slice(0, closing.index)),
    body: rest.slice(closing.index + closing[0].length).trim(),
  };
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** People write `description: Use when: testing`, and one such line must not cost the others. */
export function readFields(yaml: string): FrontMatter {
  const whole = scalarsOf(yaml);
  const fields = new Map<string, string>();
  for (const { key, lines } of blocksOf(yaml)) {
    fields.set(key, scalarsOf(`value: ${lines.join("\n")}\n`)?.get("value") ?? asWritten(lines));
  }
  return {
    fields: Object.fromEntries([...fields, ...(whole ?? [])].map(([k, v]) => [k, v.trim()])),
    isValidYaml: whole !== undefined,
  };
}

/** Gives nothing unless `yaml` is a valid mapping. Numbers and dates stay as they were written. */
function scalarsOf(yaml: string): Map<string, string> | undefined {
  const document = parseDocument(yaml, { schema: "failsafe", logLevel: "silent" });
  if (document.errors.length > 0) return undefined;
  try {
    const data: unknown = document.toJS({ mapAsMap: true });
    if (!(data instanceof Map)) return undefined;
    const scalars = new Map<string, string>();
    for (const [key, value] of data as Map<unknown, unknown>) {
      if (typeof value === "string") scalars.set(String(key).toLowerCase(), value);
    }
    return scalars;
  } catch {
    // Emphasis, as in `*Fast* checks`, is an alias without an anchor.
    return undefined;
  }
}

function blocksOf(yaml: string): { key: string; lines: string[] }[] {
  const blocks: { key: string; lines: string[] }[] = [];
  const margin = /^[^\S\n]*(?=[^\s#])/m.exec(yaml)?.[0] ?? "";
  for (const indented of yaml.split("\n")) {
    const line = indented.startsWith(margin) ? indented.slice(margin.length) : indented;
    const [, key, value = ""] = KEY.exec(line) ?? [];
    if (key) blocks.push({ key: key.toLowerCase(), lines: [value.trimStart()] });
    else if (!line.startsWith("#")) {
      blocks.at(-1)?.lines.push(line.replace(/^\s+/, (indent) => " ".repeat(indent.length)));
    }
  }
  return blocks;
}

function asWritten(lines: string[]): string {
  return oneLine(lines.join(" "))
    .replace(/^[>|][+-]? /, "")
    .replace(/^(["'])(.*)\1$/, "$2");
}
