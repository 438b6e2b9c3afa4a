import { createMemo, createSignal, For, Show, type JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { FileChange } from "../../worker/protocol/messages.ts";
import { t } from "../strings/index.ts";
import { Button } from "./Button.tsx";
import { diffLines } from "./diff-lines.ts";
import styles from "./DiffView.module.css";
import { revealHidden } from "./plain-text.ts";

const LINES_AT_ONCE = 400;
const TAGS = { added: "ins", removed: "del", context: "span", gap: "span", note: "span" };

/** Long lines wrap, so that nothing in a change hides beyond the edge. */
export function DiffView(props: {
  change: Pick<FileChange, "path" | "diff" | "truncated">;
}): JSX.Element {
  const diff = createMemo(() => props.change.diff);
  const lines = createMemo(() => diffLines(diff()));
  const [limit, setLimit] = createSignal(LINES_AT_ONCE);
  return (
    <div
      class={styles.diff}
      tabIndex={0}
      role="group"
      aria-label={t.content.diffOf(props.change.path)}
    >
      <For each={lines().slice(0, limit())} fallback={<p>{t.content.emptyDiff}</p>}>
        {(line) => (
          <div class={styles.line} data-kind={line.kind} data-number={line.number}>
            <Dynamic component={TAGS[line.kind]}>{revealHidden(line.text)}</Dynamic>
          </div>
        )}
      </For>
      <Show when={lines().length > limit()}>
        <Button size="sm" variant="ghost" onClick={() => setLimit(Infinity)}>
          {t.content.moreLines(lines().length - limit())}
        </Button>
      </Show>
      <Show when={props.change.truncated}>
        <p>{t.content.diffTruncated}</p>
      </Show>
    </div>
  );
}

export function DiffStat(props: { change: Pick<FileChange, "added" | "removed"> }): JSX.Element {
  return (
    <span class={styles.stat}>
      <Show when={props.change.added}>
        <span class={styles.added}>+{props.change.added}</span>
      </Show>
      <Show when={props.change.removed}>
        <span class={styles.removed}>−{props.change.removed}</span>
      </Show>
    </span>
  );
}
