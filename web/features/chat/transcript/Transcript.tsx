import ArrowDown from "lucide-solid/icons/arrow-down";
import { createEffect, createMemo, createSignal, on, Show, type JSX } from "solid-js";
import { createStore } from "solid-js/store";
import { Virtualizer, type VirtualizerHandle } from "virtua/solid";
import type { SessionSummary } from "../../../../worker/protocol/summary.ts";
import type { Conversation, Row } from "../../../client/conversation.ts";
import { t } from "../../../strings/index.ts";
import { IconButton } from "../../../ui/Button.tsx";
import { Loading, Spinner } from "../../../ui/Spinner.tsx";
import { createBookmark } from "./bookmark.ts";
import { Elapsed } from "./Elapsed.tsx";
import { createFollow, ownScriptedMoves } from "./follow.ts";
import { Item } from "./Item.tsx";
import { focusFromView, recoverFocus } from "./keep-focus.ts";
import styles from "./Transcript.module.css";

/** Earlier messages are fetched once the top is this near, in pixels. */
const NEAR_TOP = 600;
/** The scroller's padding, which the virtualiser has to be told of. */
const TOP_MARGIN = 12;
/** For a row not yet measured. Guessed from a long reply, it would push that reply out of the page. */
const ROW_HEIGHT = 64;

interface TranscriptProps {
  session: SessionSummary;
  conversation: Conversation;
  /** Each message that is sent brings the end into view. */
  sentCount: number;
}

function isNotice(item: ReturnType<Row>): boolean {
  return item.kind === "user" && !item.text && item.attachments.length === 0 && !item.images;
}

export function Transcript(props: TranscriptProps): JSX.Element {
  const [scroller, setScroller] = createSignal<HTMLElement>();
  let foot: HTMLElement | undefined;
  let virtualiser: VirtualizerHandle | undefined;
  /** On iOS the virtualiser lifts its rows in place of scrolling, until scrolling has ended. */
  const lift = (): number => Math.max(0, -(virtualiser?.getItemOffset(0) ?? 0));
  const [footLift, setFootLift] = createSignal(0);
  const bookmark = createBookmark(scroller, `.${styles.row}`);
  const follow = createFollow({
    view() {
      const { scrollTop = 0, clientHeight = 0 } = scroller() ?? {};
      // Not `scrollHeight`: it counts a row that is not yet measured, which may shrink unseen.
      const bottom = foot ? foot.offsetTop + foot.offsetHeight - lift() : 0;
      return { top: scrollTop, end: Math.max(0, bottom - clientHeight), height: clientHeight };
    },
    moveTo(top) {
      const element = scroller();
      if (element) element.scrollTop = top;
    },
    onRead: () => bookmark.place(),
  });
  // Held here, as a row that scrolls out of view is unmounted.
  const [expanded, setExpanded] = createStore<Record<string, boolean>>({});

  const list = createMemo<{ rows: Row[]; prepended: boolean }>(
    (before) => {
      const rows = props.conversation.rows() ?? [];
      // Not for dropped rows: making up for those would scroll away from the end.
      const [first] = before.rows;
      return { rows, prepended: first !== undefined && rows.indexOf(first) > 0 };
    },
    { rows: [], prepended: false },
  );

  // A notice that came after a task's end must not take away its Continue button.
  const lastIndex = createMemo(() => list().rows.findLastIndex((row) => !isNotice(row())));

  const isNearTop = (): boolean => (scroller()?.scrollTop ?? Infinity) < NEAR_TOP;

  function loadIfNearTop(): void {
    const conversation = props.conversation;
    if (isNearTop() && conversation.hasEarlier() && !conversation.failure()) {
      void conversation.loadEarlier();
    }
  }

  function attach(element: HTMLElement): void {
    ownScriptedMoves(element, follow);
    recoverFocus(element);
    setScroller(element);
  }

  function onScroll(): void {
    follow.notice();
    loadIfNearTop();
  }

  function onResize(): void {
    follow.notice();
    if (!follow.isFollowing()) bookmark.restore();
    follow.measured();
    setFootLift(lift());
    loadIfNearTop();
  }

  function onScrollEnd(): void {
    follow.settle();
    setFootLift(0);
  }

  function dropEarlier(): void {
    const before = list();
    props.conversation.dropEarlier();
    if (list() === before) return;
    follow.settle();
    // The virtualiser would learn of the leap only in the next frame, and leave this one blank.
    scroller()?.dispatchEvent(new Event("scroll"));
  }

  function onRows(): void {
    follow.settle();
    if (follow.isFollowing() && !isNearTop() && props.session.task) dropEarlier();
    loadIfNearTop();
  }

  // The virtualiser first has to make room for the new rows.
  createEffect(on(list, () => requestAnimationFrame(onRows)));
  createEffect(
    on(
      () => props.sentCount,
      () => follow.toEnd(),
      { defer: true },
    ),
  );

  function toggle(id: string): void {
    follow.release();
    setExpanded(id, !expanded[id]);
  }

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement; target: Element }): void {
    const { key, target, currentTarget } = event;
    // A dialog that a row has opened keeps its own keys.
    if (event.shiftKey || target.closest("dialog")) return;
    if (key === "End") {
      // The browser would glide to where the end was when the key was pressed.
      event.preventDefault();
      jump();
    } else if (key === "Tab" && target === currentTarget) {
      // The browser would go to the first control that is mounted, however far up. From the foot
      // it goes on to what follows the transcript.
      if (focusFromView(currentTarget)) event.preventDefault();
      else foot?.focus({ preventScroll: true });
    }
  }

  function jump(): void {
    follow.toEnd();
    scroller()?.focus();
  }

  return (
    <div class={styles.transcript}>
      <div
        ref={attach}
        class={styles.scroller}
        style={{ "padding-top": `${TOP_MARGIN}px` }}
        role="log"
        aria-live="off"
        aria-label={t.transcript.label}
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <Show
          when={props.conversation.rows()}
          fallback={props.conversation.failure() ? undefined : <Loading />}
        >
          <Virtualizer
            ref={(handle) => (virtualiser = handle)}
            data={list().rows}
            shift={list().prepended}
            startMargin={TOP_MARGIN}
            bufferSize={600}
            itemSize={ROW_HEIGHT}
            onResize={onResize}
            onScrollEnd={onScrollEnd}
          >
            {(row, index) => (
              <div class={styles.row} data-kind={isNotice(row()) ? "notice" : row().kind}>
                <Item
                  item={row()}
                  previous={list().rows[index() - 1]?.()}
                  next={list().rows[index() + 1]?.()}
                  session={props.session}
                  isLast={index() === lastIndex()}
                  expanded={expanded[row().id] ?? false}
                  onToggle={() => toggle(row().id)}
                />
              </div>
            )}
          </Virtualizer>
          <div
            ref={(element) => (foot = element)}
            class={styles.foot}
            tabIndex={-1}
            style={{ translate: `0 ${-footLift()}px` }}
          >
            <Show when={props.session.task?.state === "running" && props.session.task}>
              {(task) => (
                <>
                  <Spinner />
                  {t.transcript.working}
                  <Elapsed since={task().startedAt} />
                </>
              )}
            </Show>
          </div>
        </Show>
      </div>
      <Show when={follow.away()}>
        <IconButton
          class={styles.jump}
          variant="secondary"
          icon={ArrowDown}
          label={t.transcript.jumpToLatest}
          onClick={jump}
        />
      </Show>
    </div>
  );
}
