import { type JSX, Show } from "solid-js";
import { isSameModel } from "../../../worker/protocol/model.ts";
import { runnerIdOf } from "../../../worker/protocol/runner-runtime.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { FormDialog } from "../../ui/FormDialog.tsx";

interface TakeBackProps {
  session: SessionSummary;
  /** The name of its home. */
  from: string;
  submitLabel: string;
  onClose: () => void;
}

export function TakeBackDialog(props: TakeBackProps): JSX.Element {
  const say = t.handover.takeBack;
  const { client, models } = useEngine();

  function notes(): string {
    const { task, jobs, settings, runtime } = props.session;
    const model = models.list()?.find((one) => isSameModel(one, settings.model));
    const lacksKey = model && !model.maskedKey && !model.runner;
    return [
      task && t.handover.notes.step,
      runnerIdOf(runtime) === undefined && t.handover.notes.leftOut,
      jobs && t.handover.notes.jobs,
      lacksKey && t.elsewhere.fork.noKey(model.name),
    ]
      .filter(Boolean)
      .join(" ");
  }

  return (
    <FormDialog
      title={say.title(props.from)}
      submitLabel={props.submitLabel}
      submit={() => client.submit("handover.takeBack", { sessionId: props.session.id })}
      onClose={() => props.onClose()}
    >
      <div>{say.text}</div>
      <Show when={notes()}>
        <div>{notes()}</div>
      </Show>
    </FormDialog>
  );
}
