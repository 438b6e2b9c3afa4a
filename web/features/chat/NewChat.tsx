import { useNavigate } from "@solidjs/router";
import ListChecks from "lucide-solid/icons/list-checks";
import Table from "lucide-solid/icons/table";
import Terminal from "lucide-solid/icons/terminal";
import {
  createEffect,
  createMemo,
  createSignal,
  For,
  on,
  onCleanup,
  Show,
  type JSX,
} from "solid-js";
import type { Place } from "../../../worker/protocol/client/files.ts";
import { type Result, unwrap } from "../../../worker/protocol/failure.ts";
import type { CommandContext, RunSettings } from "../../../worker/protocol/slash/command.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { createAnswer } from "../../client/answer.ts";
import { createDraft } from "../../client/drafts.ts";
import { useEngine } from "../../client/engine.ts";
import { project } from "../../client/project.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { FailureNote } from "../../ui/FailureNote.tsx";
import { Page } from "../../ui/Page.tsx";
import { AgentPicker, createAgentChoice } from "../agents/AgentPicker.tsx";
import type { Message } from "../attachments/attach.ts";
import { RunnerBar } from "../devices/RunnerBar.tsx";
import { createRuntimeChoice, RuntimePicker } from "../runtimes/RuntimePicker.tsx";
import { createWorkspaceChoice } from "../workspaces/choice.ts";
import { WorkspaceBar } from "../workspaces/WorkspaceBar.tsx";
import { Composer } from "./composer/Composer.tsx";
import styles from "./NewChat.module.css";

const IDEAS = [
  { name: "script", icon: Terminal },
  { name: "data", icon: Table },
  { name: "plan", icon: ListChecks },
] as const;

export default function NewChat(): JSX.Element {
  const { client, sessions, models } = useEngine();
  const navigate = useNavigate();
  const draft = createDraft();
  const choice = createWorkspaceChoice(client);
  const [chosen, setChosen] = createSignal<RunSettings>({});
  const agent = createAgentChoice();
  const runtime = createRuntimeChoice(() => agent.current()?.runtime);
  let field: HTMLTextAreaElement | undefined;
  let left = false;
  onCleanup(() => (left = true));

  // A model belongs to its project.
  createEffect(on(project, () => setChosen({}), { defer: true }));

  const runtimeId = createMemo(runtime.id);
  const { value: defaults } = createAnswer(() =>
    client.query("session.defaults", {
      projectId: project(),
      agentId: agent.id(),
      runtime: runtimeId(),
    }),
  );

  const settings = (): RunSettings => ({
    model: models.list()?.find((model) => model.isDefault),
    ...defaults(),
    ...chosen(),
  });

  /** Without a message, the conversation waits for the command that asked for it. */
  async function start(message?: Message, id?: string): Promise<Result<SessionSummary>> {
    const workspace = runtime.remote.id() ? runtime.remote.folder() : await choice.settled();
    const choices = { ...chosen(), agentId: agent.id(), workspace, runtime: runtime.id() };
    const result = await (message
      ? client.submit("session.start", { ...choices, ...message }, id)
      : client.submit("session.create", choices));
    if (!result.ok) return result;
    sessions.apply({ type: "session", session: result.value });
    if (!left) navigate(`/chat/${result.value.id}`);
    return result;
  }

  const context = (): CommandContext => ({
    client,
    agentId: agent.id(),
    settings: settings(),
    update: (change) => Promise.resolve(void setChosen({ ...chosen(), ...change })),
    openSession: () => start().then((started) => unwrap(started).id),
  });

  function place(): Place | undefined {
    const workspace = runtime.remote.id() ? undefined : choice.folder();
    return workspace === undefined ? undefined : { workspace };
  }

  function suggest(prompt: string): void {
    draft.set(prompt);
    field?.focus();
  }

  return (
    <Page>
      <div class={styles.start}>
        <div class={styles.greeting}>
          <h1>{t.chat.start.title}</h1>
          <p>
            <Show when={runtime.remote.runner()} fallback={t.chat.start.text}>
              {(runner) => t.devices.greeting(runner().name)}
            </Show>
          </p>
        </div>
        <FailureNote failure={models.failure()} />
        <Composer
          ref={(element) => (field = element)}
          draft={draft}
          placeholder={t.chat.composer.placeholderNew}
          context={context()}
          place={place()}
          onSend={(message, _asFollowUp, id) => start(message, id)}
        />
        <Show
          when={runtime.remote.id()}
          fallback={
            <WorkspaceBar choice={choice}>
              <AgentPicker choice={agent} />
              <RuntimePicker choice={runtime} />
            </WorkspaceBar>
          }
        >
          <RunnerBar choice={runtime.remote}>
            <AgentPicker choice={agent} />
            <RuntimePicker choice={runtime} />
          </RunnerBar>
        </Show>
        <div
          class={styles.ideas}
          role="group"
          aria-label={t.chat.start.ideasLabel}
          inert={draft.text() !== ""}
        >
          <For each={IDEAS}>
            {({ name, icon }) => (
              <Button icon={icon} onClick={() => suggest(t.chat.start.ideas[name].prompt)}>
                {t.chat.start.ideas[name].label}
              </Button>
            )}
          </For>
        </div>
      </div>
    </Page>
  );
}
