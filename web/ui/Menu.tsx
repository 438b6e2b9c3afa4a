import Ellipsis from "lucide-solid/icons/ellipsis";
import { createSignal, lazy, Show, Suspense, type JSX } from "solid-js";
import { Button, IconButton, type ButtonProps } from "./Button.tsx";
import type { Icon } from "./icon.ts";

const MenuPopup = lazy(() => import("./MenuPopup.tsx"));

export interface MenuItem {
  label: string;
  description?: string;
  icon?: Icon;
  /** Set on every item of a choice: true for the current one, false for the others. */
  checked?: boolean;
  danger?: boolean;
  /** Draws a line above the item. */
  separated?: boolean;
  onSelect: () => void;
}

export type MenuPlacement = "bottom-start" | "bottom-end" | "top-start" | "top-end";

interface MenuProps {
  /** Names the menu and its button. */
  label: string;
  items: MenuItem[];
  placement?: MenuPlacement;
  class?: string;
  /** The button's icon, and the current value shown in it. Without a value it shows three dots. */
  icon?: Icon;
  value?: string;
  /** Why it cannot be used now. */
  objection?: string;
}

/** A plain button until it is pressed, so a long list of them costs little. */
export function Menu(props: MenuProps): JSX.Element {
  const [anchor, setAnchor] = createSignal<HTMLElement>();
  const trigger: ButtonProps = {
    size: "sm",
    variant: "ghost",
    "aria-haspopup": "menu",
    get "aria-expanded"() {
      return anchor() !== undefined;
    },
    get disabled() {
      return props.objection !== undefined;
    },
    onClick: (event) => setAnchor(anchor() ? undefined : event.currentTarget),
  };
  return (
    <>
      <Show
        when={props.value}
        fallback={
          <IconButton
            {...trigger}
            class={props.class}
            icon={props.icon ?? Ellipsis}
            label={props.label}
          />
        }
      >
        <Button
          {...trigger}
          class={props.class}
          icon={props.icon}
          title={props.objection ?? props.label}
          aria-label={props.value === props.label ? undefined : `${props.label}: ${props.value}`}
        >
          <span class="truncate">{props.value}</span>
        </Button>
      </Show>
      <Show when={anchor()} keyed>
        {(element) => (
          <Suspense>
            <MenuPopup
              anchor={element}
              label={props.label}
              items={props.items}
              placement={props.placement ?? "bottom-end"}
              onClose={() => setAnchor(undefined)}
            />
          </Suspense>
        )}
      </Show>
    </>
  );
}
