import { For, type JSX } from "solid-js";
import type { TimeSplit } from "../../../worker/protocol/trace-views.ts";
import { t } from "../../strings/index.ts";
import { formatDuration } from "../../ui/format.ts";
import styles from "./Timeline.module.css";

const TIME_PARTS = ["model", "approval", "tool", "retry", "other"] as const;

export function TimeBar(props: { time: TimeSplit }): JSX.Element {
  return (
    <span class={styles.split} aria-hidden="true">
      <For each={TIME_PARTS}>
        {(part) => <i data-activity={part} style={{ "flex-grow": props.time[part] }} />}
      </For>
    </span>
  );
}

export function TimeLegend(props: { time: TimeSplit }): JSX.Element {
  return (
    <p class={styles.legend}>
      <For each={TIME_PARTS.filter((part) => part !== "retry" || props.time.retry > 0)}>
        {(part) => (
          <span>
            <i data-activity={part} />
            {t.traces.activities[part]} <b>{formatDuration(props.time[part])}</b>
          </span>
        )}
      </For>
    </p>
  );
}
