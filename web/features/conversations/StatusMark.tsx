import CircleAlert from "lucide-solid/icons/circle-exclamation-point";
import Hand from "lucide-solid/icons/hand";
import { Match, Switch, type JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Spinner } from "../../ui/Spinner.tsx";
import { isOutOfReach, useHome } from "../elsewhere/home.ts";
import { HomeMark } from "../elsewhere/HomeMark.tsx";
import { waitingChild } from "../subagents/children.ts";
import styles from "./ConversationRow.module.css";

export function StatusMark(props: { session: SessionSummary }): JSX.Element {
  const { sessions } = useEngine();
  const { marks } = t.conversations;
  const home = useHome(() => props.session.id);
  return (
    <Switch fallback={<HomeMark home={home()} />}>
      <Match
        when={
          props.session.task?.state === "awaiting_approval" || waitingChild(sessions, props.session)
        }
      >
        <Hand class={styles.waiting} role="img" aria-label={marks.needsApproval} />
      </Match>
      <Match when={props.session.task && !isOutOfReach(home())}>
        <span class={styles.running}>
          <Spinner label={marks.running} />
        </span>
      </Match>
      <Match when={props.session.lastOutcome === "failed"}>
        <CircleAlert class={styles.failed} role="img" aria-label={marks.failed} />
      </Match>
    </Switch>
  );
}
