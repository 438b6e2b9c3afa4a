import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ensureDataRoot } from "../../node/data-root.ts";
import { onDisk } from "../../node/disk-error.ts";
import { en, type Words } from "./en.ts";
import { zh } from "./zh.ts";

export type { Words };

export const LANGUAGES = { en, zh };
export type Language = keyof typeof LANGUAGES;

const FILE = ".lang";

/** `FLOE_LANG`, else what `floe config lang` stored, else the locale, else English. */
export async function readLanguage(root: string): Promise<Language> {
  const { FLOE_LANG, LC_ALL, LC_MESSAGES, LANG } = process.env;
  const chosen = FLOE_LANG || (await readFile(join(root, FILE), "utf8").catch(() => ""));
  const tag = chosen || LC_ALL || LC_MESSAGES || LANG || "en";
  const code = tag.trim().slice(0, 2).toLowerCase();
  return Object.hasOwn(LANGUAGES, code) ? (code as Language) : "en";
}

export async function storeLanguage(root: string, language: Language): Promise<void> {
  await ensureDataRoot(root);
  const path = join(root, FILE);
  await onDisk(path, () => writeFile(path, `${language}\n`));
}

export async function wordsFor(root: string): Promise<Words> {
  return LANGUAGES[await readLanguage(root)];
}
