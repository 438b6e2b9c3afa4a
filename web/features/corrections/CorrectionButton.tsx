import GitBranch from "lucide-solid/icons/git-branch";
import Pencil from "lucide-solid/icons/pencil";
import RefreshCw from "lucide-solid/icons/refresh-cw";
import Undo2 from "lucide-solid/icons/undo-2";
import { Show, type JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { sequenceOf, type TranscriptItem } from "../../../worker/protocol/transcript-items.ts";
import { t } from "../../strings/index.ts";
import { IconButton } from "../../ui/Button.tsx";
import { useViewing } from "../chat/transcript/viewing.ts";
import { useObjections } from "../elsewhere/home.ts";
import { correct, correctionRequest, type CorrectionRequest } from "./requests.ts";

const ICONS = { edit: Pencil, retry: RefreshCw, undo: Undo2, fork: GitBranch };

interface CorrectionButtonProps {
  kind: CorrectionRequest["kind"];
  session: SessionSummary;
  item: TranscriptItem;
  class?: string;
}

/** Only a fork leaves the conversation as it is, so only it is offered during a task. */
export function CorrectionButton(props: CorrectionButtonProps): JSX.Element {
  const { isReadOnly } = useViewing();
  const objections = useObjections(() => props.session.id);
  const isOffered = (): boolean =>
    !isReadOnly &&
    !props.session.parentId &&
    (props.kind === "fork" || (!props.session.task && !objections.now("chat")));
  const isUnderWay = (): boolean => {
    const request = correctionRequest();
    return request?.kind === props.kind && request.at === sequenceOf(props.item);
  };
  return (
    <Show when={isOffered()}>
      <IconButton
        size="sm"
        class={props.class}
        icon={ICONS[props.kind]}
        label={t.corrections.actions[props.kind]}
        // The others open a dialog, which hands the focus back only to a button that is enabled.
        busy={props.kind === "fork" && isUnderWay()}
        onClick={() => {
          if (isUnderWay()) return;
          correct({ kind: props.kind, sessionId: props.session.id, at: sequenceOf(props.item) });
        }}
      />
    </Show>
  );
}
