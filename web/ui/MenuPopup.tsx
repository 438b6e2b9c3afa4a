import { DropdownMenu } from "@kobalte/core/dropdown-menu";
import Check from "lucide-solid/icons/check";
import { Index, Show, type JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import { classes } from "./classes.ts";
import type { MenuItem, MenuPlacement } from "./Menu.tsx";
import styles from "./MenuPopup.module.css";

interface MenuPopupProps {
  anchor: HTMLElement;
  label: string;
  items: MenuItem[];
  placement: MenuPlacement;
  onClose: () => void;
}

export default function MenuPopup(props: MenuPopupProps): JSX.Element {
  function close(): void {
    const anchor = props.anchor;
    props.onClose();
    anchor.focus();
  }

  // Closing comes first, so that an item can move focus somewhere else.
  function select(item: MenuItem): void {
    close();
    item.onSelect();
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Choosing moves the focus, and the same key press would then click whatever has it.
    if (event.key === "Enter" || event.key === " ") event.preventDefault();
    if (event.key === "Tab") close();
  }

  return (
    <DropdownMenu
      open
      modal={false}
      gutter={6}
      fitViewport
      overlap={false}
      placement={props.placement}
      getAnchorRect={() => props.anchor.getBoundingClientRect()}
      onOpenChange={close}
    >
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          class={styles.menu}
          aria-label={props.label}
          onKeyDown={onKeyDown}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onInteractOutside={(event) => {
            // A press on the button closes the menu by itself.
            if (event.target instanceof Node && props.anchor.contains(event.target)) {
              event.preventDefault();
            }
          }}
        >
          <Index each={props.items}>
            {(item) => (
              <>
                <Show when={item().separated}>
                  <DropdownMenu.Separator class={styles.separator} />
                </Show>
                <DropdownMenu.Item
                  class={classes(styles.item, item().danger && styles.danger)}
                  role={item().checked === undefined ? "menuitem" : "menuitemradio"}
                  aria-checked={item().checked}
                  closeOnSelect={false}
                  onSelect={() => select(item())}
                >
                  <Dynamic component={item().icon} />
                  <ItemText item={item()} />
                  <Show when={item().checked !== undefined}>
                    <Check class={styles.check} />
                  </Show>
                </DropdownMenu.Item>
              </>
            )}
          </Index>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu>
  );
}

/** A choice is named by its value. An action is named by all that it shows, as a button is. */
function ItemText(props: { item: MenuItem }): JSX.Element {
  const isChoice = (): boolean => props.item.checked !== undefined;
  return (
    <div class={styles.text}>
      <Dynamic component={isChoice() ? DropdownMenu.ItemLabel : "div"}>{props.item.label}</Dynamic>
      <Show when={props.item.description}>
        <Dynamic
          component={isChoice() ? DropdownMenu.ItemDescription : "div"}
          class={styles.description}
        >
          {props.item.description}
        </Dynamic>
      </Show>
    </div>
  );
}
