import ignore, { type Ignore } from "ignore";

/** Installed packages are many, and can be installed again. */
const ALWAYS_IGNORED = ["node_modules/"];

export function baseRules(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(ALWAYS_IGNORED);
}

/** Adds the rules of a `.gitignore`, which hold for the folder `prefix` ("" or ending in a slash). */
export function withRules(outer: Ignore, bytes: Uint8Array | undefined, prefix: string): Ignore {
  if (!bytes) return outer;
  // Git reads bytes, and passes over a UTF-8 byte order mark.
  const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
  const rules = lines.filter((line) => /\S/.test(line) && !line.startsWith("#"));
  return baseRules()
    .add(outer)
    .add(rules.map((rule) => fromRoot(rule, prefix)));
}

/** With all rules in one list, an inner `!` can bring back a folder that an outer rule ignores. */
function fromRoot(rule: string, prefix: string): string {
  if (!prefix) return rule;
  const negation = rule.startsWith("!") ? "!" : "";
  const pattern = rule.slice(negation.length);
  const isAnchored = pattern.trimEnd().slice(0, -1).includes("/");
  const folder = prefix.replace(/[\\*?[\]]/g, "\\$&");
  return `${negation}/${folder}${isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}
