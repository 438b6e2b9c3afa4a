import { useNavigate } from "@solidjs/router";
import { For, type JSX } from "solid-js";
import { attempt, unwrap } from "../../../worker/protocol/failure.ts";
import { isSameModel } from "../../../worker/protocol/model.ts";
import { runnerIdOf } from "../../../worker/protocol/runner-runtime.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { createDraft, type Draft } from "../../client/drafts.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { useDevices } from "../devices/runners.ts";
import { faultOf, useOffer } from "../runtimes/offers.ts";
import styles from "./Elsewhere.module.css";

interface ForkDialogProps {
  session: SessionSummary;
  draft: Draft;
  /** The name of the device that the conversation runs on. */
  home: string;
  onClose: () => void;
}

/** Says beforehand what a fork of a copy will lack here. The draft goes along. */
export default function ForkDialog(props: ForkDialogProps): JSX.Element {
  const say = t.elsewhere.fork;
  const { client, sessions, models } = useEngine();
  const navigate = useNavigate();
  const devices = useDevices();
  const offer = useOffer(() => props.session.runtime);

  function modelNote(): string | undefined {
    const { model } = props.session.settings;
    const own = models.list()?.find((one) => isSameModel(one, model));
    if (own?.problem) return say.unusableModel(own.name, own.problem);
    if (own) return (own.maskedKey ?? own.runner) ? undefined : say.noKey(own.name);
    const usual = models.list()?.find(({ isDefault }) => isDefault);
    return usual ? say.otherModel(model.model_id, usual.name) : say.noModel;
  }

  function filesNote(): string {
    const runner = runnerIdOf(props.session.runtime);
    if (runner === undefined) return offer() && !faultOf(offer()) ? say.files : say.otherRuntime;
    return devices.runners?.some(({ id }) => id === runner) ? say.sameFolder : say.noFolder;
  }

  const notes = (): string[] =>
    [props.session.task && say.unfinished, filesNote(), modelNote()].filter(
      (note) => note !== undefined,
    );

  async function fork(): Promise<void> {
    const draft = props.draft;
    const session = unwrap(await client.submit("session.fork", { sessionId: props.session.id }));
    const carried = createDraft(session.id);
    carried.setPins(draft.pins());
    carried.attach(draft.attached());
    carried.set(draft.text());
    sessions.apply({ type: "session", session });
    navigate(`/chat/${session.id}`);
  }

  return (
    <ConfirmDialog
      title={say.title}
      confirmLabel={say.confirm}
      onConfirm={() => void toastFailure(attempt(fork))}
      onClose={props.onClose}
    >
      <p>{say.text(props.home)}</p>
      <ul class={styles.notes}>
        <For each={notes()}>{(note) => <li>{note}</li>}</For>
      </ul>
    </ConfirmDialog>
  );
}
