import { createSignal, onMount, untrack, type JSX } from "solid-js";
import type { Result } from "../../worker/protocol/failure.ts";
import { Button } from "./Button.tsx";
import { Dialog } from "./Dialog.tsx";
import { Field, Input } from "./Field.tsx";
import { createSubmission } from "./submission.ts";

export interface Naming {
  title: string;
  label: string;
  confirmLabel: string;
  hint?: string;
  initial?: string;
  /** The part of `initial` that typing replaces; all of it unless given. */
  selected?: [start: number, end: number];
  apply: (name: string) => Promise<Result<unknown>>;
}

/** Asks for a name, and stays open with the reason if it is refused. */
export function NameDialog(props: { naming: Naming; onClose: () => void }): JSX.Element {
  const { initial = "", selected = [0, initial.length] } = untrack(() => props.naming);
  const [name, setName] = createSignal(initial);
  let input: HTMLInputElement | undefined;
  onMount(() => input?.setSelectionRange(selected[0], selected[1]));

  const { busy, error, clearError, submit } = createSubmission(
    () => props.naming.apply(name().trim()),
    () => props.onClose(),
  );

  return (
    <Dialog
      title={props.naming.title}
      actions={
        <Button type="submit" variant="primary" busy={busy()} disabled={name().trim() === ""}>
          {props.naming.confirmLabel}
        </Button>
      }
      onSubmit={submit}
      onCancel={() => props.onClose()}
    >
      <Field label={props.naming.label} hint={props.naming.hint} error={error()}>
        {(control) => (
          <Input
            {...control}
            ref={(element) => (input = element)}
            value={name()}
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            onInput={(event) => {
              setName(event.currentTarget.value);
              clearError();
            }}
          />
        )}
      </Field>
    </Dialog>
  );
}
