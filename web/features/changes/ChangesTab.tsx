import FileDiff from "lucide-solid/icons/file-diff";
import Rewind from "lucide-solid/icons/rotate-ccw-clock";
import { createComputed, createMemo, createSignal, For, Show, type JSX } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import type { TurnChanges } from "../../../worker/protocol/client/rewind.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { FailureNote } from "../../ui/FailureNote.tsx";
import { formatRecent } from "../../ui/format.ts";
import { Loading } from "../../ui/Spinner.tsx";
import type { TabProps } from "../panel/tabs.ts";
import { useObjections } from "../elsewhere/home.ts";
import { ChangeList } from "./ChangeList.tsx";
import styles from "./ChangesTab.module.css";
import { askToRewind } from "./rewind.ts";

const TURNS_AT_ONCE = 20;
/** The latest turn shows its diffs unasked, up to this many. */
const OPEN_DIFFS = 5;
const QUOTED_LENGTH = 60;

export default function ChangesTab(props: TabProps): JSX.Element {
  const { client } = useEngine();
  const [limit, setLimit] = createSignal(TURNS_AT_ONCE);
  // It asks again as the trace grows, but one question at a time: on a disk each means a scan.
  const [asking, setAsking] = createSignal(false);
  const length = createMemo<number>((last) => (asking() ? last : props.session.length), 0);
  const history = createAnswer(() => {
    if (!props.active || length() === 0) return undefined;
    setAsking(true);
    return client
      .query("rewind.history", { sessionId: props.session.id, limit: limit() })
      .finally(() => setAsking(false));
  });
  // Rows keep their identity from one answer to the next, so that open diffs stay open.
  const [turns, setTurns] = createStore<TurnChanges[]>([]);
  createComputed(() => setTurns(reconcile(identified(history.value()?.turns ?? []))));

  return (
    <div class={styles.tab}>
      <FailureNote title={t.changes.unreadable} failure={history.failure()} />
      <Show when={history.value()?.problem}>
        {(problem) => (
          <Callout tone="warning" title={t.changes.noCheckpoints}>
            {problem()}
          </Callout>
        )}
      </Show>
      <Show when={history.value()} fallback={history.failure() ? undefined : <Loading />}>
        <For
          each={turns}
          fallback={
            <EmptyState icon={FileDiff} title={t.changes.empty.title}>
              {t.changes.empty.text}
            </EmptyState>
          }
        >
          {(turn, index) => <Turn session={props.session} turn={turn} isLatest={index() === 0} />}
        </For>
      </Show>
      <Show when={history.value()?.hasEarlier}>
        <Button onClick={() => setLimit(limit() + TURNS_AT_ONCE)}>{t.changes.showEarlier}</Button>
      </Show>
    </div>
  );
}

function Turn(props: {
  session: SessionSummary;
  turn: TurnChanges;
  isLatest: boolean;
}): JSX.Element {
  const objections = useObjections(() => props.session.id);
  const isRewind = (): boolean => props.turn.kind === "rewind";
  const title = (): string =>
    isRewind() ? t.changes.rewound : props.turn.prompt || t.changes.continued;
  const unlisted = (): number => props.turn.total - props.turn.changes.length;

  function ask(): void {
    const prompt = isRewind() ? undefined : shorten(title());
    askToRewind({ sessionId: props.session.id, checkpoint: props.turn.checkpoint, prompt });
  }

  return (
    <section class={styles.turn} aria-label={title()}>
      <header>
        <div>
          <h3 class="truncate" dir="auto" title={title()}>
            {title()}
          </h3>
          <p>
            {formatRecent(props.turn.time)} · {t.changes.files(props.turn.total)}
          </p>
        </div>
        <Show when={props.turn.undone}>
          <Badge title={t.changes.undoneHint}>{t.changes.undone}</Badge>
        </Show>
        <Button
          size="sm"
          icon={Rewind}
          title={
            objections.now("shell") ??
            (isRewind() ? t.changes.rewind.undoText : t.changes.rewind.hint)
          }
          disabled={props.session.task !== undefined || objections.now("shell") !== undefined}
          onClick={ask}
        >
          {isRewind() ? t.common.undo : t.changes.rewind.button}
        </Button>
      </header>
      <ChangeList
        sessionId={props.session.id}
        changes={props.turn.changes}
        tense="made"
        startsOpen={props.isLatest && !isRewind() && props.turn.total <= OPEN_DIFFS}
      />
      <Show when={unlisted() > 0}>
        <p>{t.changes.unlisted(unlisted())}</p>
      </Show>
    </section>
  );
}

function identified(turns: TurnChanges[]): TurnChanges[] {
  return turns.map((turn) => ({
    ...turn,
    id: turn.start,
    changes: turn.changes.map((change) => ({ ...change, id: change.path })),
  }));
}

function shorten(text: string): string {
  const characters = [...text];
  return characters.length > QUOTED_LENGTH
    ? `${characters.slice(0, QUOTED_LENGTH).join("")}…`
    : text;
}
