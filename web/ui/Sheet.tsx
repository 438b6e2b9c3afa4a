import X from "lucide-solid/icons/x";
import { createUniqueId, onMount, type JSX } from "solid-js";
import { t } from "../strings/index.ts";
import { IconButton } from "./Button.tsx";
import { classes } from "./classes.ts";
import styles from "./Sheet.module.css";

interface SheetProps {
  title: string;
  class?: string;
  onClose: () => void;
  children: JSX.Element;
}

/** A dialog that shows something and asks nothing. */
export function Sheet(props: SheetProps): JSX.Element {
  const id = createUniqueId();
  let dialog: HTMLDialogElement | undefined;
  onMount(() => dialog?.showModal());
  return (
    <dialog
      ref={(element) => (dialog = element)}
      class={classes(styles.sheet, props.class)}
      aria-labelledby={id}
      onClose={() => props.onClose()}
      // Only the backdrop counts as the dialog itself.
      onClick={({ target }) => target === dialog && dialog.close()}
    >
      <header>
        <h2 id={id} class="truncate">
          {props.title}
        </h2>
        <IconButton icon={X} label={t.composer.close} onClick={() => dialog?.close()} />
      </header>
      <div class={styles.body} tabIndex={0}>
        {props.children}
      </div>
    </dialog>
  );
}
