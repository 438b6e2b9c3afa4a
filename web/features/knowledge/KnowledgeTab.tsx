import BookOpen from "lucide-solid/icons/book-open";
import Trash from "lucide-solid/icons/trash";
import { createSignal, For, onCleanup, Show, untrack, type JSX } from "solid-js";
import type { DocumentView } from "../../../worker/protocol/client/knowledge.ts";
import { followAgents } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { IconButton } from "../../ui/Button.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { FailureNote } from "../../ui/FailureNote.tsx";
import { formatBytes } from "../../ui/format.ts";
import { Section } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { toastFailure } from "../../ui/toast.ts";
import type { AgentTabProps } from "../agents/tabs.ts";
import { EmbeddingSection } from "./EmbeddingSection.tsx";
import { createIntake } from "./intake.ts";
import { AddButton, extentOf, IntakeStatus } from "./IntakeStatus.tsx";
import styles from "./Knowledge.module.css";
import { SearchSection } from "./SearchSection.tsx";

export default function KnowledgeTab(props: AgentTabProps): JSX.Element {
  const say = t.knowledge;
  const { client } = useEngine();
  const agent = untrack(() => props.agent);
  const library = followAgents(client, () => client.query("knowledge.list", { agent }));
  const intake = createIntake(agent, () => void library.refresh());
  const [removing, setRemoving] = createSignal<string>();
  onDroppedFiles((files) => void intake.addFiles(files));

  const documents = (): DocumentView[] => library.value()?.documents ?? [];
  const rows = (): { name: string; about: string }[] => [
    ...documents().map((document) => ({
      name: document.name,
      about: [formatBytes(document.size), ...extentOf(document)].join(" · "),
    })),
    ...(library.value()?.damaged ?? []).map(({ name, problem }) => ({ name, about: problem })),
  ];

  return (
    <>
      <Section title={say.documents} description={say.about}>
        <FailureNote failure={library.failure()} />
        <IntakeStatus intake={intake} quiet />
        <Show when={library.value()} fallback={!library.failure() && <Loading />}>
          <Show
            when={rows().length > 0}
            fallback={
              <EmptyState
                icon={BookOpen}
                title={say.empty.title}
                actions={<AddButton intake={intake} />}
              >
                {say.empty.text}
              </EmptyState>
            }
          >
            <ul class={styles.list} aria-label={say.documents}>
              <For each={rows()}>
                {({ name, about }) => (
                  <li class={styles.row}>
                    <div>
                      <h3>{name}</h3>
                      <p class={styles.muted}>{about}</p>
                    </div>
                    <IconButton
                      icon={Trash}
                      label={say.remove(name)}
                      onClick={() => setRemoving(name)}
                    />
                  </li>
                )}
              </For>
            </ul>
            <div class={styles.actions}>
              <AddButton intake={intake} />
            </div>
          </Show>
        </Show>
      </Section>
      <Show when={documents().length > 0}>
        <SearchSection agent={agent} />
      </Show>
      <EmbeddingSection
        agent={agent}
        lacking={intake.progress() ? 0 : documents().filter((one) => !one.hasVectors).length}
      />
      <Show when={removing()} keyed>
        {(name) => (
          <ConfirmDialog
            title={say.removeTitle(name)}
            confirmLabel={say.removeLabel}
            danger
            onConfirm={() => void toastFailure(client.submit("knowledge.remove", { agent, name }))}
            onClose={() => setRemoving(undefined)}
          >
            {say.removeText}
          </ConfirmDialog>
        )}
      </Show>
    </>
  );
}

function onDroppedFiles(take: (files: File[]) => void): void {
  const left = new AbortController();
  onCleanup(() => left.abort());
  function accept(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") take([...event.dataTransfer.files]);
  }
  addEventListener("dragover", accept, { signal: left.signal });
  addEventListener("drop", accept, { signal: left.signal });
}
