import Bot from "lucide-solid/icons/bot";
import CircleStop from "lucide-solid/icons/circle-stop";
import { createMemo, For, Show, type JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { createConversation } from "../../client/conversation.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { IconButton } from "../../ui/Button.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { formatCost, formatCount } from "../../ui/format.ts";
import { toastFailure } from "../../ui/toast.ts";
import { Transcript } from "../chat/transcript/Transcript.tsx";
import type { TabProps } from "../panel/tabs.ts";
import { useObjections } from "../elsewhere/home.ts";
import { childrenOf, shownSubagent, showSubagent } from "./children.ts";
import styles from "./Subagents.module.css";

export default function SubagentsTab(props: TabProps): JSX.Element {
  const { client, sessions } = useEngine();
  const text = t.control.subagents;
  const children = createMemo(() => childrenOf(sessions, props.session));
  const shown = createMemo(
    () => children().find(({ id }) => id === shownSubagent()) ?? children()[0],
  );
  return (
    <Show
      when={shown()}
      fallback={
        <EmptyState icon={Bot} title={text.emptyTitle}>
          {text.empty}
        </EmptyState>
      }
    >
      <div class={styles.tree}>
        <p class={styles.root}>
          <span class="truncate">{props.session.settings.title}</span>
          <small>{figuresOf(props.session)}</small>
        </p>
        <ul aria-label={text.tab}>
          <For each={children()}>{(child) => <Row child={child} shown={child === shown()} />}</For>
        </ul>
      </div>
      <Show when={shown()} keyed>
        {(child) => {
          const conversation = createConversation(client, child.id);
          return <Transcript session={child} conversation={conversation} sentCount={0} />;
        }}
      </Show>
    </Show>
  );
}

function Row(props: { child: SessionSummary; shown: boolean }): JSX.Element {
  const { client } = useEngine();
  const { states, stop } = t.control.subagents;

  function status(): JSX.Element {
    const { task, lastOutcome } = props.child;
    if (task?.state === "awaiting_approval") return <Badge tone="warning">{states.asking}</Badge>;
    if (task) return <Badge tone="accent">{states.working}</Badge>;
    if (lastOutcome === "completed") return <Badge tone="success">{states.done}</Badge>;
    if (lastOutcome === "failed") return <Badge tone="danger">{states.failed}</Badge>;
    return <Badge>{states.unfinished}</Badge>;
  }

  const objections = useObjections(() => props.child.id);
  return (
    <li>
      <button aria-current={props.shown} onClick={() => showSubagent(props.child.id)}>
        <span class="truncate">{props.child.settings.title}</span>
        <small>{figuresOf(props.child)}</small>
        {status()}
      </button>
      <Show when={props.child.task && !objections.soon("chat")}>
        <IconButton
          size="sm"
          icon={CircleStop}
          label={stop(props.child.settings.title)}
          onClick={() =>
            void toastFailure(client.submit("session.stop", { sessionId: props.child.id }))
          }
        />
      </Show>
    </li>
  );
}

function figuresOf({ spending: { tokens, cost } }: SessionSummary): string {
  const count = t.chat.usage.tokens(formatCount(tokens.total));
  return cost === null ? count : `${count} · ${formatCost(cost)}`;
}
