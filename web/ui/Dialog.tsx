import { createUniqueId, onCleanup, onMount, Show, type JSX } from "solid-js";
import { t } from "../strings/index.ts";
import { Button } from "./Button.tsx";
import { Callout } from "./Callout.tsx";
import { classes } from "./classes.ts";
import styles from "./Dialog.module.css";

interface DialogProps {
  title: string;
  class?: string;
  /** The buttons after Cancel. One of type `submit` also answers to Enter. */
  actions: JSX.Element;
  /** Why it was refused, if no one field is to blame. */
  refusal?: string;
  onSubmit?: () => void;
  onCancel: () => void;
  children: JSX.Element;
}

/** A form that is open for as long as it is mounted, so that it can show why it was refused. */
export function Dialog(props: DialogProps): JSX.Element {
  const id = createUniqueId();
  let dialog: HTMLDialogElement | undefined;
  let mounted = true;
  onMount(() => dialog?.showModal());
  onCleanup(() => {
    mounted = false;
    // Closing hands focus back, which removing does not.
    dialog?.close();
  });

  return (
    <dialog
      ref={(element) => (dialog = element)}
      class={classes(styles.dialog, props.class)}
      aria-labelledby={id}
      onClose={() => mounted && props.onCancel()}
    >
      <form
        class={styles.form}
        onSubmit={(event) => {
          event.preventDefault();
          props.onSubmit?.();
        }}
      >
        <h2 id={id} class={styles.title}>
          {props.title}
        </h2>
        <div class={styles.text}>{props.children}</div>
        <Show when={props.refusal}>
          <Callout tone="danger" class={styles.refusal}>
            {props.refusal}
          </Callout>
        </Show>
        <div class={styles.actions}>
          <Button onClick={() => props.onCancel()}>{t.common.cancel}</Button>
          {props.actions}
        </div>
      </form>
    </dialog>
  );
}
