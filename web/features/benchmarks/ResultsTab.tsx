import FlaskConical from "lucide-solid/icons/flask-conical";
import { For, Show, type JSX } from "solid-js";
import { type Evaluation, FULL_SCORE, type Measures } from "../../../worker/protocol/benchmarks.ts";
import type { RunProgress } from "../../../worker/protocol/client/benchmarks.ts";
import { t } from "../../strings/index.ts";
import { useQuery } from "../../ui/address-query.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { Section } from "../../ui/Page.tsx";
import { ProblemList } from "../../ui/ProblemList.tsx";
import { Table } from "../traces/Table.tsx";
import styles from "./Benchmarks.module.css";
import { EvaluationChooser } from "./EvaluationChooser.tsx";
import { RunChips } from "./RunChips.tsx";
import type { BenchmarkTabProps } from "./tabs.ts";
import { formatMeasure, formatScore, MEASURES } from "./wording.ts";

export default function ResultsTab(props: BenchmarkTabProps): JSX.Element {
  const text = t.benchmarks.results;
  const query = useQuery<"evaluation">();
  const all = (): Evaluation[] => props.scoreboard.evaluations;
  const shown = (): Evaluation | undefined =>
    all().find(({ id }) => id === query.text("evaluation")) ?? all().at(-1);
  return (
    <Show
      when={shown()}
      fallback={
        <Show when={!props.hasUnfinished}>
          <EmptyState icon={FlaskConical} title={text.emptyTitle}>
            {props.benchmark.description} {text.emptyText}
          </EmptyState>
        </Show>
      }
    >
      {(evaluation) => (
        <>
          <EvaluationChooser
            label={text.evaluation}
            evaluations={all()}
            value={evaluation().id}
            onChange={(id) => query.set({ evaluation: id })}
          />
          <Scores evaluation={evaluation()} />
        </>
      )}
    </Show>
  );
}

function runsOf({ cases, unscored = [] }: Evaluation, name: string): RunProgress[] {
  const run = { case: name, isUnderWay: false };
  return [
    ...(cases.find((one) => one.case === name)?.runs ?? []).map((score) => ({
      ...run,
      score,
      sessionId: score.session_id,
    })),
    ...unscored
      .filter((one) => one.case === name)
      .map(({ problem, session_id }) => ({ ...run, problem, sessionId: session_id })),
  ];
}

function Scores(props: { evaluation: Evaluation }): JSX.Element {
  const text = t.benchmarks.results;
  const measures = (): (keyof Measures)[] =>
    MEASURES.filter((one) => props.evaluation[one] !== null);
  const losses = (): { name: string; note: string }[] =>
    props.evaluation.cases.flatMap(({ case: name, runs }) =>
      runs.flatMap(({ score, note }, at) =>
        note && score < FULL_SCORE
          ? { name: text.runName(name, at + 1, formatScore(score)), note }
          : [],
      ),
    );
  return (
    <>
      <dl class={styles.figures}>
        <For each={measures()}>
          {(measure) => (
            <div>
              <dt>{text[measure]}</dt>
              <dd>{formatMeasure(measure, props.evaluation[measure])}</dd>
            </div>
          )}
        </For>
      </dl>
      <Show when={props.evaluation.summary}>{(summary) => <p>{summary()}</p>}</Show>
      <Show when={props.evaluation.isolated === false}>
        <Callout tone="warning">{text.notIsolated}</Callout>
      </Show>
      <ProblemList
        title={text.unscored}
        problems={(props.evaluation.unscored ?? []).map((run) => `${run.case}: ${run.problem}`)}
      />
      <Table
        label={text.grid}
        head={[text.case, text.runs, ...measures().map((measure) => text[measure])]}
        rows={props.evaluation.cases.map((one) => [
          <>
            {one.case}{" "}
            <Show when={one.held_out}>
              <Badge title={t.benchmarks.heldOutHint}>{t.benchmarks.heldOut}</Badge>
            </Show>
          </>,
          <RunChips runs={runsOf(props.evaluation, one.case)} />,
          ...measures().map((measure) => formatMeasure(measure, one[measure])),
        ])}
      />
      <Show when={props.evaluation.judge}>
        {(judge) => <p class={styles.aside}>{text.judgedBy(judge().model_id)}</p>}
      </Show>
      <Show when={losses().length > 0}>
        <Section title={text.lostPoints}>
          <dl class={styles.notes}>
            <For each={losses()}>
              {({ name, note }) => (
                <div>
                  <dt>{name}</dt>
                  <dd>{note}</dd>
                </div>
              )}
            </For>
          </dl>
        </Section>
      </Show>
    </>
  );
}
