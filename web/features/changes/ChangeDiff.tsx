import { For, Show, type JSX } from "solid-js";
import {
  type Change,
  isStored,
  type StoredVersion,
  type Version,
} from "../../../worker/protocol/checkpoints.ts";
import type { FileChange } from "../../../worker/protocol/messages.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { DiffView } from "../../ui/DiffView.tsx";
import { formatBytes } from "../../ui/format.ts";
import { Spinner } from "../../ui/Spinner.tsx";

export function ChangeDiff(props: { sessionId: string; change: Change }): JSX.Element {
  const { client } = useEngine();
  const before = (): StoredVersion | undefined => contentOf(props.change.before);
  const after = (): StoredVersion | undefined => contentOf(props.change.after);
  const diff = createAnswer(() =>
    client.query("rewind.diff", {
      sessionId: props.sessionId,
      path: props.change.path,
      before: before(),
      after: after(),
    }),
  );

  function text(): FileChange | undefined {
    const answer = diff.value();
    return answer?.kind === "text" ? answer.change : undefined;
  }

  function notes(): string[] {
    const [from, to, kind] = [before(), after(), diff.value()?.kind];
    const words = t.changes.diff;
    if (!from && !to) return [words.folder];
    const sizes = words.sizes(formatBytes(from?.size ?? 0), formatBytes(to?.size ?? 0));
    return [
      diff.failure()?.message,
      from && to && from.mode !== to.mode && words.mode(from.mode.toString(8), to.mode.toString(8)),
      kind && kind !== "text" && from?.hash !== to?.hash && `${words[kind]} ${sizes}`,
    ].filter((note) => typeof note === "string");
  }

  return (
    <Show
      when={diff.value() ?? diff.failure()}
      fallback={
        <p>
          <Spinner label={t.common.loading} />
        </p>
      }
    >
      <For each={notes()}>{(note) => <p>{note}</p>}</For>
      <Show when={text()}>{(change) => <DiffView change={change()} />}</Show>
    </Show>
  );
}

/** A copy, since a store's proxy cannot be sent to the engine. */
function contentOf(version: Version | undefined): StoredVersion | undefined {
  return isStored(version) ? { ...version } : undefined;
}
