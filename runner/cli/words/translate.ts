// Help and usage errors are written in English where they arise, some of them inside commander.
// So they are translated by their text, where other words go by a key.
import { escapeRegExp } from "../../../worker/protocol/escape-regexp.ts";
import { type Failure, type FailureWords, reword } from "../../../worker/protocol/failure.ts";

/** By the English. `{name}` stands for any text, and `{rest}` for text that is translated too. */
export type Phrases = Partial<Record<string, string>>;

const BLANK = /\{(\w+)\}/g;

/** By the first phrase that fits the whole of `text`, if any does. */
export function translate(text: string, phrases: Phrases): string | undefined {
  for (const [english, translation] of Object.entries(phrases)) {
    const pattern = english
      .split(BLANK)
      .map((part, at) => (at % 2 === 0 ? escapeRegExp(part) : `(?<${part}>.*?)`));
    const found = new RegExp(`^${pattern.join("")}$`).exec(text);
    if (!found) continue;
    return translation?.replace(BLANK, (_blank, name: string) => {
      const value = found.groups?.[name] ?? "";
      return name === "rest" ? (translate(value.trim(), phrases) ?? value) : value;
    });
  }
  return undefined;
}

/** By its text where that is known, and otherwise by its code. */
export function explain(
  failure: Failure,
  words: { usage: Phrases; failures: FailureWords },
): string {
  return translate(failure.message, words.usage) ?? reword(failure, words.failures);
}
