import { A, type AnchorProps } from "@solidjs/router";
import { Show, splitProps, type ComponentProps, type JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import styles from "./Button.module.css";
import { classes } from "./classes.ts";
import type { Icon } from "./icon.ts";
import { Spinner } from "./Spinner.tsx";

interface Look {
  /** `secondary` unless given. A screen has at most one `primary`. */
  variant?: "primary" | "secondary" | "ghost" | "danger";
  size?: "md" | "sm";
  icon?: Icon;
  class?: string;
}

const LOOK = ["variant", "size", "icon", "class"] as const;

function classOf(look: Look): string {
  const variant = styles[look.variant ?? "secondary"];
  return classes(styles.button, variant, look.size === "sm" && styles.small, look.class);
}

export interface ButtonProps extends ComponentProps<"button">, Look {
  /** Shows a spinner and refuses further presses. */
  busy?: boolean;
}

export function Button(props: ButtonProps): JSX.Element {
  const [own, rest] = splitProps(props, [...LOOK, "busy", "disabled", "children"]);

  /** `disabled` would do this too, but it throws the focus away. */
  function refuseWhileBusy(event: MouseEvent): void {
    if (!own.busy) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  return (
    <button
      type="button"
      {...rest}
      class={classOf(own)}
      disabled={own.disabled}
      aria-disabled={own.busy || rest["aria-disabled"]}
      on:click={refuseWhileBusy}
    >
      <Show when={own.busy} fallback={<Dynamic component={own.icon} />}>
        <Spinner />
      </Show>
      {own.children}
    </button>
  );
}

/** A link that looks like a button. */
export function ButtonLink(props: AnchorProps & Look): JSX.Element {
  const [own, rest] = splitProps(props, [...LOOK, "children"]);
  return (
    <A {...rest} class={classOf(own)}>
      <Dynamic component={own.icon} />
      {own.children}
    </A>
  );
}

/** `label` is both the accessible name and the tooltip. */
export function IconButton(props: ButtonProps & { icon: Icon; label: string }): JSX.Element {
  const [own, rest] = splitProps(props, ["label", "class"]);
  return (
    <Button
      variant="ghost"
      aria-label={own.label}
      title={own.label}
      {...rest}
      class={classes(styles.square, own.class)}
    />
  );
}
