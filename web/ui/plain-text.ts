/* eslint-disable no-control-regex -- control characters are this file's subject */

const TERMINAL_CODE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))/g;
const DECEPTIVE = /[\0-\x08\v-\x1f\x7f\u200b\u202a-\u202e\u2066-\u2069]/g;
/** A blank line, a frame of a stack trace, Node's version, or the exit code, which is shown apart. */
const UNTELLING = /^\s*$|^\s+at .*:\d+\)?$|^Node\.js v[\d.]+$|^\[exit code \d+\]$/;
/** Node lists an error's properties in braces that open on the last frame. */
const ERROR_PROPERTIES = /^( +at .*:\d+\)?) \{\n(?: .*\n)*\}$/gm;
const LAST_LINES = 3;

/** A program's output as it would end up on a screen: no colour codes, no overwritten lines. */
export function terminalText(output: string): string {
  return output
    .replace(TERMINAL_CODE, "")
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .trimEnd();
}

/** The last lines of a program's output that could say what went wrong. */
export function lastWords(output: string): string {
  const lines = terminalText(output).replace(ERROR_PROPERTIES, "$1").split("\n");
  return lines
    .filter((line) => !UNTELLING.test(line))
    .slice(-LAST_LINES)
    .join("\n");
}

/** Spells out the characters that could make a command or an edit read as something it is not. */
export function revealHidden(text: string): string {
  return text.replace(DECEPTIVE, (character) => {
    return `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;
  });
}
