import { createMemo, Show, untrack, type Accessor, type JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { TurnView } from "../../../worker/protocol/trace-views.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { useQuery } from "../../ui/address-query.ts";
import { Badge } from "../../ui/Badge.tsx";
import { formatCount, formatDuration, formatMoment } from "../../ui/format.ts";
import { PagedList } from "./PagedList.tsx";
import { Timeline } from "./Timeline.tsx";
import styles from "./Timeline.module.css";
import { TimeBar } from "./TimeSplit.tsx";
import { costText, hitRateText } from "./wording.ts";

/** Undefined until the engine has answered, and for a turn that the session does not have. */
export function createTurn(
  wanted: Accessor<{ sessionId: string; number: number; revision: number }>,
): Accessor<TurnView | undefined> {
  const { client } = useEngine();
  const { value } = createAnswer(() => {
    const { sessionId, number } = wanted();
    return client.query("trace.turns", { sessionId, from: Math.max(number - 1, 0), count: 1 });
  });
  return () => value()?.items[0];
}

export function TurnHeading(props: { turn: TurnView }): JSX.Element {
  const text = t.traces;
  const outcome = (): string | undefined =>
    props.turn.outcome && props.turn.outcome !== "completed"
      ? t.transcript.outcomes[props.turn.outcome]
      : undefined;
  return (
    <header class={styles.heading}>
      <h2 class="truncate" title={props.turn.prompt}>
        {props.turn.prompt || text.noPrompt}
      </h2>
      <p>
        {[
          formatMoment(props.turn.start),
          t.chat.usage.tokens(formatCount(props.turn.tally.tokens.total)),
          text.cachedShare(hitRateText(props.turn.tally)),
          costText(props.turn.tally),
        ].join(" · ")}
        <Show when={outcome()}>
          <Badge tone={props.turn.outcome === "failed" ? "danger" : "warning"}>{outcome()}</Badge>
        </Show>
        <Show when={props.turn.isUndone}>
          <Badge>{text.undone}</Badge>
        </Show>
      </p>
    </header>
  );
}

/** Every turn, beside the timeline of the chosen one: at first, the last. */
export function Turns(props: {
  session: SessionSummary;
  count: number;
  revision: number;
}): JSX.Element {
  const text = t.traces;
  const { client } = useEngine();
  const query = useQuery<"turn">();
  const number = createMemo(() => Math.min(query.number("turn") || props.count, props.count));
  const turn = createTurn(() => ({
    sessionId: props.session.id,
    number: number(),
    revision: props.revision,
  }));
  const opening = { index: Math.max(untrack(number) - 3, 0) };

  return (
    <div class={styles.turns} data-single={props.count === 1}>
      <PagedList
        label={text.figures.turns}
        empty={text.noTurns}
        revision={props.revision}
        reveal={opening}
        load={(page) => client.query("trace.turns", { sessionId: props.session.id, ...page })}
      >
        {(one) => (
          <button
            type="button"
            class={styles.turn}
            aria-current={one().number === number()}
            data-undone={one().isUndone}
            data-outcome={one().outcome}
            onClick={() => query.set({ turn: one().number })}
          >
            <span class="truncate">
              <b>{one().number}</b> {one().prompt || text.noPrompt}
            </span>
            <small>{formatDuration(one().end - one().start)}</small>
            <TimeBar time={one().time} />
          </button>
        )}
      </PagedList>
      <Show when={turn()}>
        {(shown) => (
          <section class={styles.chosen} aria-label={text.turn(shown().number)}>
            <TurnHeading turn={shown()} />
            <Show when={shown().number} keyed>
              {(shownNumber) => (
                <Timeline
                  sessionId={props.session.id}
                  turn={shown()}
                  revision={props.revision}
                  isRunning={props.session.task !== undefined && shownNumber === props.count}
                />
              )}
            </Show>
          </section>
        )}
      </Show>
    </div>
  );
}
