import { createUniqueId, Show, type JSX } from "solid-js";
import { t } from "../strings/index.ts";
import { Button } from "./Button.tsx";
import styles from "./Progress.module.css";

interface ProgressProps {
  label: string;
  /** Such as "3 of 12". */
  detail?: string;
  /** From 0 to 1. Left out when it is not known. */
  share?: number;
  onCancel?: () => void;
}

export function Progress(props: ProgressProps): JSX.Element {
  const id = createUniqueId();
  return (
    <div class={styles.progress}>
      <span id={id} class="truncate">
        {props.label}
      </span>
      <span class={styles.detail}>{props.detail}</span>
      <Show when={props.onCancel}>
        <Button size="sm" onClick={() => props.onCancel?.()}>
          {t.common.cancel}
        </Button>
      </Show>
      <progress
        aria-labelledby={id}
        {...(props.share === undefined ? {} : { "attr:value": props.share })}
      />
    </div>
  );
}
