const CONTROLS = 'a[href], button, input, select, textarea, summary, [tabindex="0"]';

/**
 * A button or a row that is unmounted drops the focus, and so does a row that is put in anew as its
 * neighbours change. The focus goes back to its control if that is still there, or to the scroller.
 */
export function recoverFocus(scroller: HTMLElement): void {
  let held: HTMLElement | undefined;
  const changes = new MutationObserver(() => {
    if (document.activeElement !== document.body) return;
    (held?.isConnected ? held : scroller).focus({ preventScroll: true });
  });
  scroller.addEventListener("focusin", ({ target }) => {
    held = target instanceof HTMLElement && target !== scroller ? target : undefined;
    if (held) changes.observe(scroller, { childList: true, subtree: true });
    else changes.disconnect();
  });
  scroller.addEventListener("focusout", () => {
    // Later, since a removal fires this too.
    setTimeout(() => document.activeElement !== held && changes.disconnect());
  });
}

/** Focuses the first control that is not above the view. Returns whether there was one. */
export function focusFromView(scroller: HTMLElement): boolean {
  const { top } = scroller.getBoundingClientRect();
  for (const control of scroller.querySelectorAll<HTMLElement>(CONTROLS)) {
    if (control.getBoundingClientRect().top < top) continue;
    control.focus();
    // One that is hidden or disabled refuses.
    if (document.activeElement === control) return true;
  }
  return false;
}
