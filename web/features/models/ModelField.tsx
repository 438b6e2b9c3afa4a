import { createEffect, createMemo, createUniqueId, For, Show, type JSX } from "solid-js";
import type { ModelFacts } from "../../../worker/protocol/client/models.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Field, Input } from "../../ui/Field.tsx";
import { isComposing } from "../../ui/keys.ts";
import { VERBATIM } from "./fields.tsx";
import { describeFigures } from "./figures.ts";
import type { ModelForm } from "./form.ts";
import styles from "./ModelField.module.css";

interface ModelFieldProps {
  form: ModelForm;
  placeholder?: string;
}

/** The model's name, which may be anything, above a list that it narrows and that fills it in. */
export function ModelField(props: ModelFieldProps): JSX.Element {
  const say = t.models.form;
  const listId = createUniqueId();
  let list: HTMLUListElement | undefined;

  const typed = (): string => props.form.values.modelId.trim();
  const shown = createMemo<ModelFacts[]>((before) => {
    const all = props.form.choices();
    if (!all.some(({ id }) => id === typed())) return all.filter((one) => matches(one, typed()));
    // Choosing from a narrowed list leaves it narrowed, so that it does not jump under the hand.
    const isNarrowed = before.some(({ id }) => id === typed()) && before.length > 1;
    return isNarrowed && before.every((one) => all.includes(one)) ? before : all;
  }, []);
  const chosenAt = createMemo(() => shown().findIndex(({ id }) => id === typed()));

  // Only the list scrolls; `scrollIntoView` would move the page too.
  createEffect(() => {
    const option = list?.children[chosenAt()];
    if (!list || !(option instanceof HTMLElement)) return;
    const top = option.offsetTop - list.scrollTop;
    if (top >= 0 && top + option.offsetHeight <= list.clientHeight) return;
    list.scrollTop = option.offsetTop - (list.clientHeight - option.offsetHeight) / 2;
  });

  function step(event: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = by && !isComposing(event) && shown()[chosenAt() + by];
    if (!next) return;
    event.preventDefault();
    props.form.choose(next.id);
  }

  const isUnlisted = (): boolean => props.form.choices().length > 0 && shown().length === 0;

  return (
    <Field
      label={say.model}
      error={props.form.problems().modelId}
      hint={isUnlisted() ? say.unlisted : shown().some((one) => one.pricing) && t.models.pricesNote}
    >
      {(control) => (
        <>
          <div class={styles.row}>
            <Input
              {...control}
              {...VERBATIM}
              role="combobox"
              aria-autocomplete="list"
              aria-controls={listId}
              aria-expanded={shown().length > 0}
              aria-activedescendant={chosenAt() < 0 ? undefined : `${listId}-${chosenAt()}`}
              placeholder={props.placeholder ?? say.modelPlaceholder}
              value={props.form.values.modelId}
              onInput={(event) => props.form.choose(event.currentTarget.value)}
              onKeyDown={step}
            />
            <Button busy={props.form.listing.busy()} onClick={() => void props.form.list()}>
              {say.list}
            </Button>
          </div>
          <ul
            ref={(element) => (list = element)}
            id={listId}
            role="listbox"
            aria-label={say.models}
            class={styles.list}
            hidden={shown().length === 0}
          >
            <For each={shown()}>
              {(model, at) => (
                <li
                  id={`${listId}-${at()}`}
                  role="option"
                  aria-selected={at() === chosenAt()}
                  onClick={() => props.form.choose(model.id)}
                >
                  <span class="truncate" title={model.name}>
                    {model.id}
                  </span>
                  <Show when={describeFigures(model)}>{(text) => <small>{text()}</small>}</Show>
                </li>
              )}
            </For>
          </ul>
        </>
      )}
    </Field>
  );
}

function matches({ id, name = "" }: ModelFacts, search: string): boolean {
  const text = `${id} ${name}`.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
