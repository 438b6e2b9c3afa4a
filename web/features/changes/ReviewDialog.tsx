import { createUniqueId, onMount, Show, type JSX } from "solid-js";
import type { Result } from "../../../worker/protocol/failure.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { classes } from "../../ui/classes.ts";
import frame from "../../ui/ConfirmDialog.module.css";
import { createSubmission } from "../../ui/submission.ts";
import styles from "./ReviewDialog.module.css";

interface ReviewDialogProps {
  title: string;
  confirmLabel: string;
  ready: boolean;
  /** The dialog stays open on a failure, so that nothing typed or ticked is lost. */
  onConfirm: () => Promise<Result<unknown>>;
  onClose: () => void;
  children: JSX.Element;
}

/** Shows what a step will do before it is taken. Open for as long as it is mounted. */
export function ReviewDialog(props: ReviewDialogProps): JSX.Element {
  const id = createUniqueId();
  let dialog: HTMLDialogElement | undefined;
  onMount(() => dialog?.showModal());

  const { busy, error, submit } = createSubmission(
    () => props.onConfirm(),
    () => dialog?.close(),
  );

  function confirm(event: SubmitEvent): void {
    event.preventDefault();
    if (props.ready) submit();
  }

  return (
    <dialog
      ref={(element) => (dialog = element)}
      class={classes(frame.dialog, styles.dialog)}
      aria-labelledby={id}
      onClose={() => props.onClose()}
    >
      <form class={styles.form} onSubmit={confirm}>
        <h2 id={id}>{props.title}</h2>
        <div class={styles.body}>{props.children}</div>
        <Show when={error()}>
          <Callout tone="danger">{error()}</Callout>
        </Show>
        <div class={frame.actions}>
          <Button onClick={() => dialog?.close()}>{t.common.cancel}</Button>
          <Button type="submit" variant="primary" disabled={!props.ready} busy={busy()}>
            {props.confirmLabel}
          </Button>
        </div>
      </form>
    </dialog>
  );
}
