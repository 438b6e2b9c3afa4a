/**
 * Each language's name in that language, by the tag for `<html lang>`. Its catalogue's folder is
 * named after the tag's first part.
 */
export const LANGUAGES = { en: "English", "zh-CN": "简体中文" };

export const LANGUAGE_TAGS = Object.keys(LANGUAGES) as (keyof typeof LANGUAGES)[];
