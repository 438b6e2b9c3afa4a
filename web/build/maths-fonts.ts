import type { Plugin } from "vite";

const FONT_SOURCES = /src:url\(([^)]+\.woff2)\)[^;}]*/g;

/** KaTeX lists each font in three formats. One will do, as a file, which the page's policy allows. */
export function mathsFonts(): Plugin {
  return {
    name: "floe:maths-fonts",
    enforce: "pre",
    transform: {
      filter: { id: /katex\.min\.css$/ },
      handler: (css) => css.replace(FONT_SOURCES, 'src:url($1?no-inline) format("woff2")'),
    },
  };
}
