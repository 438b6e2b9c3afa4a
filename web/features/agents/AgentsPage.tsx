import { A, useNavigate } from "@solidjs/router";
import Bot from "lucide-solid/icons/bot";
import Copy from "lucide-solid/icons/copy";
import Download from "lucide-solid/icons/download";
import Plus from "lucide-solid/icons/plus";
import Trash from "lucide-solid/icons/trash";
import Upload from "lucide-solid/icons/upload";
import { createSignal, Index, Show, type JSX } from "solid-js";
import type { AgentRef } from "../../../worker/protocol/agent-ref.ts";
import type { AgentView } from "../../../worker/protocol/client/agents.ts";
import { DEFAULT_AGENT } from "../../../worker/protocol/summary.ts";
import { createAgents, followAgents, nameOfAgent } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button, ButtonLink, IconButton } from "../../ui/Button.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { FailureNote } from "../../ui/FailureNote.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { NameDialog, type Naming } from "../../ui/NameDialog.tsx";
import { Page, Section } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { BuildAgent } from "../benchmarks/optimise/BuildAgent.tsx";
import { agentHref, newChatHref } from "./address.ts";
import styles from "./Agents.module.css";
import { LongText } from "./LongText.tsx";
import { Projects } from "./Projects.tsx";
import { chooseSnapshot, exportAgent } from "./transfer.ts";

export default function AgentsPage(): JSX.Element {
  const text = t.agents;
  const { client, sessions } = useEngine();
  const navigate = useNavigate();
  const agents = createAgents(client);
  const [naming, setNaming] = createSignal<Naming>();
  const [doomed, setDoomed] = createSignal<AgentView>();
  const uses = ({ agentId }: AgentRef): number =>
    sessions.conversations().filter((one) => one.agentId === agentId).length;

  function create(
    wording: Pick<Naming, "title" | "initial" | "hint">,
    from: { copyOf?: AgentRef; snapshot?: Uint8Array } = {},
  ): void {
    setNaming({
      ...wording,
      label: text.name,
      confirmLabel: text.create,
      async apply(name) {
        const result = await client.submit("agent.create", { name, ...from });
        if (result.ok) navigate(agentHref(result.value.agentId));
        return result;
      },
    });
  }

  function importFile(snapshot: Uint8Array, fileName: string): void {
    const initial = fileName.replace(/(\.tar)?\.\w+$/, "");
    create({ title: text.import, initial, hint: text.importHint }, { snapshot });
  }

  function actions(agent: AgentView): MenuItem[] {
    const copy = {
      title: text.copy,
      initial: text.copyOf(nameOfAgent(agent)),
      hint: text.copyHint,
    };
    const remove = { label: text.remove, icon: Trash, danger: true };
    return [
      { label: text.copy, icon: Copy, onSelect: () => create(copy, { copyOf: agent }) },
      {
        label: text.snapshots.export,
        icon: Download,
        onSelect: () => void exportAgent(client, agent),
      },
      ...(agent.agentId === DEFAULT_AGENT ? [] : [{ ...remove, onSelect: () => setDoomed(agent) }]),
    ];
  }

  return (
    <Page
      title={text.title}
      actions={
        <>
          <IconButton
            icon={Upload}
            label={text.import}
            onClick={() => void chooseSnapshot(importFile)}
          />
          <Button variant="primary" icon={Plus} onClick={() => create({ title: text.new })}>
            {text.new}
          </Button>
        </>
      }
    >
      <p class={styles.muted}>{text.intro}</p>
      <FailureNote failure={agents.failure()} />
      <Show when={agents.value()} fallback={agents.failure() ? undefined : <Loading />}>
        <ul class={styles.list} aria-label={text.title}>
          <Index each={agents.value()}>
            {(one) => (
              <li>
                <Bot />
                <A class={styles.about} href={agentHref(one().agentId)}>
                  <strong>{nameOfAgent(one())}</strong>
                  <span data-problem={one().problem !== undefined}>
                    {one().problem ?? (one().description || text.conversations(uses(one())))}
                  </span>
                </A>
                <ButtonLink
                  size="sm"
                  href={newChatHref(one().agentId)}
                  aria-label={text.newChatWith(nameOfAgent(one()))}
                >
                  {text.newChat}
                </ButtonLink>
                <Menu label={text.actionsFor(nameOfAgent(one()))} items={actions(one())} />
              </li>
            )}
          </Index>
        </ul>
        <BuildAgent />
        <Projects />
        <SharedSoul />
      </Show>
      <Show when={naming()} keyed>
        {(one) => <NameDialog naming={one} onClose={() => setNaming(undefined)} />}
      </Show>
      <Show when={doomed()} keyed>
        {(agent) => (
          <ConfirmDialog
            title={text.removeTitle(agent.name)}
            confirmLabel={text.remove}
            danger
            onConfirm={() => void toastFailure(client.submit("agent.delete", { agent }))}
            onClose={() => setDoomed(undefined)}
          >
            {text.removeText(uses(agent))}
          </ConfirmDialog>
        )}
      </Show>
    </Page>
  );
}

function SharedSoul(): JSX.Element {
  const { title, description, ...field } = t.agents.sharedSoul;
  const { client } = useEngine();
  const soul = followAgents(client, () => client.query("soul.get", {}));
  return (
    <Section title={title} description={description}>
      <LongText
        {...field}
        stored={soul.value() ?? ""}
        onSave={(text) => client.submit("soul.set", { text }).finally(soul.refresh)}
      />
    </Section>
  );
}
