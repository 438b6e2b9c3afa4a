import Check from "lucide-solid/icons/check";
import CircleAlert from "lucide-solid/icons/circle-exclamation-point";
import CirclePause from "lucide-solid/icons/circle-pause";
import CircleStop from "lucide-solid/icons/circle-stop";
import { createSignal, Show, type JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { SessionSummary } from "../../../../worker/protocol/summary.ts";
import { sequenceOf, type TaskEndItem } from "../../../../worker/protocol/transcript-items.ts";
import { useEngine } from "../../../client/engine.ts";
import { t } from "../../../strings/index.ts";
import { Button, ButtonLink } from "../../../ui/Button.tsx";
import { CopyButton } from "../../../ui/CopyButton.tsx";
import { formatCost, formatCount, formatDuration } from "../../../ui/format.ts";
import { toastFailure } from "../../../ui/toast.ts";
import { RuleButton } from "../../benchmarks/optimise/RuleButton.tsx";
import { CorrectionButton } from "../../corrections/CorrectionButton.tsx";
import { FailureAdvice } from "../../models/FailureAdvice.tsx";
import { useObjections } from "../../elsewhere/home.ts";
import styles from "./Item.module.css";
import { useViewing } from "./viewing.ts";

const ICONS = {
  completed: Check,
  aborted: CircleStop,
  failed: CircleAlert,
  max_turns: CirclePause,
  capped: CirclePause,
  blocked: CirclePause,
  interrupted: CircleAlert,
};

interface TaskEndProps {
  end: TaskEndItem;
  session: SessionSummary;
  /** The text that the task ended with. */
  reply?: string;
  isLast: boolean;
}

export function TaskEnd(props: TaskEndProps): JSX.Element {
  const { client } = useEngine();
  const { isReadOnly } = useViewing();
  const [continuing, setContinuing] = createSignal(false);
  const objections = useObjections(() => props.session.id);
  const canContinue = (): boolean =>
    !isReadOnly &&
    !objections.now("chat") &&
    props.isLast &&
    !props.session.task &&
    props.end.outcome !== "completed";

  function figures(): string {
    const { tokens, cost } = props.end.spending;
    return [
      formatDuration(props.end.duration_ms),
      tokens.total > 0 && t.chat.usage.tokens(formatCount(tokens.total)),
      cost !== null && formatCost(cost),
    ]
      .filter(Boolean)
      .join(" · ");
  }

  async function carryOn(): Promise<void> {
    setContinuing(true);
    await toastFailure(client.submit("session.continue", { sessionId: props.session.id }));
    setContinuing(false);
  }

  return (
    <>
      <Show when={props.end.error}>
        {(error) => (
          <div class={styles.failure}>
            <FailureAdvice error={error()} provider={props.session.settings.model.provider} />
          </div>
        )}
      </Show>
      <div class={styles.end} data-outcome={props.end.outcome}>
        <span class={styles.outcome}>
          <Dynamic component={ICONS[props.end.outcome]} />
          {props.end.cap
            ? t.transcript.caps[props.end.cap]
            : t.transcript.outcomes[props.end.outcome]}
        </span>
        <span>{figures()}</span>
        <div class={styles.actions}>
          <Show when={props.reply}>
            {(reply) => <CopyButton text={reply()} label={t.transcript.copyReply} />}
          </Show>
          <Show
            when={props.reply && !isReadOnly && !props.session.parentId && !props.session.elsewhere}
          >
            <RuleButton session={props.session} at={sequenceOf(props.end)} />
          </Show>
          <CorrectionButton kind="retry" session={props.session} item={props.end} />
          <CorrectionButton kind="undo" session={props.session} item={props.end} />
          <CorrectionButton kind="fork" session={props.session} item={props.end} />
        </div>
        <Show when={canContinue()}>
          <Button size="sm" busy={continuing()} onClick={() => void carryOn()}>
            {t.transcript.continue}
          </Button>
          <Show when={props.end.outcome === "failed"}>
            <ButtonLink size="sm" variant="ghost" href="/models">
              {t.transcript.checkModels}
            </ButtonLink>
          </Show>
        </Show>
      </div>
    </>
  );
}
