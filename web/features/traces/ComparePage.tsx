import { A, useNavigate, useParams } from "@solidjs/router";
import Columns2 from "lucide-solid/icons/columns-2";
import { createMemo, For, Show, untrack, type JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { TraceOverview, TurnView } from "../../../worker/protocol/trace-views.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { titleOf } from "../../client/sessions.ts";
import { t } from "../../strings/index.ts";
import { useQuery } from "../../ui/address-query.ts";
import { DiffView } from "../../ui/DiffView.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { formatMoment } from "../../ui/format.ts";
import { PageHeader } from "../../ui/Page.tsx";
import { traceHref } from "./address.ts";
import { Choice } from "./Choice.tsx";
import styles from "./Compare.module.css";
import { compareRuns, setupDiff } from "./comparison.ts";
import { Inspector } from "./Inspector.tsx";
import { createRevision } from "./revision.ts";
import { Stepper } from "./Stepper.tsx";
import { Table } from "./Table.tsx";
import { Timeline } from "./Timeline.tsx";
import shared from "./Traces.module.css";
import { createTurn, TurnHeading } from "./Turns.tsx";
import { Waiting } from "./Waiting.tsx";
import { WithSession } from "./WithSession.tsx";

const text = t.traces.compare;

export default function ComparePage(): JSX.Element {
  const params = useParams<{ id: string; other?: string }>();
  const { sessions } = useEngine();
  const navigate = useNavigate();
  const options = createMemo(() =>
    sessions
      .all()
      .filter(({ id }) => id !== params.id)
      .map((one): [string, string] => [one.id, `${titleOf(one)} · ${formatMoment(one.createdAt)}`]),
  );

  return (
    <WithSession id={params.id}>
      {(first) => (
        <>
          <PageHeader title={text.heading} />
          <div class={shared.page}>
            <div class={styles.pair}>
              <p class={styles.run}>
                <b>{text.sides[0]}</b>
                <A class="truncate" href={traceHref(first.id)}>
                  {titleOf(first)}
                </A>
              </p>
              <p class={styles.run}>
                <b>{text.sides[1]}</b>
                <Choice
                  label={text.with}
                  value={params.other ?? ""}
                  options={[["", text.choose], ...options()]}
                  onChange={(id) =>
                    navigate(`${traceHref(first.id)}/compare/${id}`, { replace: true })
                  }
                />
              </p>
            </div>
            <Show
              when={sessions.get(params.other ?? "")}
              keyed
              fallback={
                <EmptyState icon={Columns2} title={text.choose}>
                  {options().length > 0 ? text.chooseText : text.noOther}
                </EmptyState>
              }
            >
              {(second) => <Comparison first={first} second={second} />}
            </Show>
          </div>
          <Inspector sessionId={first.id} />
        </>
      )}
    </WithSession>
  );
}

function Comparison(props: { first: SessionSummary; second: SessionSummary }): JSX.Element {
  const { client } = useEngine();
  const query = useQuery<"turn">();
  const number = createMemo(() => query.number("turn") || 1);
  const runs = untrack(() => [props.first, props.second]).map((session) => {
    const revision = createRevision(() => session);
    const overview = createAnswer(() => {
      revision();
      return client.query("trace.overview", { sessionId: session.id });
    });
    const turn = createTurn(() => ({
      sessionId: session.id,
      number: number(),
      revision: revision(),
    }));
    return { sessionId: session.id, revision, overview, turn };
  });
  const both = createMemo((): [TraceOverview, TraceOverview] | undefined => {
    const [a, b] = runs.map(({ overview }) => overview.value());
    return a && b && [a, b];
  });
  const lengthOf = (turn?: TurnView): number => (turn ? turn.end - turn.start : 0);
  const longestMs = createMemo(() => Math.max(...runs.map(({ turn }) => lengthOf(turn()))));

  return (
    <Show
      when={both()}
      fallback={<Waiting failure={runs.map(({ overview }) => overview.failure()).find(Boolean)} />}
    >
      {(overviews) => (
        <>
          <Table
            label={text.heading}
            head={["", ...text.sides, text.change]}
            rows={compareRuns(...overviews())}
          />
          <details class={styles.setup}>
            <summary>{text.setup}</summary>
            <Show when={setupDiff(...overviews())} fallback={<p>{text.same}</p>}>
              {(diff) => <DiffView change={{ path: text.setup, diff: diff() }} />}
            </Show>
          </details>
          <Stepper
            previous={number() - 1 || undefined}
            next={overviews().some(({ turns }) => turns > number()) ? number() + 1 : undefined}
            onStep={(turn) => query.set({ turn })}
          >
            <strong>{t.traces.turn(number())}</strong>
          </Stepper>
          <div class={styles.pair}>
            <For each={runs}>
              {({ sessionId, revision, turn }, side) => (
                <section class={styles.side} aria-label={text.sides[side()]}>
                  <Show when={turn()} fallback={<p class={shared.none}>{text.ended}</p>}>
                    {(shown) => (
                      <>
                        <TurnHeading turn={shown()} />
                        <Show when={shown().number} keyed>
                          {(_number) => (
                            <Timeline
                              sessionId={sessionId}
                              turn={shown()}
                              revision={revision()}
                              leastMs={longestMs()}
                            />
                          )}
                        </Show>
                        <Show when={shown().answer}>
                          <blockquote aria-label={text.answer} tabIndex={0}>
                            {shown().answer}
                          </blockquote>
                        </Show>
                      </>
                    )}
                  </Show>
                </section>
              )}
            </For>
          </div>
        </>
      )}
    </Show>
  );
}
