import type { JSX } from "solid-js";
import type { Result } from "../../../worker/protocol/failure.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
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
  const { busy, error, submit } = createSubmission(
    () => props.onConfirm(),
    () => props.onClose(),
  );

  return (
    <Dialog
      title={props.title}
      class={styles.dialog}
      refusal={error()}
      onSubmit={() => props.ready && submit()}
      onCancel={props.onClose}
      actions={
        <Button type="submit" variant="primary" disabled={!props.ready} busy={busy()}>
          {props.confirmLabel}
        </Button>
      }
    >
      <div class={styles.body}>{props.children}</div>
    </Dialog>
  );
}
