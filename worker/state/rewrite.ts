import { diffArrays } from "diff";
import { FloeError } from "../protocol/failure.ts";
import { decodeExactly } from "./encoding.ts";
import { decodeText, encodeText } from "./text.ts";

const LINE_END = /\r\r?\n|\r|\n/g;
/** Past this many changed lines, working out which ones stayed is not worth the wait. */
const MAX_EDIT_LENGTH = 2000;

/** Edited text in the form of the file that it came from: its encoding, mark and line ends. */
export function rewrite(old: Uint8Array, edited: string, asUtf8 = false): Uint8Array {
  const shown = decodeText(old);
  try {
    const { text, encode } = decodeExactly(old, shown);
    const mark = /^\uFEFF*/.exec(text)?.[0] ?? "";
    const restored = mark + withLineEnds(shown, text.match(LINE_END) ?? [], edited);
    return asUtf8 ? encodeText(restored) : encode(restored);
  } catch (thrown) {
    if (!(thrown instanceof FloeError)) throw thrown;
    if (asUtf8) return encodeText(edited);
    throw new FloeError(thrown.code, thrown.message.replace(/^Not edited/, "Not saved"));
  }
}

/**
 * As `rewrite`, where nobody can be asked: text that would not read the same in the old encoding
 * becomes UTF-8. So does a new file.
 */
export function encodeLike(old: Uint8Array | undefined, text: string): Uint8Array {
  if (!old) return encodeText(text);
  const edited = decodeText(encodeText(text));
  try {
    const bytes = rewrite(old, edited);
    if (decodeText(bytes) === edited) return bytes;
  } catch (thrown) {
    if (!(thrown instanceof FloeError)) throw thrown;
  }
  return rewrite(old, edited, true);
}

/** A line that stayed keeps its own end, and a new one gets the file's most common. */
function withLineEnds(shown: string, ends: string[], edited: string): string {
  const counts = new Map<string, number>();
  for (const end of ends) counts.set(end, (counts.get(end) ?? 0) + 1);
  const usual = [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "\n";
  const lines = edited.split("\n");
  const options = { maxEditLength: MAX_EDIT_LENGTH };
  const changes = counts.size > 1 ? diffArrays(shown.split("\n"), lines, options) : undefined;
  if (!changes) return lines.join(usual);

  const kept: (string | undefined)[] = [];
  let oldLine = 0;
  for (const { added, removed, count } of changes) {
    for (let line = 0; line < count; line++) {
      const end = added ? undefined : ends[oldLine++];
      if (!removed) kept.push(end);
    }
  }
  let previous = "";
  return lines.reduce((text, line, at) => {
    const end = kept[at - 1] ?? usual;
    // A lone CR and the end of an empty line after it would read as one line end.
    const merges = previous === "\r" && lines[at - 1] === "" && /^\r?\n$/.test(end);
    previous = merges ? "\r" : end;
    return text + previous + line;
  });
}
