import { Index, Show, type JSX } from "solid-js";
import type { ScheduleFields } from "../../../worker/protocol/client/schedules.ts";
import { useEngine } from "../../client/engine.ts";
import { titleById } from "../../client/sessions.ts";
import type { Workspaces } from "../../client/workspaces.ts";
import { t } from "../../strings/index.ts";
import { Field, Select } from "../../ui/Field.tsx";

const MAX_CONVERSATIONS = 30;
const NO_MODEL = { provider: undefined, model_id: undefined };

interface Choice {
  label: string;
  fields: Partial<ScheduleFields>;
}

interface TargetProps {
  agentId: string;
  fields: ScheduleFields;
  workspaces: Workspaces;
  onChange: (changes: Partial<ScheduleFields>) => void;
}

/** Where a schedule runs, and on which model. */
export function TargetFields(props: TargetProps): JSX.Element {
  const text = t.schedules.form;
  const { sessions, models } = useEngine();

  function targets(): Choice[] {
    const fresh = (workspace?: string, name = workspace): Choice => ({
      label: name ? text.freshIn(name) : text.fresh,
      fields: { session_id: undefined, workspace },
    });
    const existing = (id: string): Choice => ({
      label: text.existing(titleById(sessions, id)),
      fields: { session_id: id, workspace: undefined, ...NO_MODEL },
    });
    const { session_id, workspace } = props.fields;
    const own = sessions.conversations().filter(({ agentId }) => agentId === props.agentId);
    return withCurrent(session_id ? existing(session_id) : fresh(workspace), [
      fresh(),
      ...(props.workspaces.list()?.named ?? []).map(({ folder, name }) => fresh(folder, name)),
      ...own.slice(0, MAX_CONVERSATIONS).map(({ id }) => existing(id)),
    ]);
  }

  function modelChoices(): Choice[] {
    const { provider, model_id } = props.fields;
    return withCurrent({ label: model_id ?? "", fields: { provider, model_id } }, [
      { label: text.defaultModel, fields: NO_MODEL },
      ...(models.list() ?? []).map((model) => ({
        label: model.name,
        fields: { provider: model.provider, model_id: model.model_id },
      })),
    ]);
  }

  /** A file may name what is not on offer, and the form must still show it. */
  function withCurrent(current: Choice, choices: Choice[]): Choice[] {
    return choices.some(isChosen) ? choices : [...choices, current];
  }

  function isChosen({ fields }: Choice): boolean {
    const current: Record<string, unknown> = props.fields;
    return Object.entries(fields).every(([key, value]) => current[key] === value);
  }

  const picker = (label: string, choices: () => Choice[]): JSX.Element => (
    <Field label={label}>
      {(control) => (
        <Select
          {...control}
          onChange={(event) =>
            props.onChange(choices()[event.currentTarget.selectedIndex]?.fields ?? {})
          }
        >
          <Index each={choices()}>
            {(choice) => <option selected={isChosen(choice())}>{choice().label}</option>}
          </Index>
        </Select>
      )}
    </Field>
  );

  return (
    <>
      {picker(text.target, targets)}
      <Show when={!props.fields.session_id}>{picker(text.model, modelChoices)}</Show>
    </>
  );
}
