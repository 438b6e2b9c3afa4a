import Target from "lucide-solid/icons/target";
import { Show, type JSX } from "solid-js";
import { type Goal, tokensUsed } from "../../../worker/protocol/goal.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button } from "../../ui/Button.tsx";
import { formatCount } from "../../ui/format.ts";
import { toastFailure } from "../../ui/toast.ts";
import { useDevices } from "../devices/runners.ts";
import { useObjections } from "../elsewhere/home.ts";
import { continueOnRunner } from "../handover/open.ts";
import styles from "./GoalBanner.module.css";

const TONES = {
  working: "accent",
  wrappingUp: "warning",
  paused: "warning",
  complete: "success",
  blocked: "warning",
  budget_limited: "warning",
  aborted: undefined,
} as const;

export function GoalBanner(props: { session: SessionSummary; goal: Goal }): JSX.Element {
  const { client } = useEngine();
  const text = t.control.goal;
  const objections = useObjections(() => props.session.id);
  const used = (): number => tokensUsed(props.goal, props.session.spending);
  const devices = useDevices();

  function canMove(): boolean {
    const { elsewhere, handover } = props.session;
    const hasRunner = devices.runners?.some(({ rights }) => rights.includes("shell")) ?? false;
    return hasRunner && !props.goal.finished && !elsewhere && !handover;
  }

  function state(): keyof typeof TONES {
    const { finished, wrapUpAt } = props.goal;
    if (finished) return finished.outcome;
    if (!props.session.task) return "paused";
    return wrapUpAt === undefined ? "working" : "wrappingUp";
  }

  function progress(): string {
    const { rounds, budget } = props.goal;
    return text.progress(rounds, formatCount(used()), budget ? formatCount(budget) : undefined);
  }

  function submit(command: "session.continue" | "goal.end"): void {
    void toastFailure(client.submit(command, { sessionId: props.session.id }));
  }

  return (
    <section class={styles.goal} aria-label={text.label}>
      <Target />
      <span class="truncate" title={props.goal.objective.slice(0, 1000)}>
        {props.goal.objective.slice(0, 200)}
      </span>
      <small>{progress()}</small>
      <Badge tone={TONES[state()]}>{text.states[state()]}</Badge>
      <Show when={state() === "paused" && !objections.now("chat")}>
        <Show when={props.session.lastOutcome === "completed"}>
          {/* After a /compact, the transcript's last line offers no Continue. */}
          <Button size="sm" onClick={() => submit("session.continue")}>
            {t.transcript.continue}
          </Button>
        </Show>
        <Button size="sm" variant="ghost" onClick={() => submit("goal.end")}>
          {text.end}
        </Button>
      </Show>
      <Show when={canMove()}>
        <Button size="sm" variant="ghost" onClick={() => continueOnRunner(props.session)}>
          {t.handover.continue}
        </Button>
      </Show>
      <Show when={props.goal.budget}>
        {(budget) => <progress aria-label={text.budget} max={budget()} value={used()} />}
      </Show>
    </section>
  );
}
