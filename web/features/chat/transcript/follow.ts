import { createSignal, type Accessor } from "solid-js";

/** Heights are rounded and the position is not, so the end can be this many pixels off. */
const ROUNDING = 1.5;
/** Scrolling down to this near the end reaches it, since a reply moves it on meanwhile. */
const AT_END = 48;
/** Further from the end than this, a way back is offered. */
const AWAY = 80;

export interface View {
  top: number;
  /** What `top` is at the end. */
  end: number;
  height: number;
}

export interface Scroller {
  view(): View;
  moveTo(top: number): void;
  /** The reader has scrolled, and the view is not following. */
  onRead(): void;
}

export interface Follow {
  away: Accessor<boolean>;
  isFollowing(): boolean;
  /** Takes any move since the last call as the reader's. */
  notice(): void;
  /** Makes a move that is not the reader's. */
  adjust(move: () => void): void;
  /** Call when the rows have changed. */
  settle(): void;
  /** As `settle`, once sizes are measured. A view that they leave at the end follows again. */
  measured(): void;
  toEnd(): void;
  /** Stops following, so that something the reader opens stays where they pressed it. */
  release(): void;
}

/** Keeps a scroller at its end as it grows, until the reader scrolls up. */
export function createFollow(scroller: Scroller): Follow {
  const [away, setAway] = createSignal(false);
  let following = true;
  let last: View = { top: 0, end: 0, height: 0 };

  function remember(): void {
    last = scroller.view();
    setAway(!following && last.end - last.top > AWAY);
  }

  function notice(): void {
    const { top, end, height } = scroller.view();
    // Content that shrinks moves the position up too, as does a viewport that grows for a moment.
    if (top < last.top && end - top > ROUNDING && height === last.height) following = false;
    if (top > last.top && Math.min(end, last.end) - top <= AT_END) following = true;
    if (top !== last.top && !following) scroller.onRead();
    remember();
  }

  function adjust(move: () => void): void {
    notice();
    move();
    remember();
  }

  function settle(): void {
    adjust(() => following && scroller.moveTo(last.end));
  }

  function measured(): void {
    notice();
    following ||= last.end - last.top <= ROUNDING;
    settle();
  }

  function toEnd(): void {
    remember();
    following = true;
    settle();
  }

  function release(): void {
    following = false;
    scroller.onRead();
  }

  return { away, isFollowing: () => following, notice, adjust, settle, measured, toEnd, release };
}

/**
 * The virtualiser scrolls to make up for rows that change height, in either direction and by any
 * amount. Nothing tells its moves from the reader's, except that it calls these two methods.
 */
export function ownScriptedMoves(element: HTMLElement, follow: Follow): void {
  for (const name of ["scrollTo", "scrollBy"] as const) {
    const move = element[name].bind(element);
    Object.assign(element, {
      [name]: (options: ScrollToOptions) => follow.adjust(() => move(options)),
    });
  }
}
