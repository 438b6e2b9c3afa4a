import { createSignal, For, Show, type JSX } from "solid-js";
import type { ModelRef } from "../../../worker/protocol/model.ts";
import { WEBCONTAINER } from "../../../worker/protocol/runtime-offers.ts";
import { useEngine } from "../../client/engine.ts";
import { Field, Input, Select } from "../../ui/Field.tsx";
import { t } from "../../strings/index.ts";
import { Toggle } from "../../ui/Toggle.tsx";
import { useOffer } from "../runtimes/offers.ts";

interface ChooserProps {
  label: string;
  value: string;
  options: { value: string; label: string }[];
  onChange: (value: string) => void;
}

export function Chooser(props: ChooserProps): JSX.Element {
  return (
    <Field label={props.label}>
      {(control) => (
        <Select {...control} onChange={(event) => props.onChange(event.currentTarget.value)}>
          <For each={props.options}>
            {({ value, label }) => (
              <option value={value} selected={value === props.value}>
                {label}
              </option>
            )}
          </For>
        </Select>
      )}
    </Field>
  );
}

interface ModelChooserProps {
  label: string;
  /** Names the model that is used when none is chosen. */
  usual: string;
  onChange: (model: ModelRef | undefined) => void;
}

export function ModelChooser(props: ModelChooserProps): JSX.Element {
  const { models } = useEngine();
  const [place, setPlace] = createSignal("");
  function choose(value: string): void {
    const chosen = setPlace(value) ? models.list()?.[Number(value)] : undefined;
    props.onChange(chosen && { provider: chosen.provider, model_id: chosen.model_id });
  }
  return (
    <Chooser
      label={props.label}
      value={place()}
      options={[
        { value: "", label: props.usual },
        ...(models.list() ?? []).map(({ name }, at) => ({ value: String(at), label: name })),
      ]}
      onChange={choose}
    />
  );
}

/** It draws nothing where WebContainer is turned off. */
export function ContainerToggle(props: { onChange: (runtime?: string) => void }): JSX.Element {
  const offer = useOffer(() => WEBCONTAINER);
  const [isChosen, setChosen] = createSignal(false);

  return (
    <Show when={offer() && offer()?.state !== "off"}>
      <Toggle
        label={t.benchmarks.run.container}
        checked={isChosen()}
        onChange={(checked) => props.onChange(setChosen(checked) ? WEBCONTAINER : undefined)}
      />
    </Show>
  );
}

interface CountProps {
  label: string;
  hint?: string;
  initial: number;
  max: number;
  onChange: (count: number) => void;
}

export function Count(props: CountProps): JSX.Element {
  return (
    <Field label={props.label} hint={props.hint}>
      {(control) => (
        <Input
          {...control}
          type="number"
          required
          min={1}
          max={props.max}
          value={props.initial}
          onInput={(event) => props.onChange(event.currentTarget.valueAsNumber)}
        />
      )}
    </Field>
  );
}

interface CapProps {
  hint?: string;
  initial?: number;
  onChange: (dollars: number | undefined) => void;
}

export function Cap(props: CapProps): JSX.Element {
  const text = t.benchmarks.run;
  return (
    <Field label={text.cap} hint={props.hint}>
      {(control) => (
        <Input
          {...control}
          type="number"
          min={0}
          step="any"
          placeholder={text.noCap}
          value={props.initial ?? ""}
          onInput={({ currentTarget: { value } }) =>
            props.onChange(value ? Number(value) : undefined)
          }
        />
      )}
    </Field>
  );
}
