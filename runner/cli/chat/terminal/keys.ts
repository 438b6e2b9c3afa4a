import { CSI } from "../../text.ts";

/** Text to insert, or a key's name such as `up`, `ctrl-a` or `alt-enter`. */
export type Key = { text: string } | { name: string };

/** Bracketed paste, and kitty's protocol, which tells Shift+Enter from Enter. */
export const KEYS_ON = `${CSI}?2004h${CSI}>1u`;
export const KEYS_OFF = `${CSI}<u${CSI}?2004l`;

const ESCAPE = "\x1b";
const PASTE_START = `${CSI}200~`;
const PASTE_END = `${CSI}201~`;
/** An escape that nothing follows for this long is the key itself. */
const ESCAPE_MS = 50;

const BY_CODE: Partial<Record<number, string>> = {
  8: "backspace",
  9: "tab",
  13: "enter",
  27: "escape",
  127: "backspace",
  57414: "enter",
};
const BY_ENDING: Partial<Record<string, string>> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  H: "home",
  F: "end",
  Z: "shift-tab",
  "1~": "home",
  "3~": "delete",
  "4~": "end",
  "7~": "home",
  "8~": "end",
};

/** Turns what a terminal sends, in pieces of any size, into keys. */
export function keyDecoder(onKey: (key: Key) => void): (input: string) => void {
  let pending = "";
  let timer: NodeJS.Timeout | undefined;
  return (input) => {
    clearTimeout(timer);
    pending += input;
    for (let next = firstKey(pending); next; next = firstKey(pending)) {
      pending = pending.slice(next.length);
      onKey(next.key);
    }
    if (pending === "" || pending.startsWith(PASTE_START)) return;
    timer = setTimeout(() => {
      if (pending === ESCAPE) onKey({ name: "escape" });
      pending = "";
    }, ESCAPE_MS);
  };
}

/** Nothing while the key is not whole. */
function firstKey(input: string): { key: Key; length: number } | undefined {
  if (input === "" || input === ESCAPE) return undefined;
  if (input.startsWith(PASTE_START)) {
    const end = input.indexOf(PASTE_END);
    if (end < 0) return undefined;
    const text = input.slice(PASTE_START.length, end).replace(/\r\n?/g, "\n");
    return { key: { text }, length: end + PASTE_END.length };
  }
  if (!input.startsWith(ESCAPE)) {
    const [text] = /^\P{Cc}+/u.exec(input) ?? [];
    if (text) return { key: { text }, length: text.length };
    return { key: { name: nameOf(input.charCodeAt(0)) }, length: 1 };
  }
  // A quick second Esc comes together with the first. Some terminals send Alt and an arrow so too.
  if (input[1] === ESCAPE) {
    const arrow = /^..[[O][A-D]/s.test(input) && firstKey(input.slice(1));
    if (!arrow || !("name" in arrow.key)) return { key: { name: "escape" }, length: 1 };
    return { key: { name: `alt-${arrow.key.name}` }, length: arrow.length + 1 };
  }
  if (!/^.[[O]/s.test(input)) {
    return { key: { name: `alt-${nameOf(input.charCodeAt(1))}` }, length: 2 };
  }
  const [whole, numbers = "", ending = ""] = /^..([0-?]*)([^0-?])/s.exec(input) ?? [];
  return whole ? { key: { name: sequenceName(numbers, ending) }, length: whole.length } : undefined;
}

function sequenceName(numbers: string, ending: string): string {
  const [first = 0, modifiers = 1, third] = numbers.split(";").map((one) => Number.parseInt(one));
  const code = ending === "u" ? first : third;
  const name = code === undefined ? BY_ENDING[ending === "~" ? `${first}~` : ending] : nameOf(code);
  const held = ["shift-", "alt-", "ctrl-"].filter((_, bit) => (modifiers - 1) & (1 << bit));
  return held.join("") + (name ?? "unknown");
}

function nameOf(code: number): string {
  return (
    BY_CODE[code] ?? (code < 32 ? "ctrl-" : "") + String.fromCharCode(code + (code < 32 ? 96 : 0))
  );
}
