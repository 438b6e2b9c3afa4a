import { type JSX, Show } from "solid-js";
import { t } from "../../strings/index.ts";
import { Field, Input } from "../../ui/Field.tsx";

export interface RelayChoice {
  relay: string;
  /** Asked for only once a relay has refused to do without. */
  pass?: string;
}

export function RelayFields(props: {
  choice: RelayChoice;
  hint: string;
  onChange: (choice: RelayChoice) => void;
}): JSX.Element {
  const say = t.sync.setUp;
  return (
    <>
      <Field label={say.relay} hint={props.hint}>
        {(control) => (
          <Input
            {...control}
            required
            inputmode="url"
            placeholder="https://relay.example.com"
            autocapitalize="off"
            spellcheck={false}
            value={props.choice.relay}
            onInput={(event) =>
              props.onChange({ ...props.choice, relay: event.currentTarget.value.trim() })
            }
          />
        )}
      </Field>
      <Show when={props.choice.pass !== undefined}>
        <Field label={say.pass}>
          {(control) => (
            <Input
              {...control}
              type="password"
              autocomplete="off"
              value={props.choice.pass}
              onInput={(event) =>
                props.onChange({ ...props.choice, pass: event.currentTarget.value })
              }
            />
          )}
        </Field>
      </Show>
    </>
  );
}
