import { createRenderEffect, createSignal } from "solid-js";
import { createPreference } from "./preference.ts";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export const [theme, setTheme] = createPreference("theme", THEMES);

const system = matchMedia("(prefers-color-scheme: dark)");
const [systemIsDark, setSystemIsDark] = createSignal(system.matches);
system.addEventListener("change", () => setSystemIsDark(system.matches));

/** For what is drawn outside CSS's reach, and so has to be drawn again. */
export function isDark(): boolean {
  return theme() === "system" ? systemIsDark() : theme() === "dark";
}

/** Keeps the page in the chosen theme; tokens.css reads the attribute. */
export function applyTheme(): void {
  createRenderEffect(() => {
    document.documentElement.dataset.theme = theme();
  });
}
