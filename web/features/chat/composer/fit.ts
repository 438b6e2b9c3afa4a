import { type Accessor, createEffect, createSignal, on, onCleanup } from "solid-js";

/** Sizes the field to its text, in browsers that cannot do so from CSS. */
export function createFit(
  field: Accessor<HTMLTextAreaElement | undefined>,
  text: Accessor<string>,
): void {
  if (CSS.supports("field-sizing", "content")) return;
  const [width, setWidth] = createSignal<number>();
  // In the next frame, since resizing what is observed from here is reported as an error.
  const sizes = new ResizeObserver(() =>
    requestAnimationFrame(() => setWidth(field()?.offsetWidth)),
  );
  createEffect(on(field, (element) => element && sizes.observe(element)));
  createEffect(on([field, text, width], ([element]) => element && fit(element)));
  onCleanup(() => sizes.disconnect());
}

function fit(field: HTMLTextAreaElement): void {
  // The margin holds the room, or the transcript would grow for a moment and lose its end.
  field.style.marginBottom = field.style.height;
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight}px`;
  field.style.marginBottom = "";
}
