import { createMemo, createSignal, type JSX, Show } from "solid-js";
import { t } from "../../../strings/index.ts";
import styles from "./Formula.module.css";
import type { typeset } from "./typeset.ts";

const [typesetter, setTypesetter] = createSignal<{ typeset: typeof typeset }>();

interface FormulaProps {
  tex: string;
  display: boolean;
  /** As it was written, which is shown until KaTeX has loaded and when the TeX is bad. */
  raw: string;
}

export function Formula(props: FormulaProps): JSX.Element {
  const element = document.createElement("span");
  const outcome = createMemo(() => {
    const loaded = typesetter();
    // If the download fails, the source stays.
    if (!loaded) import("./typeset.ts").then(setTypesetter, () => {});
    return loaded && { fault: loaded.typeset(props.tex, props.display, element) };
  });
  const fault = (): string | undefined => {
    const cause = outcome()?.fault;
    return cause && t.content.badFormula(cause);
  };
  return (
    <span
      class={props.display ? styles.display : styles.inline}
      tabIndex={props.display ? 0 : undefined}
    >
      <Show
        when={outcome() && !fault()}
        fallback={
          <code class={styles.source} title={fault()}>
            {props.raw.trim()}
          </code>
        }
      >
        {element}
      </Show>
    </span>
  );
}
