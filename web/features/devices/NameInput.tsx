import type { JSX } from "solid-js";
import { t } from "../../strings/index.ts";
import { Field, Input } from "../../ui/Field.tsx";
import { RenameInput } from "../../ui/RenameInput.tsx";

const MAX_NAME_LENGTH = 60;

/** Renames a device in its row. */
export function NameInput(props: { name: string; onDone: (name?: string) => void }): JSX.Element {
  return (
    <RenameInput
      label={t.devices.newName}
      name={props.name}
      maxLength={MAX_NAME_LENGTH}
      onFinish={props.onDone}
    />
  );
}

/** Names a device in a form. */
export function NameField(props: {
  label: string;
  hint?: string;
  name: string;
  onInput: (name: string) => void;
}): JSX.Element {
  return (
    <Field label={props.label} hint={props.hint}>
      {(control) => (
        <Input
          {...control}
          required
          maxLength={MAX_NAME_LENGTH}
          value={props.name}
          onInput={(event) => props.onInput(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}
