import Activity from "lucide-solid/icons/activity";
import Square from "lucide-solid/icons/square";
import { createSignal, For, Show, untrack, type JSX } from "solid-js";
import type { ProcessInfo } from "../../../worker/protocol/client/processes.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button } from "../../ui/Button.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { revealHidden, terminalText } from "../../ui/plain-text.ts";
import { Loading } from "../../ui/Spinner.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { Duration, Elapsed } from "../chat/transcript/Elapsed.tsx";
import type { TabProps } from "../panel/tabs.ts";
import { useObjections } from "../elsewhere/home.ts";
import styles from "./Processes.module.css";
import { createProcesses } from "./processes.ts";

const TONES = {
  running: "accent",
  completed: "success",
  failed: "danger",
  stopped: undefined,
  lost: "warning",
} as const;

export default function ProcessesTab(props: TabProps): JSX.Element {
  const sessionId = untrack(() => props.session.id);
  const processes = createProcesses(sessionId);
  return (
    <Show when={processes()} fallback={<Loading />}>
      {(list) => (
        <Show
          when={list().length > 0}
          fallback={
            <EmptyState icon={Activity} title={t.processes.emptyTitle}>
              {t.processes.empty}
            </EmptyState>
          }
        >
          <ul class={styles.list}>
            <For each={list().toReversed()}>
              {(process) => <Row process={process} sessionId={sessionId} />}
            </For>
          </ul>
        </Show>
      )}
    </Show>
  );
}

function Row(props: { process: ProcessInfo; sessionId: string }): JSX.Element {
  const { client } = useEngine();
  const objections = useObjections(() => props.sessionId);
  const [stopping, setStopping] = createSignal(false);
  const state = (): keyof typeof TONES => props.process.ending?.outcome ?? "running";
  const output = (): string => terminalText(props.process.tail);
  let row: HTMLElement | undefined;

  async function stop(): Promise<void> {
    // The button is about to go, and focus would fall back to the top of the page.
    row?.focus();
    setStopping(true);
    const input = { sessionId: props.sessionId, processId: props.process.id };
    if (!(await toastFailure(client.submit("process.stop", input)))) setStopping(false);
  }

  function status(): string {
    const code = props.process.ending?.exit_code;
    return code ? t.transcript.tools.exitCode(code) : t.processes.states[state()];
  }

  return (
    <li ref={(element) => (row = element)} class={styles.process} tabIndex={-1}>
      <div class={styles.head}>
        <Badge tone={TONES[state()]}>{status()}</Badge>
        <code title={props.process.cmd}>{revealHidden(props.process.cmd)}</code>
        <Show when={props.process.endedAt}>
          {(endedAt) => <Duration ms={endedAt() - props.process.startedAt} />}
        </Show>
        <Show when={state() === "running"}>
          <Elapsed since={props.process.startedAt} />
          <Button
            size="sm"
            icon={Square}
            busy={stopping()}
            disabled={objections.now("chat") !== undefined}
            title={objections.now("chat")}
            aria-label={t.processes.stopLabel(props.process.cmd)}
            onClick={() => void stop()}
          >
            {t.processes.stop}
          </Button>
        </Show>
      </div>
      <Show when={state() === "lost"}>
        <p class={styles.output}>{t.processes.lost}</p>
      </Show>
      <Show when={output()}>
        <pre
          class={styles.output}
          role="group"
          aria-label={t.processes.output(props.process.cmd)}
          tabIndex={0}
        >
          {output()}
        </pre>
      </Show>
    </li>
  );
}
