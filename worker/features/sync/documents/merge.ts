import diff3 from "diff3";

/** Comparing takes time with the square of the differences, on the engine's thread. */
const MAX_LINES = 3000;

interface Side {
  device: string;
  text: string;
}

/** Both sides' changes to `base`. Where they meet, both are kept between marks, as git has them. */
export function mergeTexts(
  base: string,
  one: Side,
  other: Side,
): { text: string; isClean: boolean } {
  const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const [a, o, b] = [linesOf(one.text), linesOf(base), linesOf(other.text)];
  const isShort = Math.max(a.length, o.length, b.length) <= MAX_LINES;
  const regions = isShort ? diff3(a, o, b) : [{ conflict: { a, b } }];

  const ended = (lines: string[]): string => lines.join("").replace(/[^\n]$/, "$&\n");
  const pieces = regions.map(({ ok = [], conflict }) =>
    conflict
      ? `<<<<<<< ${one.device}\n${ended(conflict.a)}=======\n${ended(conflict.b)}>>>>>>> ${other.device}\n`
      : ok.join(""),
  );
  return { text: pieces.join(""), isClean: regions.every(({ conflict }) => !conflict) };
}
