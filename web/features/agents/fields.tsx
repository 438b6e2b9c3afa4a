// Controls for one key each. They save as they are left, and an empty one takes the default.
import { createMemo, createSignal, For, Match, Show, Switch, type JSX } from "solid-js";
import { t } from "../../strings/index.ts";
import { Callout } from "../../ui/Callout.tsx";
import { Field, Input, Select } from "../../ui/Field.tsx";
import { ProblemList } from "../../ui/ProblemList.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { toast } from "../../ui/toast.ts";
import { LongText } from "./LongText.tsx";
import { type Settings, textOf } from "./settings.ts";

interface SettingProps {
  settings: Settings;
  name: keyof typeof t.agents.keys;
}

/** Draws its children once the settings are known, under the reason if they cannot be read. */
export function WithSettings(props: { settings: Settings; children: JSX.Element }): JSX.Element {
  return (
    <Switch fallback={<Loading />}>
      <Match when={props.settings.failure()}>
        {(failure) => <Callout tone="danger">{failure().message}</Callout>}
      </Match>
      <Match when={props.settings.view()}>
        {(view) => (
          <>
            <Show when={view().problem}>
              <Callout tone="danger" title={t.agents.brokenTitle}>
                {view().problem} {t.agents.brokenText}
              </Callout>
            </Show>
            <ProblemList title={t.agents.ignoredTitle} problems={view().ignored ?? []} />
            {props.children}
          </>
        )}
      </Match>
    </Switch>
  );
}

function createSaver(props: SettingProps): {
  error: () => string | undefined;
  refuse: (reason: string) => void;
  save: (value: unknown) => Promise<void>;
} {
  const [error, setError] = createSignal<string>();
  async function save(value: unknown): Promise<void> {
    const result = await props.settings.set({ [props.name]: value });
    // The field says which file and key it is.
    setError(result.ok ? undefined : result.error.message.replace(/^.*?, key [\w.]+: /, ""));
    if (result.ok) toast(t.agents.saved);
  }
  return { error, refuse: setError, save };
}

interface LineSettingProps extends SettingProps {
  isNumber?: boolean;
  /** How the rest of the app words the stored text. */
  shownAs?: (written: string) => string;
}

export function LineSetting(props: LineSettingProps): JSX.Element {
  const { error, refuse, save } = createSaver(props);
  const written = createMemo(() => textOf(props.settings.written(props.name)));

  function take(typed: string): void {
    const value = props.isNumber ? numberIn(typed) : typed;
    if (Number.isNaN(value)) refuse(t.agents.notANumber);
    else void save(typed === "" ? undefined : value);
  }

  return (
    <Field {...t.agents.keys[props.name]} error={error()}>
      {(control) => (
        <Input
          {...control}
          value={props.shownAs?.(written()) ?? written()}
          placeholder={textOf(props.settings.usual(props.name))}
          autocomplete="off"
          onChange={(event) => take(event.currentTarget.value.trim())}
        />
      )}
    </Field>
  );
}

/** Reads 32,000 and 32k as thousands, and 0,7 as a fraction. */
function numberIn(typed: string): number {
  const plain = typed.replace(/(?<!^0)[, _](?=\d{3}(\D|$))/g, "").replace(",", ".");
  return Number(plain.replace(/k$/i, "e3"));
}

export function ChoiceSetting(
  props: SettingProps & { choices: Record<string, string> },
): JSX.Element {
  const { error, save } = createSaver(props);
  const current = (): string => textOf(props.settings.value(props.name)).toLowerCase();
  return (
    <Field {...t.agents.keys[props.name]} error={error()}>
      {(control) => (
        <Select
          {...control}
          onChange={({ currentTarget: { value } }) =>
            void save(value === textOf(props.settings.usual(props.name)) ? undefined : value)
          }
        >
          <For each={Object.keys(props.choices)}>
            {(value) => (
              <option value={value} selected={value === current()}>
                {props.choices[value]}
              </option>
            )}
          </For>
        </Select>
      )}
    </Field>
  );
}

/** Text that equals the default is not written, so that it follows later defaults. */
export function PromptSetting(props: SettingProps): JSX.Element {
  const usual = (): string => textOf(props.settings.usual(props.name));
  const save = (text: string): ReturnType<Settings["set"]> =>
    props.settings.set({ [props.name]: text.trim() === "" || text === usual() ? undefined : text });
  return (
    <LongText
      {...t.agents.keys[props.name]}
      stored={textOf(props.settings.value(props.name))}
      onSave={save}
      onReset={props.settings.written(props.name) === undefined ? undefined : () => save("")}
    />
  );
}
