import { createSignal, Show, untrack, type JSX } from "solid-js";
import { type Result, unwrap } from "../../../worker/protocol/failure.ts";
import { isSameModel, TOUR_MODEL } from "../../../worker/protocol/model.ts";
import { runnerIdOf } from "../../../worker/protocol/runner-runtime.ts";
import type { CommandContext } from "../../../worker/protocol/slash/command.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { createConversation } from "../../client/conversation.ts";
import { createDraft } from "../../client/drafts.ts";
import { useEngine } from "../../client/engine.ts";
import { switchProject } from "../../client/project.ts";
import { titleOf } from "../../client/sessions.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { hasTouchKeyboard } from "../../ui/keys.ts";
import { PageHeader } from "../../ui/Page.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { ChatAgent } from "../agents/ChatAgent.tsx";
import { RunnerBadge, RunnerNote } from "../devices/SessionRunner.tsx";
import { useObjections } from "../elsewhere/home.ts";
import { HomeBar } from "../elsewhere/HomeBar.tsx";
import { Restraint } from "../elsewhere/Restraint.tsx";
import { GoalBanner } from "../goal/GoalBanner.tsx";
import { HandoverNote } from "../handover/HandoverNote.tsx";
import { HomeActions } from "../handover/HomeActions.tsx";
import { RuleOutlet } from "../benchmarks/optimise/RuleButton.tsx";
import { Corrections } from "../corrections/Corrections.tsx";
import type { Message } from "../attachments/attach.ts";
import { Panel } from "../panel/Panel.tsx";
import { PanelToggle } from "../panel/PanelToggle.tsx";
import * as panel from "../panel/state.ts";
import { RunningProcesses } from "../processes/RunningProcesses.tsx";
import { ChildApproval } from "../subagents/ChildApproval.tsx";
import { RunningSubagents } from "../subagents/RunningSubagents.tsx";
import { TraceLink } from "../traces/TraceLink.tsx";
import { workspaceOf } from "../workspaces/destination.ts";
import { DropTarget } from "../workspaces/DropTarget.tsx";
import { Approval } from "./Approval.tsx";
import styles from "./Chat.module.css";
import { Composer } from "./composer/Composer.tsx";
import { Waiting } from "./composer/Waiting.tsx";
import { RuntimeBadge } from "./RuntimeBadge.tsx";
import { TourNote } from "./TourNote.tsx";
import { Transcript } from "./transcript/Transcript.tsx";
import { Usage } from "./Usage.tsx";

/** One conversation. It is mounted anew for another session. */
export function Chat(props: { session: SessionSummary }): JSX.Element {
  const { client } = useEngine();
  const sessionId = untrack(() => props.session.id);
  switchProject(untrack(() => props.session.projectId));
  // A copy reaches its runner through its home.
  const runner = (): string | undefined =>
    props.session.elsewhere ? undefined : runnerIdOf(props.session.runtime);
  const objections = useObjections(() => sessionId);
  const conversation = createConversation(client, sessionId);
  const draft = createDraft(sessionId);
  const [sentCount, setSentCount] = createSignal(0);
  let field: HTMLTextAreaElement | undefined;

  function send(message: Message, asFollowUp: boolean, id: string): Promise<Result<unknown>> {
    setSentCount(sentCount() + 1);
    if (!props.session.task) return client.submit("session.send", { sessionId, ...message }, id);
    const when = asFollowUp ? "after_task" : "next_turn";
    return client.submit("queue.add", { sessionId, when, ...message }, id);
  }

  function stop(): void {
    void toastFailure(client.submit("session.stop", { sessionId }));
  }

  const context = (): CommandContext => ({
    client,
    sessionId,
    agentId: props.session.agentId,
    settings: props.session.settings,
    update: (change) => client.submit("session.update", { sessionId, ...change }).then(unwrap),
    openSession() {
      setSentCount(sentCount() + 1);
      return Promise.resolve(sessionId);
    },
  });

  function refocus(): void {
    if (!hasTouchKeyboard()) field?.focus();
  }

  function announcement(): string {
    const { task, lastOutcome } = props.session;
    if (task?.state === "awaiting_approval") return t.conversations.marks.needsApproval;
    if (task) return t.transcript.working;
    return lastOutcome ? t.transcript.outcomes[lastOutcome] : "";
  }

  return (
    <div class={styles.layout}>
      <div class={styles.conversation} inert={panel.isOpen() && panel.coversPage()}>
        <PageHeader
          title={titleOf(props.session)}
          actions={
            <>
              <RunningSubagents parent={props.session} />
              <Show when={props.session.jobs}>
                <RunningProcesses sessionId={sessionId} />
              </Show>
              <ChatAgent session={props.session} />
              <Show when={!props.session.elsewhere}>
                <Show when={runner()} fallback={<RuntimeBadge runtime={props.session.runtime} />}>
                  {(id) => <RunnerBadge id={id()} />}
                </Show>
              </Show>
              <TraceLink sessionId={sessionId} />
              <PanelToggle />
            </>
          }
        />
        <Transcript session={props.session} conversation={conversation} sentCount={sentCount()} />
        <div class={styles.dock}>
          <Show when={conversation.failure()}>
            {(failure) => (
              <Callout
                tone="danger"
                title={t.chat.unreadable}
                actions={
                  <Button size="sm" onClick={() => void conversation.loadEarlier()}>
                    {t.common.tryAgain}
                  </Button>
                }
              >
                {failure().message}
              </Callout>
            )}
          </Show>
          <HomeBar
            session={props.session}
            draft={draft}
            actions={<HomeActions session={props.session} draft={draft} />}
          />
          <Show when={props.session.handover}>
            {(handover) => <HandoverNote sessionId={sessionId} handover={handover()} />}
          </Show>
          <Restraint session={props.session} />
          <Show when={runner()}>
            {(id) => <RunnerNote id={id()} isAwaited={props.session.task !== undefined} />}
          </Show>
          <Show when={isSameModel(props.session.settings.model, TOUR_MODEL)}>
            <TourNote />
          </Show>
          <Show when={props.session.goal}>
            {(goal) => <GoalBanner session={props.session} goal={goal()} />}
          </Show>
          <Show
            when={props.session.task && conversation.approval()}
            fallback={<ChildApproval parent={props.session} onAnswer={refocus} />}
            keyed
          >
            {(tool) => <Approval sessionId={sessionId} tool={tool} onAnswer={refocus} />}
          </Show>
          <Waiting session={props.session} draft={draft} onDone={refocus} />
          <Composer
            ref={(element) => (field = element)}
            draft={draft}
            placeholder={
              props.session.task
                ? t.chat.composer.placeholderBusy
                : t.chat.composer.placeholderReply
            }
            context={context()}
            place={{ sessionId }}
            conversation={conversation}
            onSend={send}
            onStop={props.session.task && !objections.soon("chat") ? stop : undefined}
          />
          <Usage session={props.session} />
        </div>
        <p class="visually-hidden" aria-live="polite">
          {t.chat.status(announcement())}
        </p>
      </div>
      <Corrections draft={draft} onCorrected={() => setSentCount(sentCount() + 1)} />
      <RuleOutlet />
      <Panel
        session={props.session}
        note={<Show when={runner()}>{(id) => <RunnerNote id={id()} />}</Show>}
      />
      <DropTarget open={workspaceOf(client, props.session)} />
    </div>
  );
}
