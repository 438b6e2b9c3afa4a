import { ParseError, render } from "katex";
import "katex/dist/katex.min.css";

/** In ems. It bounds what `\rule` and its kind can ask for. */
const MAX_SIZE = 20;

/** Fills the element with nodes that KaTeX builds, or empties it and says what is wrong. */
export function typeset(tex: string, display: boolean, into: HTMLElement): string | undefined {
  try {
    // Without trust, TeX can make no link, image or attribute.
    render(tex, into, { displayMode: display, trust: false, strict: false, maxSize: MAX_SIZE });
    return undefined;
  } catch (error) {
    return error instanceof ParseError ? error.rawMessage : String(error);
  }
}
