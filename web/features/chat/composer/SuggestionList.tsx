import { createEffect, For, type JSX } from "solid-js";
import { t } from "../../../strings/index.ts";
import styles from "./SuggestionList.module.css";
import type { Suggestion } from "./suggestions.ts";

interface SuggestionListProps {
  /** An option's id is this, a dash and its index. */
  id: string;
  list: Suggestion[];
  index: number;
  onChoose: (suggestion: Suggestion) => void;
}

/** Focus stays in the field throughout. */
export function SuggestionList(props: SuggestionListProps): JSX.Element {
  let list: HTMLUListElement | undefined;
  createEffect(() => list?.children[props.index]?.scrollIntoView({ block: "nearest" }));

  /** It opens to the side that has room: below on a new chat, above in a conversation. */
  function place(element: HTMLUListElement): void {
    list = element;
    queueMicrotask(() => {
      const { top = 0, bottom = 0 } = element.parentElement?.getBoundingClientRect() ?? {};
      const below = (visualViewport?.height ?? innerHeight) - bottom;
      element.dataset.below = String(below > top);
      element.style.setProperty("--room", `${Math.max(top, below)}px`);
    });
  }

  return (
    <ul
      ref={place}
      id={props.id}
      class={styles.list}
      role="listbox"
      tabIndex={0}
      aria-label={t.composer.suggestions}
      onMouseDown={(event) => event.preventDefault()}
    >
      <For each={props.list}>
        {(suggestion, index) => (
          <li
            id={`${props.id}-${index()}`}
            role="option"
            aria-selected={index() === props.index}
            onClick={() => props.onChoose(suggestion)}
          >
            <code class="truncate">
              {suggestion.label} <i>{suggestion.hint}</i>
            </code>
            <span class="truncate">{suggestion.detail}</span>
          </li>
        )}
      </For>
    </ul>
  );
}
