import type { HelpConfiguration } from "commander";
import { widthOf } from "./text.ts";
import type { Phrases } from "./words/translate.ts";

/** What commander adds to a description. */
const NOTES = /^(.*?) ?\(((?:choices|default|env): [^()]*)\)$/;

export function helpIn(phrases: Phrases): HelpConfiguration {
  const say = (text: string): string => phrases[text] ?? text;
  return {
    displayWidth: widthOf,
    styleTitle: say,
    styleDescriptionText(text) {
      const [, description = "", notes] = NOTES.exec(text) ?? [];
      if (notes === undefined || text in phrases) return say(text);
      return `${say(description)} (${notes.replace(/\b(choices|default|env):/g, say)})`.trim();
    },
  };
}
