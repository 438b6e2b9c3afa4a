import ArrowUp from "lucide-solid/icons/arrow-up";
import Clock from "lucide-solid/icons/clock";
import Square from "lucide-solid/icons/square";
import Undo from "lucide-solid/icons/undo-2";
import { For, Show, type JSX } from "solid-js";
import { attempt, unwrap } from "../../../../worker/protocol/failure.ts";
import { parseMarkers } from "../../../../worker/protocol/markers.ts";
import { nameOf } from "../../../../worker/protocol/paths.ts";
import type { SessionSummary } from "../../../../worker/protocol/summary.ts";
import type { Draft } from "../../../client/drafts.ts";
import { useEngine } from "../../../client/engine.ts";
import { t } from "../../../strings/index.ts";
import { IconButton } from "../../../ui/Button.tsx";
import { Spinner } from "../../../ui/Spinner.tsx";
import { toastFailure } from "../../../ui/toast.ts";
import { runningLines } from "../../commands/shell.ts";
import { useObjections } from "../../elsewhere/home.ts";
import styles from "./Waiting.module.css";

const SHOWN_LENGTH = 300;

interface WaitingProps {
  session: SessionSummary;
  draft: Draft;
  /** Called when a button has taken its own row away. */
  onDone: () => void;
}

/** What the person has sent that has not arrived: queued messages, and a command of their own. */
export function Waiting(props: WaitingProps): JSX.Element {
  const { client } = useEngine();
  const text = t.composer.queue;
  const objections = useObjections(() => props.session.id);

  function recall(id: string): void {
    const draft = props.draft;
    const recalled = client.submit("queue.recall", { sessionId: props.session.id, id });
    void toastFailure(attempt(async () => draft.restore(unwrap(await recalled))));
    props.onDone();
  }

  function sendNow(id: string): void {
    void toastFailure(client.submit("queue.send", { sessionId: props.session.id, id }));
    props.onDone();
  }

  function stopCommand(): void {
    void toastFailure(client.submit("shell.stop", { sessionId: props.session.id }));
    props.onDone();
  }

  return (
    <>
      <Show when={runningLines[props.session.id]}>
        {(line) => (
          <div class={styles.row} role="status">
            <Spinner />
            <code class="truncate">{line()}</code>
            <IconButton
              size="sm"
              icon={Square}
              label={t.composer.shell.stop}
              onClick={stopCommand}
            />
          </div>
        )}
      </Show>
      <Show when={props.session.queue}>
        <ul class={styles.queue} aria-label={text.label}>
          <For each={props.session.queue}>
            {(message) => (
              <li class={styles.row}>
                <Clock />
                <span class="truncate" dir="auto" title={gistOf(message.text)}>
                  {gistOf(message.text)}
                </span>
                <small>{props.session.task ? text.when[message.when] : text.held}</small>
                <Show when={!props.session.task || message.when === "after_task"}>
                  <IconButton
                    size="sm"
                    icon={ArrowUp}
                    label={text.sendNow}
                    disabled={objections.now("chat") !== undefined}
                    onClick={() => sendNow(message.id)}
                  />
                </Show>
                <IconButton
                  size="sm"
                  icon={Undo}
                  label={text.recall}
                  disabled={objections.now("chat") !== undefined}
                  onClick={() => recall(message.id)}
                />
              </li>
            )}
          </For>
        </ul>
      </Show>
    </>
  );
}

function gistOf(message: string): string {
  const { text, attachments } = parseMarkers(message);
  const names = attachments.map(({ path }) => nameOf(path));
  return [text.slice(0, SHOWN_LENGTH).toWellFormed(), ...names].filter(Boolean).join(" · ");
}
