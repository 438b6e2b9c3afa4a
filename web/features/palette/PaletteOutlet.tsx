import { createEffect, createSignal, type JSX, onCleanup, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { t } from "../../strings/index.ts";
import { toast } from "../../ui/toast.ts";
import type { Palette } from "./Palette.tsx";
import { isShortcut, paletteOpen, setPaletteOpen } from "./state.ts";

export function PaletteOutlet(): JSX.Element {
  const [loaded, setLoaded] = createSignal<{ Palette: typeof Palette }>();

  function onKeyDown(event: KeyboardEvent): void {
    // The terminal keeps the key for its shell.
    if (!isShortcut(event) || event.defaultPrevented) return;
    event.preventDefault();
    // Leaving the page from under another dialog would lose what was typed there.
    if (!event.repeat) setPaletteOpen(!paletteOpen() && !document.querySelector(":modal"));
  }

  addEventListener("keydown", onKeyDown);
  onCleanup(() => removeEventListener("keydown", onKeyDown));
  createEffect(() => {
    if (!paletteOpen()) return;
    import("./Palette.tsx").then(setLoaded, () => {
      setPaletteOpen(false);
      toast(t.palette.notLoaded, { tone: "danger" });
    });
  });

  return (
    <Show when={paletteOpen()}>
      <Dynamic component={loaded()?.Palette} />
    </Show>
  );
}
