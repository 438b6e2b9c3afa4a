import { createEffect, type JSX } from "solid-js";
import styles from "./ModelForm.module.css";

interface DisclosureProps {
  label: string;
  /** Opens it on turning true. Only the person closes it. */
  reveal?: boolean;
  children: JSX.Element;
}

export function Disclosure(props: DisclosureProps): JSX.Element {
  let details: HTMLDetailsElement | undefined;
  createEffect(() => {
    if (props.reveal && details) details.open = true;
  });
  return (
    <details ref={(element) => (details = element)} class={styles.disclosure}>
      <summary>{props.label}</summary>
      <div class={styles.form}>{props.children}</div>
    </details>
  );
}
