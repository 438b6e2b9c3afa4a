import { fileURLToPath } from "node:url";
import { normalizePath, type IndexHtmlTransformContext, type Plugin } from "vite";
import { LANGUAGE_TAGS } from "../strings/languages.ts";

const SLOT = "globalThis.floeCatalogue";

const fileAt = (path: string): string =>
  normalizePath(fileURLToPath(new URL(`../strings/${path}`, import.meta.url)));

const INDEX = fileAt("index.ts");
const CATALOGUES = LANGUAGE_TAGS.map((tag) => {
  const { language } = new Intl.Locale(tag);
  return { tag, language, id: fileAt(`${language}/index.ts`) };
});

/**
 * Makes each catalogue a script of its own, which runs just before the app and leaves it the text.
 * Awaiting an import would be plainer, but a top-level await stops the bundler from merging chunks.
 */
export function catalogues(): Plugin {
  return {
    name: "floe:catalogues",
    buildStart() {
      if (this.environment.mode !== "build") return;
      for (const { id, language } of CATALOGUES) {
        this.emitFile({ type: "chunk", id, name: `strings-${language}`, preserveSignature: false });
      }
    },
    transform: {
      filter: { id: /\/strings\/(\w+\/)?index\.ts$/ },
      handler(code, file) {
        if (file === INDEX) return `export const t = ${SLOT};`;
        const catalogue = CATALOGUES.find(({ id }) => id === file);
        return catalogue && `${code}\n${SLOT} = ${catalogue.language};`;
      },
    },
  };
}

/** Links that browsers ignore, for choose-language.js to pick from. */
export function catalogueLinks(bundle: IndexHtmlTransformContext["bundle"]): string {
  const files = Object.values(bundle ?? {});
  return CATALOGUES.map(({ tag, language, id }) => {
    const built = files.find((file) => file.type === "chunk" && file.facadeModuleId === id);
    const address = built ? `./${built.fileName}` : `/strings/${language}/index.ts`;
    return `<link rel="catalogue" hreflang="${tag}" href="${address}" />`;
  }).join("");
}
