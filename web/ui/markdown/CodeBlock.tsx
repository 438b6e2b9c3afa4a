import {
  createEffect,
  createMemo,
  createSignal,
  Index,
  onCleanup,
  type JSX,
  untrack,
  useContext,
} from "solid-js";
import { t } from "../../strings/index.ts";
import { CopyButton } from "../CopyButton.tsx";
import styles from "./CodeBlock.module.css";
import type { highlight } from "./highlight.tsx";
import { watchInView } from "./in-view.ts";
import { passagesOf } from "./passages.ts";
import { Streaming } from "./streaming.ts";

/** A longer passage is minified code or data, where colour costs much and says little. */
const MAX_HIGHLIGHTED_LENGTH = 10_000;
/** A quick stream carries code out of view sooner than this, and nobody misses its colour. */
const DWELL_MS = 750;

const [highlighter, setHighlighter] = createSignal<{ highlight: typeof highlight }>();

interface CodeBlockProps {
  code: string;
  language?: string;
  /** Buttons before the one that copies. */
  actions?: JSX.Element;
  hidesCode?: boolean;
  /** Shown below the code. */
  children?: JSX.Element;
}

export function CodeBlock(props: CodeBlockProps): JSX.Element {
  createEffect(() => {
    // If the download fails, the code stays plain.
    if (props.language) import("./highlight.tsx").then(setHighlighter, () => {});
  });
  const passages = createMemo(() => passagesOf(props.code));
  return (
    <div class={styles.block}>
      <div class={styles.bar}>
        <span class="truncate">{props.language}</span>
        {props.actions}
        <CopyButton text={props.code} label={t.content.copyCode} />
      </div>
      <pre hidden={props.hidesCode} tabIndex={0}>
        <code>
          <Index each={passages()}>
            {(text, index) => (
              <Passage text={text()} language={props.language} isFirst={index === 0} />
            )}
          </Index>
        </code>
      </pre>
      {props.children}
    </div>
  );
}

/** It is highlighted once it is in view. Only the start of finished code does not wait for that. */
function Passage(props: { text: string; language?: string; isFirst: boolean }): JSX.Element {
  const isStreaming = useContext(Streaming);
  const [seen, setSeen] = createSignal(untrack(() => props.isFirst && !isStreaming()));
  let element: HTMLSpanElement | undefined;

  createEffect(() => {
    if (seen() || !element) return;
    let dwell: number | undefined;
    const stop = watchInView(element, (isInView) => {
      clearTimeout(dwell);
      if (isInView) dwell = window.setTimeout(() => setSeen(true), isStreaming() ? DWELL_MS : 0);
    });
    onCleanup(() => {
      clearTimeout(dwell);
      stop();
    });
  });

  const coloured = createMemo(() => {
    const wanted = seen() && props.text.length <= MAX_HIGHLIGHTED_LENGTH;
    return wanted && props.language
      ? highlighter()?.highlight(props.text, props.language)
      : undefined;
  });

  return (
    <span ref={(span) => (element = span)} class={styles.passage}>
      {coloured() ?? props.text}
    </span>
  );
}
