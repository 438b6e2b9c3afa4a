import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { type ITheme, Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { createEffect, on, onCleanup } from "solid-js";
import { t } from "../../strings/index.ts";
import { resolveColours } from "../../ui/colours.ts";
import { isDark } from "../../ui/theme.ts";

const TOKENS = {
  background: "--bg",
  foreground: "--text",
  cursor: "--accent",
  cursorAccent: "--bg",
  selectionBackground: "--accent",
  red: "--danger",
  green: "--success",
  yellow: "--warning",
  blue: "--accent",
  magenta: "--code-keyword",
  cyan: "--code-name",
  brightBlack: "--text-faint",
} satisfies ITheme;

/** xterm.js in `element`, in the app's colours and as large as the element, until cleanup. */
export function createScreen(element: HTMLElement): Terminal {
  Terminal.strings.promptLabel = t.terminal.input;
  const screen = new Terminal({
    fontFamily: getComputedStyle(element).fontFamily,
    fontSize: 13,
    lineHeight: 1.25,
    scrollback: 5000,
    minimumContrastRatio: 4.5,
    theme: resolveColours(TOKENS),
    // For the table of character widths.
    allowProposedApi: true,
  });
  const fit = new FitAddon();
  screen.loadAddon(fit);
  screen.loadAddon(new Unicode11Addon());
  screen.unicode.activeVersion = "11";
  screen.attachCustomKeyEventHandler((event) => !isForBrowser(event, screen));
  screen.open(element);
  fit.fit();

  // A hidden tab has no size, and the shell keeps its last.
  const sizes = new ResizeObserver(() => element.clientWidth > 0 && fit.fit());
  sizes.observe(element);

  const recolour = (): void => void (screen.options.theme = resolveColours(TOKENS));
  createEffect(on(isDark, recolour, { defer: true }));

  onCleanup(() => {
    sizes.disconnect();
    screen.dispose();
  });
  return screen;
}

/** Shift+Tab leaves the terminal, Ctrl-V pastes, and Ctrl-C copies while there is a selection. */
function isForBrowser({ key, ctrlKey, shiftKey }: KeyboardEvent, screen: Terminal): boolean {
  if (key === "Tab") return shiftKey;
  if (!ctrlKey || key !== "c") return ctrlKey && key === "v";
  const copies = screen.hasSelection();
  // Once it is copied, the next Ctrl-C interrupts again.
  if (copies) setTimeout(() => screen.clearSelection());
  return copies;
}
