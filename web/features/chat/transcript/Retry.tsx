import RotateCw from "lucide-solid/icons/rotate-cw";
import { Show, type JSX } from "solid-js";
import type { SessionSummary } from "../../../../worker/protocol/summary.ts";
import type { RetryItem } from "../../../../worker/protocol/transcript-items.ts";
import { useEngine } from "../../../client/engine.ts";
import { t } from "../../../strings/index.ts";
import { Button } from "../../../ui/Button.tsx";
import { createNow } from "../../../ui/now.ts";
import { toastFailure } from "../../../ui/toast.ts";
import { FailureAdvice } from "../../models/FailureAdvice.tsx";
import { useObjections } from "../../elsewhere/home.ts";
import styles from "./Item.module.css";
import stepStyles from "./Step.module.css";
import { Step, type Fold } from "./Step.tsx";

/** Open with its advice while it counts down, and a single line afterwards. */
export function Retry(props: Fold & { retry: RetryItem; session: SessionSummary }): JSX.Element {
  const advice = (actions?: JSX.Element): JSX.Element => (
    <FailureAdvice
      tone="warning"
      error={props.retry.error}
      provider={props.session.settings.model.provider}
      actions={actions}
    />
  );
  return (
    <Show
      when={props.session.task && props.retry.retryAt}
      fallback={
        <Step
          icon={RotateCw}
          label={t.transcript.retry.failedTries(props.retry.attempt)}
          summary={<span class={stepStyles.glimpse}>{props.retry.error.message}</span>}
          expanded={props.expanded}
          onToggle={props.onToggle}
        >
          {advice()}
        </Step>
      }
    >
      {(retryAt) => advice(<Countdown sessionId={props.session.id} until={retryAt()} />)}
    </Show>
  );
}

function Countdown(props: { sessionId: string; until: number }): JSX.Element {
  const { client } = useEngine();
  const now = createNow(250);
  const objections = useObjections(() => props.sessionId);

  function retry(): void {
    void toastFailure(client.submit("session.retryNow", { sessionId: props.sessionId }));
  }

  return (
    <>
      <span class={styles.countdown} role="timer" aria-live="off">
        {t.transcript.retry.countdown(Math.ceil((props.until - now()) / 1000))}
      </span>
      <Button size="sm" disabled={objections.now("chat") !== undefined} onClick={retry}>
        {t.transcript.retry.now}
      </Button>
    </>
  );
}
