import { batch, createMemo, createSignal, createUniqueId, Show, type JSX } from "solid-js";
import type { Place } from "../../../../worker/protocol/client/files.ts";
import type { Conversation } from "../../../client/conversation.ts";
import type { Draft } from "../../../client/drafts.ts";
import { t } from "../../../strings/index.ts";
import { hasTouchKeyboard, isComposing } from "../../../ui/keys.ts";
import { pastedFiles } from "../../attachments/attach.ts";
import type { PageContext } from "../../commands/list.tsx";
import { createFit } from "./fit.ts";
import { earlierPrompts } from "./history.ts";
import { SuggestionList } from "./SuggestionList.tsx";
import { createSuggestions, type Suggestion } from "./suggestions.ts";
import { type Token, tokenAt } from "./token.ts";

interface FieldProps {
  ref: (field: HTMLTextAreaElement) => void;
  draft: Draft;
  placeholder: string;
  context: () => PageContext;
  place?: Place;
  conversation?: Conversation;
  onEdit: () => void;
  onFiles: (files: File[]) => void;
  onSubmit: (asFollowUp: boolean) => void;
}

const STEPS: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

/** The text of a draft, with its completion and history. */
export function Field(props: FieldProps): JSX.Element {
  const listId = createUniqueId();
  const [field, setField] = createSignal<HTMLTextAreaElement>();
  /** Set by typing, and cleared by all else, so that a recalled message opens no menu. */
  const [typedAt, setTypedAt] = createSignal<number>();
  const token = createMemo((): Token | undefined => {
    const caret = typedAt();
    return caret === undefined ? undefined : tokenAt(props.draft.text(), caret);
  });
  const suggestions = createSuggestions(
    () => token(),
    () => props.context(),
    () => props.place,
  );
  /** The earlier message that the field shows, and how far back it is. */
  let recalled = { depth: 0, text: "" };

  createFit(field, () => props.draft.text());

  function write(text: string, caret?: number): void {
    setTypedAt(undefined);
    props.draft.set(text);
    field()?.setSelectionRange(caret ?? text.length, caret ?? text.length);
    setTypedAt(caret);
    props.onEdit();
  }

  function choose(suggestion: Suggestion, mayRun: boolean): void {
    const { from = 0, to = 0 } = token() ?? {};
    const text = props.draft.text();
    const head = text.slice(0, from) + suggestion.text;
    write(head + text.slice(to).replace(head.endsWith(" ") ? /^ / : /^/, ""), head.length);
    if (mayRun && suggestion.runs) submit(false);
  }

  function submit(asFollowUp: boolean): void {
    setTypedAt(undefined);
    props.onSubmit(asFollowUp);
  }

  /** Returns whether the menu took the key. */
  function menuKey({ key, shiftKey, altKey }: KeyboardEvent): boolean {
    const found = suggestions.found();
    const chosen = found?.list[suggestions.index()];
    if (!found || !chosen || shiftKey || altKey) return false;
    const step = STEPS[key];
    // Enter sends what is typed out in full, and never picks from a list that is out of date.
    const isTyped = found.token.kind === "path" && chosen.label === found.token.query;
    const completes = key === "Enter" && found.token === token() && !isTyped;
    // `/un` must not run `/unsafe` before the person has seen the name.
    const isAbridged =
      found.token.kind === "command" && chosen.label !== `/${found.token.query.toLowerCase()}`;
    if (step)
      suggestions.select((suggestions.index() + step + found.list.length) % found.list.length);
    else if (key === "Escape") setTypedAt(undefined);
    else if (key === "Tab" || completes) choose(chosen, completes && !isAbridged);
    else return false;
    return true;
  }

  /** Arrows leave a draft alone: they walk only from an empty field or an unchanged message. */
  function historyKey(event: KeyboardEvent, element: HTMLTextAreaElement): boolean {
    const { value, selectionStart } = element;
    const [step, conversation] = [STEPS[event.key], props.conversation];
    if (value === "") recalled = { depth: 0, text: "" };
    if (!step || !conversation || event.shiftKey || value !== recalled.text) return false;
    const isInside = selectionStart > 0 && selectionStart < value.length;
    const depth = recalled.depth - step;
    if (isInside || depth < 0) return false;
    void recall(conversation, depth, value);
    return true;
  }

  async function recall(conversation: Conversation, depth: number, shown: string): Promise<void> {
    const text = depth === 0 ? "" : (await earlierPrompts(conversation, depth))[depth - 1];
    if (text === undefined || props.draft.text() !== shown) return;
    recalled = { depth, text };
    write(text);
  }

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    if (isComposing(event)) return;
    if (menuKey(event) || historyKey(event, event.currentTarget)) return event.preventDefault();
    if (/^(?:Arrow|Home|End|Page)/.test(event.key)) setTypedAt(undefined);
    if (event.key !== "Enter" || event.shiftKey) return;
    // A touch keyboard has no Shift+Enter, so there Enter is the way to start a new line.
    if (hasTouchKeyboard() && !event.ctrlKey && !event.metaKey && !event.altKey) return;
    event.preventDefault();
    submit(event.altKey);
  }

  function onPaste(event: ClipboardEvent): void {
    const files = event.clipboardData ? pastedFiles(event.clipboardData) : [];
    if (files.length === 0) return;
    event.preventDefault();
    props.onFiles(files);
  }

  return (
    <>
      <textarea
        ref={(element) => {
          setField(element);
          props.ref(element);
        }}
        rows={1}
        dir="auto"
        aria-label={t.chat.composer.label}
        aria-autocomplete="list"
        aria-controls={suggestions.found() && listId}
        aria-activedescendant={suggestions.found() && `${listId}-${suggestions.index()}`}
        placeholder={props.placeholder}
        value={props.draft.text()}
        onInput={({ currentTarget }) => {
          const caret = currentTarget.selectionStart;
          batch(() => {
            props.draft.set(currentTarget.value);
            setTypedAt(caret);
          });
          props.onEdit();
        }}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        onClick={() => setTypedAt(undefined)}
        onBlur={() => setTypedAt(undefined)}
      />
      <Show when={suggestions.found()}>
        {(found) => (
          <SuggestionList
            id={listId}
            list={found().list}
            index={suggestions.index()}
            onChoose={(suggestion) => choose(suggestion, true)}
          />
        )}
      </Show>
    </>
  );
}
