import { createSignal, type Accessor } from "solid-js";

/** Heights are rounded and the position is not, so the end can be this many pixels off. */
const ROUNDING = 1.5;
/** Scrolling down to this near the end reaches it, since a reply moves it on meanwhile. */
const AT_END = 48;
/** Further from the end than this, a way back is offered. */
const AWAY = 80;

export type Scroller = Pick<HTMLElement, "scrollTop" | "scrollHeight" | "clientHeight">;

export interface Follow {
  away: Accessor<boolean>;
  isFollowing(): boolean;
  /** For the scroll event. A move that no other call has accounted for is the reader's. */
  scrolled(): void;
  /** Call in the frame that changed the rows. Any move since the scroll event is the layout's. */
  settle(): void;
  /** As `settle`, once sizes are measured. A view that they leave at the end follows again. */
  measured(): void;
  toEnd(): void;
  /** Stops following, so that something the reader opens stays where they pressed it. */
  release(): void;
}

/**
 * Keeps a scroller at its end as it grows, until the reader scrolls up.
 *
 * The virtualiser scrolls too, in either direction and by any amount, so only the time of a move
 * tells whose it is: a frame reports the reader's scrolling before it draws or measures anything.
 */
export function createFollow(scroller: Accessor<Scroller | undefined>): Follow {
  const [away, setAway] = createSignal(false);
  let following = true;
  let last = { top: 0, end: 0, height: 0 };

  function look(): typeof last {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller() ?? {};
    return { top: scrollTop, end: scrollHeight - clientHeight, height: clientHeight };
  }

  function remember(): void {
    last = look();
    setAway(!following && last.end - last.top > AWAY);
  }

  function scrolled(): void {
    const { top, end, height } = look();
    // A viewport that grew and shrank again within a frame has pushed the position up by itself.
    if (top < last.top && end - top > ROUNDING && height === last.height) following = false;
    if (top > last.top && Math.min(end, last.end) - top <= AT_END) following = true;
    remember();
  }

  function settle(): void {
    const element = scroller();
    if (element && following) element.scrollTop = look().end;
    remember();
  }

  function measured(): void {
    const { top, end } = look();
    following ||= end - top <= ROUNDING;
    settle();
  }

  function toEnd(): void {
    following = true;
    settle();
  }

  return {
    away,
    isFollowing: () => following,
    scrolled,
    settle,
    measured,
    toEnd,
    release: () => (following = false),
  };
}
