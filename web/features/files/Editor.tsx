import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, StateEffect, type ChangeSpec } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { createEffect, createUniqueId, on, onCleanup, untrack, type JSX } from "solid-js";
import { nameOf } from "../../../worker/protocol/paths.ts";
import { t } from "../../strings/index.ts";
import { editorLook } from "./editor-look.ts";
import { extensionOf } from "./kinds.ts";
import { languageOf } from "./languages.ts";
import styles from "./Viewer.module.css";

interface EditorProps {
  path: string;
  text: string;
  /** A new object moves the cursor again, also to the same line. */
  jump?: { line?: number };
  isReadOnly?: boolean;
  onType: (text: string) => void;
}

const PROSE = ["md", "markdown", "txt"];
const fromOutside = Annotation.define<boolean>();

export default function Editor(props: EditorProps): JSX.Element {
  const hintId = createUniqueId();
  const { path, onType } = untrack(() => ({ ...props }));
  let shown = untrack(() => props.text);
  const view = new EditorView({
    doc: shown,
    extensions: [
      editorLook,
      EditorState.changeFilter.of(
        (change) => !untrack(() => props.isReadOnly) || change.annotation(fromOutside) === true,
      ),
      lineNumbers(),
      highlightActiveLine(),
      highlightSpecialChars(),
      history(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of(/^(\t| {4}| {2})(?=\S)/m.exec(shown)?.[0] ?? "  "),
      PROSE.includes(extensionOf(path)) ? EditorView.lineWrapping : [],
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      EditorView.contentAttributes.of({
        "aria-label": t.files.editor(nameOf(path)),
        "aria-describedby": hintId,
        // Checkers of accessibility take no editable element for focusable without it.
        tabindex: "0",
      }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (!docChanged || transactions.some((one) => one.annotation(fromOutside))) return;
        onType((shown = state.doc.toString()));
      }),
    ],
  });
  onCleanup(() => view.destroy());

  languageOf(path).then(
    (language) => view.dispatch({ effects: StateEffect.appendConfig.of(language) }),
    // Plain text is a fair fallback for colours that could not be fetched.
    () => {},
  );

  createEffect(() => {
    const text = props.text;
    if (text === shown) return;
    const changes = difference(shown, text);
    shown = text;
    view.dispatch({ changes, annotations: fromOutside.of(true) });
  });

  createEffect(
    on(
      () => props.jump,
      (jump) => {
        if (!jump?.line) return;
        const { doc } = view.state;
        const anchor = doc.line(Math.min(Math.max(jump.line, 1), doc.lines)).from;
        const effects = EditorView.scrollIntoView(anchor, { y: "center" });
        view.dispatch({ selection: { anchor }, effects });
      },
    ),
  );

  return (
    <div class={styles.editor}>
      {view.dom}
      <p id={hintId} hidden>
        {t.files.editorHint}
      </p>
    </div>
  );
}

/** Replacing only what differs keeps the cursor and the scroll position. */
function difference(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let [from, tail] = [0, 0];
  while (from < shorter && before[from] === after[from]) from++;
  while (tail < shorter - from && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}
