import { createSignal, For, Show, untrack, type ComponentProps, type JSX } from "solid-js";
import type { ScheduleFields, ScheduleView } from "../../../worker/protocol/client/schedules.ts";
import type { Failure } from "../../../worker/protocol/failure.ts";
import { DEFAULT_AGENT } from "../../../worker/protocol/summary.ts";
import { useEngine } from "../../client/engine.ts";
import type { Workspaces } from "../../client/workspaces.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Field, Input, Select, TextArea } from "../../ui/Field.tsx";
import styles from "./Schedules.module.css";
import { TargetFields } from "./TargetFields.tsx";
import { completed } from "./wording.ts";

const TYPED = ["name", "prompt", "start_at", "timezone", "period", "end_at"] as const;
type Typed = (typeof TYPED)[number];

interface DialogProps {
  /** Absent for a new one. */
  schedule?: ScheduleView;
  agents: string[];
  nameOf: (agentId: string) => string;
  /** Whose a new one is at first. */
  agentId?: string;
  workspaces: Workspaces;
  onClose: () => void;
}

export function ScheduleDialog(props: DialogProps): JSX.Element {
  const text = t.schedules.form;
  const { client } = useEngine();
  const given = untrack(() => props.schedule);
  const [draft, setDraft] = createSignal({
    name: given?.name ?? "",
    agentId: given?.agentId ?? untrack(() => props.agentId) ?? DEFAULT_AGENT,
    ...completed(given ? given.fields : { period: "1d" }),
  });
  const [failure, setFailure] = createSignal<Failure>();
  const [busy, setBusy] = createSignal(false);
  let form: HTMLDivElement | undefined;

  const errorOf = (key: Typed): string | undefined =>
    failure()?.code === `bad_${key}` ? failure()?.message : undefined;

  function change(changes: Partial<ScheduleFields & { name: string; agentId: string }>): void {
    setDraft({ ...draft(), ...changes });
    setFailure(undefined);
  }

  async function save(): Promise<void> {
    const { name, agentId, ...fields } = draft();
    setBusy(true);
    const input = { name: given?.name ?? name.trim(), agentId, fields, isNew: !given };
    const result = await client.submit("schedule.save", input);
    setBusy(false);
    if (result.ok) props.onClose();
    else refuse(result.error);
  }

  function refuse(reason: Failure): void {
    setFailure(reason);
    // The field may have been scrolled out of view.
    form?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }

  const field = (
    key: Typed,
    label: string,
    more: ComponentProps<"input">,
    hint?: string,
  ): JSX.Element => (
    <Field label={label} hint={hint} error={errorOf(key)}>
      {(control) => (
        <Input
          {...control}
          {...more}
          // A time field that is set while it is half typed loses its other parts.
          value={untrack(draft)[key]?.replace(/(T\d\d:\d\d):00$/, "$1") ?? ""}
          onInput={(event) => change({ [key]: event.currentTarget.value })}
        />
      )}
    </Field>
  );

  return (
    <Dialog
      class={styles.dialog}
      title={given ? text.editTitle(given.name) : t.schedules.create}
      actions={
        <Button type="submit" variant="primary" busy={busy()}>
          {given?.status === "unapproved" ? text.saveAndApprove : text.save}
        </Button>
      }
      refusal={TYPED.some(errorOf) ? undefined : failure()?.message}
      onSubmit={() => void save()}
      onCancel={props.onClose}
    >
      <div ref={(element) => (form = element)} class={styles.form}>
        <Show when={!given}>
          {field("name", text.name, { required: true, autocomplete: "off" })}
          <Show when={props.agents.length > 1}>
            <Field label={text.agent}>
              {(control) => (
                <Select
                  {...control}
                  onChange={(event) =>
                    change({ agentId: event.currentTarget.value, session_id: undefined })
                  }
                >
                  <For each={props.agents}>
                    {(id) => (
                      <option value={id} selected={id === draft().agentId}>
                        {props.nameOf(id)}
                      </option>
                    )}
                  </For>
                </Select>
              )}
            </Field>
          </Show>
        </Show>
        <div class={styles.wide}>
          <Field label={text.prompt} error={errorOf("prompt")}>
            {(control) => (
              <TextArea
                {...control}
                required
                placeholder={text.promptExample}
                value={draft().prompt}
                onInput={(event) => change({ prompt: event.currentTarget.value })}
              />
            )}
          </Field>
        </div>
        {field("start_at", text.start, { type: "datetime-local", step: "any", required: true })}
        {field("timezone", text.timezone, { list: "time-zones", required: true })}
        {field("period", text.period, { autocomplete: "off" }, text.periodHint)}
        {field("end_at", text.end, { type: "datetime-local", step: "any" })}
        <TargetFields
          agentId={draft().agentId}
          fields={draft()}
          workspaces={props.workspaces}
          onChange={change}
        />
        <datalist id="time-zones">
          <For each={Intl.supportedValuesOf("timeZone")}>{(zone) => <option value={zone} />}</For>
        </datalist>
      </div>
    </Dialog>
  );
}
