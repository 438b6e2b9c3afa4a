import type { Accessor } from "solid-js";

/** A reply's row holds its Markdown, which holds runs, which hold blocks. */
const BLOCK_DEPTH = 3;

export interface Bookmark {
  /** Marks the row, or the block of a reply, that is at the top of the view. */
  place(): void;
  /** Puts what is marked back where it was. */
  restore(): void;
}

/**
 * Keeps the reader's place while what is above it changes height, as a diagram does once it is
 * drawn. The virtualiser turns the browser's anchoring off, and its own knows only whole rows.
 */
export function createBookmark(
  scroller: Accessor<HTMLElement | undefined>,
  rowSelector: string,
): Bookmark {
  let mark: { element: Element; offset: number } | undefined;

  const viewTop = (): number => scroller()?.getBoundingClientRect().top ?? 0;
  const offsetOf = (element: Element): number => element.getBoundingClientRect().top - viewTop();

  function firstInView(elements: Iterable<Element> = []): Element | undefined {
    const top = viewTop();
    return [...elements].find((element) => element.getBoundingClientRect().bottom > top);
  }

  function place(): void {
    let element = firstInView(scroller()?.querySelectorAll(rowSelector));
    const depth = element?.getAttribute("data-kind") === "text" ? BLOCK_DEPTH : 0;
    for (let level = 0; level < depth; level++) element = firstInView(element?.children) ?? element;
    mark = element && { element, offset: offsetOf(element) };
  }

  function restore(): void {
    const drift = mark?.element.isConnected ? offsetOf(mark.element) - mark.offset : 0;
    if (Math.abs(drift) >= 1) scroller()?.scrollBy({ top: drift });
  }

  return { place, restore };
}
