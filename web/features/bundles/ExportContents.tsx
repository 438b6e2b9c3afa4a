import { createMemo, createSignal, For, Index, onCleanup, Show, type JSX } from "solid-js";
import type {
  ExportChoices,
  ExportPart,
  ShownPart,
} from "../../../worker/protocol/client/bundles.ts";
import { SHORTEST_REMOVED } from "../../../worker/protocol/export-formats.ts";
import { useEngine } from "../../client/engine.ts";
import { titleOf } from "../../client/sessions.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button } from "../../ui/Button.tsx";
import { Field, Input, Select } from "../../ui/Field.tsx";
import { isComposing } from "../../ui/keys.ts";
import styles from "./Export.module.css";
import { Marked } from "./Marked.tsx";

const MAX_LISTED = 200;
const FILTERED_FROM = 12;

interface ExportContentsProps {
  parts: ExportPart[];
  shown: ShownPart;
  choices: ExportChoices;
  onChange: (changes: Partial<ExportChoices>) => void;
  onShow: (part: string) => void;
}

/** All that will leave, for the person to read and to take more out of. */
export function ExportContents(props: ExportContentsProps): JSX.Element {
  const text = t.bundles.export;
  const [filter, setFilter] = createSignal("");
  const [typed, setTyped] = createSignal("");
  const [error, setError] = createSignal<string>();
  const matching = createMemo(() =>
    props.parts.filter(({ name }) => name.toLowerCase().includes(filter().toLowerCase())),
  );
  let page: HTMLPreElement | undefined;

  function takeSelection(): void {
    const selection = getSelection();
    const isWithin = [selection?.anchorNode, selection?.focusNode].every((node) =>
      page?.contains(node ?? null),
    );
    if (selection && isWithin && !selection.isCollapsed) setTyped(selection.toString());
  }
  document.addEventListener("selectionchange", takeSelection);
  onCleanup(() => document.removeEventListener("selectionchange", takeSelection));

  function remove(): void {
    const value = typed().trim();
    setError(value.length < SHORTEST_REMOVED ? text.tooShort(SHORTEST_REMOVED) : undefined);
    if (error()) return;
    props.onChange({ remove: [...new Set([...props.choices.remove, value])] });
    setTyped("");
  }

  /** A subagent goes with its conversation, and one conversation has to stay. */
  function isFixed({ id, kind }: ExportPart): boolean {
    const { sessionIds } = props.choices;
    if (kind === "conversation") return sessionIds.length === 1 || !sessionIds.includes(id);
    return kind === "subagent";
  }

  function include(id: string, isIncluded: boolean): void {
    const { omit, sessionIds } = props.choices;
    const without = (ids: string[]): string[] => ids.filter((one) => one !== id);
    if (sessionIds.includes(id)) props.onChange({ sessionIds: without(sessionIds) });
    else props.onChange({ omit: isIncluded ? without(omit) : [...omit, id] });
  }

  return (
    <div class={styles.column}>
      <Show when={props.parts.length >= FILTERED_FROM || filter()}>
        <Input
          type="search"
          aria-label={text.filter}
          placeholder={text.filter}
          onInput={({ target }) => setFilter(target.value)}
        />
      </Show>
      <ul class={styles.parts} aria-label={text.contents}>
        <Index each={matching().slice(0, MAX_LISTED)}>
          {(part) => (
            <Part
              part={part()}
              isShown={part().id === props.shown.id}
              isOmitted={props.choices.omit.includes(part().id)}
              isFixed={isFixed(part())}
              onShow={() => props.onShow(part().id)}
              onInclude={(isIncluded) => include(part().id, isIncluded)}
            />
          )}
        </Index>
        <Show when={matching().length > MAX_LISTED}>
          <li class={styles.hint}>{text.moreParts(matching().length - MAX_LISTED)}</li>
        </Show>
      </ul>
      <Show when={props.choices.format !== "atif"}>
        <ConversationAdder choices={props.choices} onChange={props.onChange} />
      </Show>
      <pre
        ref={(element) => (page = element)}
        class={styles.page}
        role="region"
        aria-label={text.text}
        tabIndex={0}
      >
        <Marked text={props.shown.text || text.noText} />
      </pre>
      <Show when={props.shown.isCut}>
        <p class={styles.hint}>{text.cut}</p>
      </Show>
      <Field label={text.alsoRemove} hint={text.alsoRemoveHint} error={error()}>
        {(control) => (
          <div class={styles.adding}>
            <Input
              {...control}
              autocomplete="off"
              spellcheck={false}
              value={typed()}
              onInput={({ target }) => setTyped(target.value)}
              onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && remove()}
            />
            <Button onClick={remove}>{text.remove}</Button>
          </div>
        )}
      </Field>
    </div>
  );
}

function ConversationAdder(props: Pick<ExportContentsProps, "choices" | "onChange">): JSX.Element {
  const { sessions } = useEngine();
  const label = t.bundles.export.addConversation;
  const others = createMemo(() =>
    sessions.shown().filter(({ id }) => !props.choices.sessionIds.includes(id)),
  );
  return (
    <Show when={others().length > 0}>
      <Select
        aria-label={label}
        onChange={({ target }) => {
          props.onChange({ sessionIds: [...props.choices.sessionIds, target.value] });
          target.value = "";
        }}
      >
        <option value="">{label}</option>
        <For each={others()}>
          {(session) => <option value={session.id}>{titleOf(session)}</option>}
        </For>
      </Select>
    </Show>
  );
}

function Part(props: {
  part: ExportPart;
  isShown: boolean;
  isOmitted: boolean;
  isFixed: boolean;
  onShow: () => void;
  onInclude: (isIncluded: boolean) => void;
}): JSX.Element {
  const text = t.bundles.export;
  const states: Partial<Record<ExportPart["state"], string>> = text.states;
  const isLeftOut = (): boolean => props.part.state === "omitted" && !props.isOmitted;
  return (
    <li data-shown={props.isShown}>
      <input
        type="checkbox"
        aria-label={text.include(props.part.name)}
        checked={!props.isOmitted && !isLeftOut()}
        disabled={props.isFixed || isLeftOut()}
        onChange={({ target }) => props.onInclude(target.checked)}
      />
      <button type="button" aria-current={props.isShown} onClick={() => props.onShow()}>
        <span class="truncate">{props.part.name}</span>
        <Show when={states[props.part.state]}>
          {(state) => <Badge tone="warning">{state()}</Badge>}
        </Show>
        <small>{text.kinds[props.part.kind]}</small>
      </button>
    </li>
  );
}
