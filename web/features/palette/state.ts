// What the first screen needs of the palette. Any code may import this; it loads nothing else.
import { createSignal, onCleanup } from "solid-js";
import type { PageContext } from "../commands/list.tsx";

/** The slash commands of the message box that is on the page. */
export interface CommandOffer {
  context: () => PageContext;
  refresh: () => Promise<void>;
  /** Runs a line such as `/model fast`, and leaves the draft as it is. */
  run: (line: string) => void;
}

export const [paletteOpen, setPaletteOpen] = createSignal(false);

const [offer, setOffer] = createSignal<CommandOffer>();
export { offer };

/** Holds for as long as the calling component is mounted. */
export function offerCommands(offered: CommandOffer): void {
  setOffer(offered);
  onCleanup(() => setOffer((current) => (current === offered ? undefined : current)));
}

/** On a Mac, Ctrl+K deletes to the end of the line. */
const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

export const SHORTCUT = isApple ? "⌘K" : "Ctrl+K";

export function isShortcut({
  key,
  code,
  ctrlKey,
  metaKey,
  shiftKey,
  altKey,
}: KeyboardEvent): boolean {
  if (!(isApple ? metaKey : ctrlKey) || shiftKey || altKey) return false;
  // A layout without Latin letters has only the key's place to go by.
  return /^[ -~]$/.test(key) ? key.toLowerCase() === "k" : code === "KeyK";
}
