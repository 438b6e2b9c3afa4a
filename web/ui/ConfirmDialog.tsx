import { createUniqueId, onMount, type JSX } from "solid-js";
import { t } from "../strings/index.ts";
import { Button } from "./Button.tsx";
import styles from "./Dialog.module.css";

interface ConfirmDialogProps {
  title: string;
  confirmLabel: string;
  danger?: boolean;
  onConfirm: () => void;
  /** Called however the dialog ends, after `onConfirm` if it was confirmed. */
  onClose: () => void;
  children: JSX.Element;
}

/** Open for as long as it is mounted. The browser traps focus in it and hands it back. */
export function ConfirmDialog(props: ConfirmDialogProps): JSX.Element {
  const id = createUniqueId();
  let dialog: HTMLDialogElement | undefined;
  onMount(() => dialog?.showModal());

  const confirm = (): void => {
    props.onConfirm();
    dialog?.close();
  };

  return (
    <dialog
      ref={(element) => (dialog = element)}
      class={styles.dialog}
      role="alertdialog"
      aria-labelledby={`${id}-title`}
      aria-describedby={`${id}-text`}
      onClose={() => props.onClose()}
    >
      <h2 id={`${id}-title`} class={styles.title}>
        {props.title}
      </h2>
      <div id={`${id}-text`} class={styles.text}>
        {props.children}
      </div>
      <div class={styles.actions}>
        <Button onClick={() => dialog?.close()}>{t.common.cancel}</Button>
        <Button variant={props.danger ? "danger" : "primary"} onClick={confirm}>
          {props.confirmLabel}
        </Button>
      </div>
    </dialog>
  );
}
