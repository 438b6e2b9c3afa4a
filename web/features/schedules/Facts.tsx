import { A } from "@solidjs/router";
import { Show, type JSX } from "solid-js";
import type { ScheduleView } from "../../../worker/protocol/client/schedules.ts";
import { useEngine } from "../../client/engine.ts";
import { titleById } from "../../client/sessions.ts";
import type { Workspaces } from "../../client/workspaces.ts";
import { t } from "../../strings/index.ts";
import styles from "./Schedules.module.css";
import { formatTime, rhythmOf } from "./wording.ts";

/** When and where a schedule runs, and how it last went. */
export function Facts(props: { schedule: ScheduleView; workspaces: Workspaces }): JSX.Element {
  const text = t.schedules;
  const { sessions } = useEngine();
  const time = (at: number): string => formatTime(at, props.schedule.fields.timezone);

  const other = (): string | undefined =>
    props.schedule.device?.isSelf === false ? props.schedule.device.name : undefined;

  function next(): string {
    const { next, status, fields, last } = props.schedule;
    if (next !== undefined) return time(next);
    const isWaiting = status === "unapproved" && fields.enabled && !fields.period && !last;
    return isWaiting ? text.overdue : text.none;
  }

  function target(): string {
    const { session_id, workspace, model_id } = props.schedule.fields;
    if (session_id) return titleById(sessions, session_id);
    const place = workspace && text.form.freshIn(props.workspaces.nameOf(workspace) ?? workspace);
    return [place ?? text.form.fresh, model_id].filter(Boolean).join(" · ");
  }

  function outcome(id: string): string {
    const { task, lastOutcome } = sessions.get(id) ?? {};
    if (task) return text.running;
    return lastOutcome === "completed" ? text.outcomes.completed : text.outcomes.other;
  }

  return (
    <dl class={styles.facts}>
      <Fact name={text.repeats}>{rhythmOf(props.schedule.fields)}</Fact>
      <Fact name={text.form.target}>{target()}</Fact>
      <Fact name={text.next}>{next()}</Fact>
      <Fact name={text.last}>
        <Show
          when={!other() && props.schedule.last}
          fallback={other() ? text.device.lastElsewhere(other() ?? "") : text.none}
        >
          {(last) => (
            <Show when={sessions.get(last().sessionId ?? "")} fallback={time(last().at)}>
              {(session) => (
                <>
                  <A href={`/chat/${session().id}`}>{time(last().at)}</A> · {outcome(session().id)}
                </>
              )}
            </Show>
          )}
        </Show>
      </Fact>
      <Show when={props.schedule.device}>
        <Fact name={text.device.fact}>{other() ?? text.device.self}</Fact>
      </Show>
    </dl>
  );
}

function Fact(props: { name: string; children: JSX.Element }): JSX.Element {
  return (
    <div>
      <dt>{props.name}</dt>
      <dd>{props.children}</dd>
    </div>
  );
}
