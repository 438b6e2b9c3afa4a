import { A } from "@solidjs/router";
import { Show, type JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { titleOf } from "../../client/sessions.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { formatCost, formatCount, formatMoment } from "../../ui/format.ts";
import { traceHref } from "./address.ts";
import styles from "./Traces.module.css";

export function SessionLine(props: { session: SessionSummary; agent: string }): JSX.Element {
  const text = t.traces;
  function facts(): string {
    const { settings, spending, subagents = [], length, activeAt } = props.session;
    const all = [
      formatMoment(activeAt),
      props.agent,
      settings.model.model_id,
      text.records(length),
      subagents.length > 0 && text.subagents(subagents.length),
      spending.tokens.total > 0 && t.chat.usage.tokens(formatCount(spending.tokens.total)),
      spending.cost !== null && formatCost(spending.cost),
    ];
    return all.filter(Boolean).join(" · ");
  }

  return (
    <A class={styles.session} href={traceHref(props.session.id)}>
      <span>
        <strong class="truncate">{titleOf(props.session)}</strong>
        <Show when={props.session.source}>
          {(source) => <Badge>{text.sources[source()]}</Badge>}
        </Show>
        <Show when={props.session.imported}>
          <Badge>{text.imported}</Badge>
        </Show>
        <Show when={props.session.task}>
          <Badge tone="accent">{text.running}</Badge>
        </Show>
        <Show when={!props.session.task && props.session.lastOutcome === "failed"}>
          <Badge tone="danger">{t.transcript.outcomes.failed}</Badge>
        </Show>
      </span>
      <small>{facts()}</small>
    </A>
  );
}
