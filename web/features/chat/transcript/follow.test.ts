import { expect, test } from "vitest";
import { createFollow } from "./follow.ts";

/** A scroller of 500 pixels that is following at 1,000. */
function start() {
  const view = { scrollTop: 0, scrollHeight: 1500, clientHeight: 500 };
  const follow = createFollow({
    view: () => ({
      top: view.scrollTop,
      end: view.scrollHeight - view.clientHeight,
      height: view.clientHeight,
    }),
    moveTo: (top) => (view.scrollTop = top),
    onRead() {},
  });
  follow.measured();
  return {
    view,
    follow,
    scrollBy(pixels: number) {
      view.scrollTop += pixels;
      follow.notice();
    },
    /** Gives the distance from the end afterwards. */
    grow(pixels: number) {
      view.scrollHeight += pixels;
      follow.measured();
      follow.notice();
      return view.scrollHeight - view.clientHeight - view.scrollTop;
    },
  };
}

test("the virtualiser's move up is not the reader's, even while the end moves down", () => {
  const { view, follow, grow } = start();
  follow.adjust(() => (view.scrollTop -= 32));
  expect(grow(36)).toBe(0);
  expect(grow(100)).toBe(0);
});

test("nor is the move of a viewport that grew and shrank between two frames", () => {
  const { view, scrollBy, grow } = start();
  view.clientHeight -= 40;
  scrollBy(-60);
  expect(grow(0)).toBe(0);
});

test("a move is the reader's before its scroll event too, as that of the browser's find is", () => {
  const { view, grow } = start();
  view.scrollTop -= 300;
  expect(grow(25)).toBe(325);
});

test("a reader who scrolls up by a pixel a frame is let go", () => {
  const { follow, scrollBy, grow } = start();
  scrollBy(-1);
  scrollBy(-1);
  expect(grow(20)).toBe(22);
  expect(follow.away()).toBe(false);
  expect(grow(100)).toBe(122);
  expect(follow.away()).toBe(true);
});

test("scrolling down follows again at the end, though a line came meanwhile, and not before", () => {
  const { scrollBy, grow } = start();
  scrollBy(-400);
  scrollBy(200);
  expect(grow(25)).toBe(225);
  scrollBy(200);
  expect(grow(25)).toBe(0);
});

test("what the reader opens stays put, unless the end is still in view", () => {
  const { follow, grow } = start();
  follow.release();
  expect(grow(0)).toBe(0);
  expect(grow(50)).toBe(0);

  follow.release();
  // Both can come before the opened row is measured.
  follow.notice();
  follow.settle();
  expect(grow(300)).toBe(300);
});
