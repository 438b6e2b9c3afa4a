import { A, useSearchParams } from "@solidjs/router";
import Download from "lucide-solid/icons/download";
import GitBranch from "lucide-solid/icons/git-branch";
import MessageSquare from "lucide-solid/icons/message-square";
import {
  createEffect,
  createMemo,
  createSignal,
  For,
  lazy,
  Show,
  untrack,
  type JSX,
} from "solid-js";
import type { ReplayStep } from "../../../worker/protocol/replay.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { sequenceOf } from "../../../worker/protocol/transcript-items.ts";
import { type Conversation, createConversation } from "../../client/conversation.ts";
import { useEngine } from "../../client/engine.ts";
import { switchProject } from "../../client/project.ts";
import { titleOf } from "../../client/sessions.ts";
import { t } from "../../strings/index.ts";
import { Button, ButtonLink, IconButton } from "../../ui/Button.tsx";
import { FailureNote } from "../../ui/FailureNote.tsx";
import { PageHeader } from "../../ui/Page.tsx";
import { Transcript } from "../chat/transcript/Transcript.tsx";
import { ViewingContext } from "../chat/transcript/viewing.ts";
import { TraceLink } from "../traces/TraceLink.tsx";
import { ContinueDialog } from "./ContinueDialog.tsx";
import { createPlayback } from "./playback.ts";
import styles from "./Replay.module.css";
import { ReplayFiles } from "./ReplayFiles.tsx";
import { Transport } from "./Transport.tsx";

const ExportDialog = lazy(() => import("./ExportDialog.tsx"));
const PANES = ["conversation", "files"] as const;

/** It is mounted anew for another session, and `steps` is never empty. */
export function Replay(props: { session: SessionSummary; steps: ReplayStep[] }): JSX.Element {
  const { client, sessions } = useEngine();
  const text = t.bundles.replay;
  const [search] = useSearchParams();
  const { id, projectId, parentId } = untrack(() => ({ ...props.session }));
  switchProject(projectId);

  const first = untrack(() => props.steps.findLastIndex(({ start }) => start <= Number(search.at)));
  const playback = createPlayback(() => props.steps.length, first);
  const step = (): ReplayStep | undefined => props.steps[playback.index()];
  const conversation = createConversationUpTo(
    createConversation(client, id),
    () => step()?.end ?? 0,
  );
  const [pane, setPane] = createSignal<(typeof PANES)[number]>("conversation");
  const [chosen, setChosen] = createSignal<string>();
  const [dialog, setDialog] = createSignal<"export" | "continue">();
  const subagents = (): SessionSummary[] =>
    [...new Set(step()?.subagents)].flatMap((child) => sessions.get(child) ?? []);

  function openFile(path: string): void {
    setChosen(path);
    setPane("files");
  }

  function open(which: "export" | "continue"): void {
    playback.seek(playback.index());
    setDialog(which);
  }

  return (
    <>
      <PageHeader
        title={text.title(titleOf(props.session))}
        actions={
          <Show
            when={!parentId}
            fallback={
              <ButtonLink size="sm" href={`/replay/${parentId}`}>
                {text.parent}
              </ButtonLink>
            }
          >
            <TraceLink sessionId={id} />
            <IconButton
              icon={Download}
              label={t.bundles.export.open}
              onClick={() => open("export")}
            />
            <ButtonLink
              variant="ghost"
              icon={MessageSquare}
              href={`/chat/${id}`}
              aria-label={text.conversation}
              title={text.conversation}
            />
          </Show>
        }
      />
      <div class={styles.switch} role="group" aria-label={text.show}>
        <For each={PANES}>
          {(one) => (
            <button aria-pressed={pane() === one} onClick={() => setPane(one)}>
              {text.tabs[one]}
            </button>
          )}
        </For>
      </div>
      <div class={styles.panes} data-pane={pane()}>
        <div class={styles.conversation}>
          <ViewingContext.Provider value={{ isReadOnly: true, openFile }}>
            <Transcript
              session={{ ...props.session, task: undefined }}
              conversation={conversation}
              sentCount={playback.index()}
            />
          </ViewingContext.Provider>
          <FailureNote failure={conversation.failure()} />
          <For each={subagents()}>
            {(child) => (
              <A class={styles.subagent} href={`/replay/${child.id}`}>
                {text.subagent(child.settings.title)}
              </A>
            )}
          </For>
        </div>
        <ReplayFiles
          session={props.session}
          checkpoint={step()?.checkpoint}
          since={props.steps[playback.index() - 1]?.checkpoint}
          chosen={chosen()}
          onChoose={setChosen}
        />
      </div>
      <Transport steps={props.steps} playback={playback}>
        <Show when={!parentId}>
          <Button variant="primary" icon={GitBranch} onClick={() => open("continue")}>
            {text.carryOn}
          </Button>
        </Show>
      </Transport>
      <Show when={dialog() === "export"}>
        <ExportDialog sessionIds={[id]} onClose={() => setDialog(undefined)} />
      </Show>
      <Show when={dialog() === "continue" && step()}>
        {(from) => (
          <ContinueDialog
            session={props.session}
            step={from()}
            number={playback.index() + 1}
            onClose={() => setDialog(undefined)}
          />
        )}
      </Show>
    </>
  );
}

/** A replay starts at the beginning, so all pages are loaded before any is shown. */
function createConversationUpTo(whole: Conversation, end: () => number): Conversation {
  createEffect(() => {
    if (whole.rows() && whole.hasEarlier() && !whole.failure()) void whole.loadEarlier();
  });
  const rows = createMemo(() => {
    const all = whole.hasEarlier() ? undefined : whole.rows();
    const limit = end();
    return untrack(() => all?.filter((row) => sequenceOf(row()) < limit));
  });
  return { ...whole, rows, hasEarlier: () => false };
}
