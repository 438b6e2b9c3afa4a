import { Show, type JSX } from "solid-js";
import {
  CONFIDENCE,
  type PairedCase,
  type PairedComparison,
  signedPoints,
} from "../../../../worker/protocol/comparison.ts";
import type { Round } from "../../../../worker/protocol/optimising.ts";
import { t } from "../../../strings/index.ts";
import { Badge } from "../../../ui/Badge.tsx";
import { ButtonLink } from "../../../ui/Button.tsx";
import { Card } from "../../../ui/Card.tsx";
import { formatShare } from "../../../ui/format.ts";
import shared from "../../agents/Agents.module.css";
import { traceHref } from "../../traces/address.ts";
import { Table } from "../../traces/Table.tsx";
import { formatScore } from "../wording.ts";
import { Changes } from "./Changes.tsx";
import styles from "./Optimise.module.css";

const text = t.optimise;

function figures({ before, after, difference }: Omit<PairedCase, "case">): string[] {
  return [formatScore(before), formatScore(after), signedPoints(difference)];
}

function groupRow(name: string, group?: PairedComparison): string[][] {
  return group ? [[name, ...figures(group)]] : [];
}

function intervalOf({ decision }: Round): string | undefined {
  const interval = decision?.visible?.interval;
  if (!interval) return undefined;
  if (interval.low === interval.high) return t.benchmarks.compare.noNoise;
  return text.interval(formatShare(CONFIDENCE), [interval.low, interval.high].map(signedPoints));
}

/** `children` is its progress, while it is under way. */
export function RoundCard(props: {
  nth: number;
  round: Round;
  children?: JSX.Element;
}): JSX.Element {
  const groups = (): string[][] => [
    ...groupRow(text.visible, props.round.decision?.visible),
    ...groupRow(text.heldOut, props.round.decision?.heldOut),
  ];
  const cases = (): string[][] => {
    const { visible, heldOut } = props.round.decision ?? {};
    const all = [...(visible?.cases ?? []), ...(heldOut?.cases ?? [])];
    return all.map((one) => [one.case, ...figures(one)]);
  };

  function verdict(outcome: NonNullable<Round["outcome"]>): string {
    return outcome === "kept" ? text.keptAs(props.round.to ?? 0) : text.outcomes[outcome];
  }

  return (
    <Card
      title={text.round(props.nth)}
      badges={
        <Show when={props.round.outcome}>
          {(outcome) => (
            <Badge tone={outcome() === "kept" ? "success" : undefined}>{verdict(outcome())}</Badge>
          )}
        </Show>
      }
      actions={
        <Show when={props.round.sessionId}>
          {(id) => (
            <ButtonLink size="sm" variant="ghost" href={traceHref(id())}>
              {text.trace}
            </ButtonLink>
          )}
        </Show>
      }
    >
      <Show when={props.round.summary}>
        <p class={styles.summary} dir="auto">
          {props.round.summary}
        </p>
      </Show>
      <Show when={props.round.outcome} fallback={props.children}>
        {(outcome) => (
          <p class={styles.muted}>
            {text.reasons[outcome()]} {props.round.problem ?? intervalOf(props.round)}
          </p>
        )}
      </Show>
      <Show when={groups().length > 0}>
        <Table label={text.round(props.nth)} head={text.columns} rows={groups()} />
      </Show>
      <Show when={props.round.changes.length > 0}>
        <details class={styles.details}>
          <summary>{text.details}</summary>
          <div class={shared.stack}>
            <Changes changes={props.round.changes} />
            <Show when={cases().length > 0}>
              <Table label={text.details} head={text.columns} rows={cases()} />
            </Show>
          </div>
        </details>
      </Show>
    </Card>
  );
}
