import { createSignal, untrack, type JSX } from "solid-js";
import type { Result } from "../../worker/protocol/failure.ts";
import { t } from "../strings/index.ts";
import { Button } from "./Button.tsx";
import { Dialog } from "./Dialog.tsx";
import { Field } from "./Field.tsx";
import { createSubmission } from "./submission.ts";
import styles from "./TextDialog.module.css";

export interface TextEdit {
  title: string;
  label: string;
  text: string;
  save: (text: string) => Promise<Result<unknown>>;
}

/** Edits a short file. It stays open, with the text, if saving is refused. */
export function TextDialog(props: { edit: TextEdit; onClose: () => void }): JSX.Element {
  const edit = untrack(() => props.edit);
  const [text, setText] = createSignal(edit.text);
  const { busy, error, submit } = createSubmission(
    () => edit.save(text()),
    () => props.onClose(),
  );

  return (
    <Dialog
      title={edit.title}
      class={styles.dialog}
      onSubmit={submit}
      onCancel={() => props.onClose()}
      actions={
        <Button type="submit" variant="primary" busy={busy()}>
          {t.memory.save}
        </Button>
      }
    >
      <Field label={edit.label} error={error()}>
        {(control) => (
          <textarea
            {...control}
            class={styles.text}
            rows={Math.min(edit.text.split("\n").length + 4, 20)}
            spellcheck={false}
            value={text()}
            onInput={({ currentTarget }) => setText(currentTarget.value)}
          />
        )}
      </Field>
    </Dialog>
  );
}
