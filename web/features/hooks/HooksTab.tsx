import ClipboardPaste from "lucide-solid/icons/clipboard-paste";
import Plus from "lucide-solid/icons/plus";
import Shield from "lucide-solid/icons/shield";
import { createSignal, For, Index, Match, Switch, type JSX } from "solid-js";
import type { Hook } from "../../../worker/protocol/client/hooks.ts";
import { followAgents } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { CardList } from "../../ui/Card.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { Section } from "../../ui/Page.tsx";
import { ProblemList } from "../../ui/ProblemList.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { toastFailure } from "../../ui/toast.ts";
import type { AgentTabProps } from "../agents/tabs.ts";
import { HookCard } from "./HookCard.tsx";
import { HookDialog, PasteDialog } from "./HookDialogs.tsx";
import styles from "./Hooks.module.css";

export default function HooksTab(props: AgentTabProps): JSX.Element {
  const text = t.hooks;
  const { client } = useEngine();
  const list = followAgents(client, () => client.query("hooks.list", { agent: props.agent }));
  const [open, setOpen] = createSignal<{ dialog: "edit" | "paste" | "remove"; hook?: Hook }>();
  const [skipped, setSkipped] = createSignal<string[]>([]);
  const close = (): void => setOpen(undefined);
  const send = (command: "hooks.approve" | "hooks.remove", hook: Hook): void =>
    void toastFailure(client.submit(command, { agent: props.agent, hook }));

  const buttons = (): JSX.Element => (
    <div class={styles.buttons}>
      <Button icon={Plus} onClick={() => setOpen({ dialog: "edit" })}>
        {text.add}
      </Button>
      <Button icon={ClipboardPaste} onClick={() => setOpen({ dialog: "paste" })}>
        {text.paste}
      </Button>
    </div>
  );

  return (
    <Section title={text.title} description={text.description}>
      <For each={list.value()?.problems}>
        {(problem) => <Callout tone="danger">{problem}</Callout>}
      </For>
      <ProblemList title={text.skipped} problems={skipped()} />
      <Switch fallback={<Loading />}>
        <Match when={list.failure()}>
          {(failure) => <Callout tone="danger">{failure().message}</Callout>}
        </Match>
        <Match when={list.value()?.hooks.length === 0}>
          <EmptyState icon={Shield} title={text.emptyTitle} actions={buttons()}>
            {text.emptyText}
          </EmptyState>
        </Match>
        <Match when={list.value()}>
          <CardList>
            <Index each={list.value()?.hooks}>
              {(one) => (
                <HookCard
                  {...one()}
                  onApprove={() => send("hooks.approve", one().hook)}
                  onEdit={() => setOpen({ dialog: "edit", hook: one().hook })}
                  onRemove={() => setOpen({ dialog: "remove", hook: one().hook })}
                />
              )}
            </Index>
          </CardList>
          {buttons()}
        </Match>
      </Switch>
      <Switch>
        <Match when={open()?.dialog === "edit"}>
          <HookDialog agent={props.agent} hook={open()?.hook} onClose={close} />
        </Match>
        <Match when={open()?.dialog === "paste"}>
          <PasteDialog agent={props.agent} onSkipped={setSkipped} onClose={close} />
        </Match>
        <Match when={open()?.hook}>
          {(hook) => (
            <ConfirmDialog
              danger
              title={text.removeTitle}
              confirmLabel={text.remove}
              onConfirm={() => send("hooks.remove", hook())}
              onClose={close}
            >
              <code>{hook().command}</code>
            </ConfirmDialog>
          )}
        </Match>
      </Switch>
    </Section>
  );
}
