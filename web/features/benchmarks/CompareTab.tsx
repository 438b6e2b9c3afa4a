import GitCompare from "lucide-solid/icons/git-compare";
import { For, Match, Show, Switch, type JSX } from "solid-js";
import type { Measures } from "../../../worker/protocol/benchmarks.ts";
import type { EvaluationComparison } from "../../../worker/protocol/client/benchmarks.ts";
import {
  CONFIDENCE,
  type Interval,
  type PairedComparison,
  usualBaseline,
} from "../../../worker/protocol/comparison.ts";
import { followAgents } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { useQuery } from "../../ui/address-query.ts";
import { Callout } from "../../ui/Callout.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { formatList, formatShare } from "../../ui/format.ts";
import { Section } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { Table } from "../traces/Table.tsx";
import { refOf } from "./address.ts";
import styles from "./Benchmarks.module.css";
import { EvaluationChooser } from "./EvaluationChooser.tsx";
import type { BenchmarkTabProps } from "./tabs.ts";
import { formatChange, formatMeasure, MEASURES } from "./wording.ts";

const SIDES = ["before", "after"] as const;
const TONES = { higher: "success", lower: "warning", unclear: "info" } as const;

export default function CompareTab(props: BenchmarkTabProps): JSX.Element {
  const text = t.benchmarks.compare;
  return (
    <Show
      when={props.scoreboard.evaluations.length > 1}
      fallback={
        <EmptyState icon={GitCompare} title={text.emptyTitle}>
          {text.emptyText}
        </EmptyState>
      }
    >
      <Chosen {...props} />
    </Show>
  );
}

function Chosen(props: BenchmarkTabProps): JSX.Element {
  const { client } = useEngine();
  const query = useQuery<(typeof SIDES)[number]>();
  function idOf(side: (typeof SIDES)[number]): string {
    const { evaluations } = props.scoreboard;
    const last = evaluations.at(-1);
    const usual = side === "after" ? last : last && usualBaseline(evaluations, last);
    return query.text(side) || (usual?.id ?? "");
  }
  const compared = followAgents(client, () =>
    client.query("benchmark.compare", {
      ...refOf(props.benchmark),
      before: idOf("before"),
      after: idOf("after"),
    }),
  );
  return (
    <>
      <div class={styles.columns}>
        <For each={SIDES}>
          {(side) => (
            <EvaluationChooser
              label={t.benchmarks.compare[side]}
              evaluations={props.scoreboard.evaluations}
              value={idOf(side)}
              onChange={(id) => query.set({ [side]: id })}
            />
          )}
        </For>
      </div>
      <Switch fallback={<Loading />}>
        <Match when={compared.failure()}>
          {(failure) => <Callout>{failure().message}</Callout>}
        </Match>
        <Match when={compared.value()}>
          {(comparison) => <Outcome comparison={comparison()} />}
        </Match>
      </Switch>
    </>
  );
}

function cellsOf(
  measure: keyof Measures,
  pair: Pick<PairedComparison, "before" | "after" | "difference">,
): string[] {
  return [
    ...SIDES.map((side) => formatMeasure(measure, pair[side])),
    formatChange(measure, pair.difference),
  ];
}

function rangeOf(measure: keyof Measures, { low, high }: Interval): string {
  return t.benchmarks.compare.range(formatChange(measure, low), formatChange(measure, high));
}

function explain(interval: Interval, cases: number): string {
  const text = t.benchmarks.compare;
  if (interval.low === interval.high) return text.noNoise;
  const span = text.span(rangeOf("score", interval), formatShare(CONFIDENCE));
  return `${span} ${text.basis[interval.basis](cases)}`;
}

function caveatsOf({ before, after, edited, score }: EvaluationComparison): string[] {
  const { compare: text, results } = t.benchmarks;
  const [first, second] = [before.judge?.model_id, after.judge?.model_id];
  return [
    ...(edited.length > 0 ? [text.edited(formatList(edited))] : []),
    ...(score?.unpaired.length ? [text.unpaired(formatList(score.unpaired))] : []),
    ...(first && second && first !== second ? [text.judges] : []),
    ...(before.isolated === false || after.isolated === false ? [results.notIsolated] : []),
  ];
}

function Outcome(props: { comparison: EvaluationComparison }): JSX.Element {
  const { compare: text, results } = t.benchmarks;
  const rows = (): string[][] =>
    MEASURES.flatMap((measure) => {
      const pair = props.comparison[measure];
      if (!pair) return [];
      const range = pair.interval && rangeOf(measure, pair.interval);
      return [[results[measure], ...cellsOf(measure, pair), range ?? "–"]];
    });
  return (
    <>
      <Show
        when={props.comparison.score}
        fallback={<Callout tone="warning">{text.noPairs}</Callout>}
      >
        {(score) => (
          <>
            <Callout
              tone={TONES[score().direction]}
              title={score().interval ? text.verdict[score().direction] : text.noInterval}
            >
              <Show when={score().interval}>
                {(interval) => <p>{explain(interval(), score().cases.length)}</p>}
              </Show>
            </Callout>
            <Table
              label={text.measures}
              head={[
                text.measure,
                text.before,
                text.after,
                text.difference,
                text.interval(formatShare(CONFIDENCE)),
              ]}
              rows={rows()}
            />
            <Section title={text.byCase}>
              <Table
                label={text.byCase}
                head={[results.case, text.before, text.after, text.difference]}
                rows={score().cases.map((one) => [one.case, ...cellsOf("score", one)])}
              />
            </Section>
          </>
        )}
      </Show>
      <For each={caveatsOf(props.comparison)}>
        {(caveat) => <p class={styles.aside}>{caveat}</p>}
      </For>
    </>
  );
}
