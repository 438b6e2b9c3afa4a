import { expect, test } from "vitest";
import { lex } from "../lex.ts";
import { beforeDisplay } from "./syntax.ts";

/** Each formula in the text. A displayed one is in brackets. */
function formulasIn(source: string) {
  const found: string[] = [];
  JSON.stringify(lex(source), (_key, value) => {
    if (value?.type === "maths") found.push(value.display ? `[${value.tex.trim()}]` : value.tex);
    return value;
  });
  return found;
}

test.each([
  ["Let $x$ be $a_1 * b_2$, or ($2^n$).", ["x", "a_1 * b_2", "2^n"]],
  ["the $n$th $k$-means of $5$", ["n", "k", "5"]],
  ["It costs $5, and $x^2$ more", ["x^2"]],
  ["so $ x = 5 $ and $ y $", [" x = 5 ", " y "]],
  ["设$x$为实数，则$$x^2$$非负", ["x", "[x^2]"]],
  ["**the best $x^*$ is $y^*$**", ["x^*", "y^*"]],
  [String.raw`\(f(x)\) and \[a+b\] and $\$5$`, ["f(x)", "[a+b]", "\\$5"]],
  ["So:\n$$\na\n=\nb\n- c\n$$\nDone", ["[a\n=\nb\n- c]"]],
  ["1. So:\n   \\[\n   a \\\\[2pt]\n   + b\n   \\]", ["[a \\\\[2pt]\n+ b]"]],
  ["| $a$ |\n|---|\n| \\(b\\) |", ["a", "b"]],
])("%j holds maths", (source, formulas) => {
  expect(formulasIn(source)).toEqual(formulas);
});

test.each([
  "$5 and $10",
  "from $5-$10, or $1,000/$2,000",
  "US$5 or 10$, 5$-10$, 5 $ or 10 $",
  "$5 here, or 10$ there",
  "价格是$5，另一个是$10",
  "in dollars ($) or pesos ($)",
  "rated $$ or $$$",
  "$HOME/$USER and $PATH:$HOME",
  '${a}${b} $(pwd)/$(date) "$a"/"$@" $?/$!',
  "$$ is the shell, so kill $$",
  "Set $A to `$B$`",
  "`$x$` and \\$x\\$",
  "```sh\necho $a$ \\(b\\)\n```",
  "see \\[1\\] and \\[the note\\]",
  "$$\nx^2\n\nA later paragraph.\n$$",
  "$$\n\\frac{1}{",
])("%j holds none", (source) => {
  expect(formulasIn(source)).toEqual([]);
});

test.each(["", "# Heading", "```"])("the search for a display ends at the line %j", (line) => {
  const source = `Text\n${line}\n$$x^2$$\n`;
  expect(beforeDisplay(source)).toBe(source);
  expect(beforeDisplay(`Text\n$$x^2$$\n${line}\n`)).toBe("Text\n");
});
