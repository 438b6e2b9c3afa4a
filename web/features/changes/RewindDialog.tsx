import { createSignal, Show, type JSX } from "solid-js";
import type { Result } from "../../../worker/protocol/failure.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { FailureNote } from "../../ui/FailureNote.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { Preview } from "./Preview.tsx";
import { ReviewDialog } from "./ReviewDialog.tsx";
import { askToRewind, reportRewind, type RewindRequest } from "./rewind.ts";

export default function RewindDialog(props: RewindRequest): JSX.Element {
  const { client } = useEngine();
  const words = t.changes.rewind;
  const [include, setInclude] = createSignal<string[]>([]);
  const preview = createAnswer(() =>
    client.query("rewind.preview", { sessionId: props.sessionId, checkpoint: props.checkpoint }),
  );

  async function restore(): Promise<Result<unknown>> {
    const [sessionId, checkpoint] = [props.sessionId, props.checkpoint];
    const seen = preview.value()?.seen ?? checkpoint;
    const choice = { checkpoint, seen, include: include() };
    const result = await client.submit("rewind.restore", { sessionId, ...choice });
    if (result.ok) reportRewind(sessionId, result.value);
    return result;
  }

  return (
    <ReviewDialog
      title={props.prompt ? words.title : words.undoTitle}
      confirmLabel={words.confirm}
      ready={Boolean(preview.value()?.own.length) || include().length > 0}
      onConfirm={restore}
      onClose={() => askToRewind(undefined)}
    >
      <p>{props.prompt ? words.text(props.prompt) : words.undoText}</p>
      <FailureNote failure={preview.failure()} />
      <Show when={preview.value()} fallback={preview.failure() ? undefined : <Loading />}>
        {(shown) => (
          <Preview
            sessionId={props.sessionId}
            preview={shown()}
            include={include()}
            onInclude={setInclude}
          />
        )}
      </Show>
    </ReviewDialog>
  );
}
