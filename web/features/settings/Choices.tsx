import { createUniqueId, For, type JSX } from "solid-js";
import styles from "./Choices.module.css";

interface ChoicesProps<Choice> {
  label: string;
  choices: readonly Choice[];
  chosen: Choice;
  onChoose: (choice: Choice) => void;
  children: (choice: Choice) => JSX.Element;
}

/** A few radio buttons, drawn as one bar. */
export function Choices<Choice>(props: ChoicesProps<Choice>): JSX.Element {
  const name = createUniqueId();
  return (
    <div class={styles.choices} role="radiogroup" aria-label={props.label}>
      <For each={props.choices}>
        {(choice) => (
          <label class={styles.choice}>
            <input
              type="radio"
              name={name}
              checked={props.chosen === choice}
              onChange={() => props.onChoose(choice)}
            />
            {props.children(choice)}
          </label>
        )}
      </For>
    </div>
  );
}
