import { en, type Catalogue } from "./en/index.ts";

export type { Catalogue };

/** In a browser, web/build/catalogues.ts puts the visitor's catalogue here instead. */
export const t: Catalogue = en;
