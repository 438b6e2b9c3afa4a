import { createEffect, createMemo, createSignal, For, type JSX, Show, untrack } from "solid-js";
import type { RunnerView } from "../../../worker/protocol/client/devices.ts";
import {
  isScheduleOf,
  type Luggage,
  type Stranger,
} from "../../../worker/protocol/client/handover.ts";
import type { Member } from "../../../worker/protocol/client/sync.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { runnerIdOf } from "../../../worker/protocol/runner-runtime.ts";
import { APPROVAL_MODES, type ApprovalMode } from "../../../worker/protocol/settings.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Callout } from "../../ui/Callout.tsx";
import { Field, Select } from "../../ui/Field.tsx";
import { FormDialog } from "../../ui/FormDialog.tsx";
import { suggestDeviceName } from "../devices/device-name.ts";
import styles from "./Handover.module.css";
import { type Chosen, KitChoices } from "./KitChoices.tsx";
import { type Errand, finishErrand } from "./open.ts";

export interface Facts {
  luggage: Luggage;
  members: (Member & { runner?: string })[];
}

interface HandoverFormProps {
  title: string;
  errand: Errand;
  facts: Facts;
  /** At least one. */
  runners: RunnerView[];
}

export function HandoverForm(props: HandoverFormProps): JSX.Element {
  const say = t.handover;
  const { modes } = t.chat.approvalMode;
  const { client, sessions } = useEngine();
  const session = (): SessionSummary | undefined => sessions.get(props.errand.sessionId ?? "");
  const hasFolder = (): boolean => runnerIdOf(session()?.runtime) !== undefined;
  const [picked, setPicked] = createSignal<string>();
  const runner = (): RunnerView | undefined =>
    props.runners.find(({ id }) => id === picked()) ?? props.runners[0];
  const runnerId = createMemo(() => runner()?.id ?? "");
  const state = createMemo(() => runner()?.status.state);
  const [mode, setMode] = createSignal(untrack(firstMode));
  const [chosen, setChosen] = createSignal(untrack(firstChoices));
  const [strangers, setStrangers] = createSignal<Stranger[]>([]);
  let member: string | undefined;

  /** A mode that was chosen for the browser's sandbox does not carry over to a real shell. */
  function firstMode(): ApprovalMode {
    const own = session()?.settings.approval_mode ?? "read-only";
    return own === "allow-all" && !hasFolder() ? "read-only" : own;
  }

  function firstChoices(): Chosen {
    const { sessionId, approves: wanted = [] } = props.errand;
    const approves = props.facts.luggage.runnables.filter(
      (one) =>
        wanted.some(({ kind, key }) => kind === one.kind && key === one.key) ||
        (sessionId !== undefined && isScheduleOf(sessionId, one)),
    );
    return { sendsKey: false, sendsVault: false, approves, introduces: [] };
  }

  createEffect(() => {
    if (state() !== "online") return;
    void client
      .query("handover.strangers", { runner: runnerId() })
      .then((result) => setStrangers(result.ok ? result.value : []));
  });

  function purpose(name: string): string {
    const { schedule } = props.errand;
    if (schedule) return say.schedule.text(schedule, name);
    return session() ? say.text(name) : say.equip.text(name);
  }

  function notes(): string[] {
    const { task, jobs } = session() ?? {};
    const { luggage, members } = props.facts;
    const isMember = members.some((one) => one.runner === runnerId());
    const shell = runner()?.confined ? say.notes.confined : say.notes.unconfined;
    return [
      task && (task.state === "awaiting_approval" ? say.notes.question : say.notes.step),
      session() && (hasFolder() ? say.notes.sameFolder : `${say.notes.newFolder} ${shell}`),
      session() && !hasFolder() ? say.notes.leftOut : undefined,
      jobs && say.notes.jobs,
      isMember ? undefined : say.notes.holds,
      members.length === 0 ? say.notes.newSpace(runner()?.relay ?? "") : undefined,
      luggage.loopback && say.notes.loopback(luggage.loopback),
    ].filter((note) => note !== undefined);
  }

  async function submit(): Promise<Result<unknown>> {
    const { sessionId, agent, model } = props.errand;
    const name = suggestDeviceName(navigator.userAgent);
    const choices = { ...chosen(), runner: runnerId(), name };
    if (sessionId) {
      return client.submit("handover.toRunner", { ...choices, sessionId, approval_mode: mode() });
    }
    const result = await client.submit("handover.equip", { ...choices, agent, model });
    if (result.ok) member = result.value.member;
    return result;
  }

  return (
    <FormDialog
      title={props.title}
      submitLabel={(session() ?? props.errand.schedule) ? say.confirm : say.equip.confirm}
      submit={submit}
      onClose={() => finishErrand(member)}
    >
      <p>{purpose(runner()?.name ?? "")}</p>
      <Show when={props.runners.length > 1}>
        <Field label={say.runner}>
          {(control) => (
            <Select {...control} onChange={({ target }) => setPicked(target.value)}>
              <For each={props.runners}>{({ id, name }) => <option value={id}>{name}</option>}</For>
            </Select>
          )}
        </Field>
      </Show>
      <Show when={state() === "offline"}>
        <Callout tone="warning">{say.away(runner()?.name ?? "")}</Callout>
      </Show>
      <Show when={notes().length > 0}>
        <ul class={styles.notes}>
          <For each={notes()}>{(note) => <li>{note}</li>}</For>
        </ul>
      </Show>
      <Show when={session()}>
        <Field label={say.mode} hint={modes[mode()].text}>
          {(control) => (
            <Select
              {...control}
              onChange={({ target }) => setMode(APPROVAL_MODES[target.selectedIndex] ?? mode())}
            >
              <For each={APPROVAL_MODES}>
                {(one) => <option selected={one === mode()}>{modes[one].name}</option>}
              </For>
            </Select>
          )}
        </Field>
      </Show>
      <KitChoices
        luggage={props.facts.luggage}
        strangers={strangers()}
        chosen={chosen()}
        onChange={(change) => setChosen({ ...chosen(), ...change })}
      />
    </FormDialog>
  );
}
