import type { ComponentProps, JSX } from "solid-js";
import type { Result } from "../../worker/protocol/failure.ts";
import { Button } from "./Button.tsx";
import { Dialog } from "./Dialog.tsx";
import styles from "./FormDialog.module.css";
import { createSubmission } from "./submission.ts";

interface FormDialogProps {
  title: string;
  submitLabel: string;
  /** The dialog closes if this goes well. Otherwise it says why, and keeps what was typed. */
  submit: () => Promise<Result<unknown>>;
  onClose: () => void;
  children: JSX.Element;
}

export function FormDialog(props: FormDialogProps): JSX.Element {
  const { busy, error, submit } = createSubmission(
    () => props.submit(),
    () => props.onClose(),
  );

  return (
    <Dialog
      title={props.title}
      class={styles.dialog}
      refusal={error()}
      onSubmit={submit}
      onCancel={props.onClose}
      actions={
        <Button type="submit" variant="primary" busy={busy()}>
          {props.submitLabel}
        </Button>
      }
    >
      <div class={styles.fields}>{props.children}</div>
    </Dialog>
  );
}

/** For a command or a piece of configuration. It grows with its text. */
export function CodeArea(props: ComponentProps<"textarea">): JSX.Element {
  return (
    <textarea spellcheck={false} autocapitalize="off" required {...props} class={styles.code} />
  );
}
