import { escapeRegExp } from "../protocol/escape-regexp.ts";

/** A shorter value, such as a port or `true`, would be found all over harmless output. */
export const SHORTEST_VALUE = 6;
/** One line of a longer value is masked by itself too, since tools number and filter lines. */
export const SHORTEST_LINE = 16;

/** Replaces secrets in text with `[vault:NAME]`. */
export class Mask {
  #names = new Map<string, string>();
  #pattern?: RegExp;

  constructor(secrets: Record<string, string>) {
    for (const [name, value] of Object.entries(secrets)) {
      const lines = value.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE);
      for (const text of [value.trim(), ...lines]) {
        if (text.length >= SHORTEST_VALUE) this.#names.set(text, name);
      }
    }
    // The longest first, so that a secret that starts with another is masked whole.
    const choices = [...this.#names.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
    if (choices.length > 0) this.#pattern = new RegExp(choices.join("|"), "g");
  }

  apply(text: string): string {
    if (!this.#pattern) return text;
    return text.replace(this.#pattern, (secret) => `[vault:${this.#names.get(secret) ?? ""}]`);
  }

  /** For text that comes in pieces. What may be the start of a secret waits for more, or `flush`. */
  stream(onText: (text: string) => void): { write: (text: string) => void; flush: () => void } {
    let held = "";
    const release = (length: number): void => {
      const text = held.slice(0, length);
      held = held.slice(length);
      if (text) onText(this.apply(text));
    };
    return {
      write: (text) => {
        held += text;
        release(this.#settledLength(held));
      },
      flush: () => release(held.length),
    };
  }

  /** How much of `text` is masked the same way whatever follows it. */
  #settledLength(text: string): number {
    let end = text.length;
    for (const secret of this.#names.keys()) {
      for (let at = Math.max(0, text.length - secret.length + 1); at < end; at++) {
        if (text[at] === secret[0] && secret.startsWith(text.slice(at))) end = at;
      }
    }
    if (!this.#pattern || end === text.length) return end;
    for (const { index, 0: secret } of text.matchAll(this.#pattern)) {
      if (index < end && end < index + secret.length) return index;
    }
    return end;
  }
}
