import KeyRound from "lucide-solid/icons/key-round";
import Pencil from "lucide-solid/icons/pencil";
import Plus from "lucide-solid/icons/plus";
import Trash from "lucide-solid/icons/trash";
import { createSignal, Index, Show, untrack, type JSX } from "solid-js";
import type { Result } from "../../../worker/protocol/failure.ts";
import { followAgents } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { FailureNote } from "../../ui/FailureNote.tsx";
import { Section } from "../../ui/Page.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { Toggle } from "../../ui/Toggle.tsx";
import styles from "./Agents.module.css";
import { SecretDialog } from "./SecretDialog.tsx";
import { SectionSwitch } from "./SectionSwitch.tsx";
import type { AgentTabProps } from "./tabs.ts";

export default function VaultTab(props: AgentTabProps): JSX.Element {
  const text = t.agents.vault;
  const { client } = useEngine();
  const agent = untrack(() => props.agent);
  const secrets = followAgents(client, () => client.query("vault.list", agent));
  const isShared = followAgents(client, () => client.query("vault.isShared", agent));
  const [edited, setEdited] = createSignal<{ name?: string }>();
  const [doomed, setDoomed] = createSignal<string>();

  async function apply(answer: Promise<Result<unknown>>): Promise<void> {
    await toastFailure(answer);
    await Promise.all([secrets.refresh(), isShared.refresh()]);
  }

  return (
    <>
      <Section title={text.title} description={text.description}>
        <FailureNote failure={secrets.failure()} />
        <Show when={secrets.value()?.length}>
          <ul class={styles.list} aria-label={text.title}>
            <Index each={secrets.value()}>
              {(one) => (
                <li>
                  <KeyRound />
                  <div class={styles.about}>
                    <strong>
                      <code>{one().name}</code>
                    </strong>
                    <span>{one().maskedValue}</span>
                  </div>
                  <IconButton
                    icon={Pencil}
                    label={text.replace(one().name)}
                    onClick={() => setEdited({ name: one().name })}
                  />
                  <IconButton
                    icon={Trash}
                    label={text.remove(one().name)}
                    onClick={() => setDoomed(one().name)}
                  />
                </li>
              )}
            </Index>
          </ul>
        </Show>
        <div class={styles.row}>
          <Button icon={Plus} onClick={() => setEdited({})}>
            {text.add}
          </Button>
        </div>
        <SectionSwitch agent={agent} section="vault" label={text.named} />
      </Section>
      <Section title={text.containerTitle} description={text.containerText}>
        <Toggle
          label={text.share}
          checked={isShared.value() === true}
          onChange={(isOn) =>
            void apply(client.submit("vault.share", { ...agent, isShared: isOn }))
          }
        />
      </Section>
      <Show when={edited()} keyed>
        {({ name }) => (
          <SecretDialog
            agent={agent}
            name={name}
            taken={secrets.value()?.map((one) => one.name) ?? []}
            onClose={() => {
              setEdited(undefined);
              void secrets.refresh();
            }}
          />
        )}
      </Show>
      <Show when={doomed()} keyed>
        {(name) => (
          <ConfirmDialog
            title={`${text.remove(name)}?`}
            confirmLabel={t.agents.remove}
            danger
            onConfirm={() => void apply(client.submit("vault.remove", { ...agent, name }))}
            onClose={() => setDoomed(undefined)}
          >
            {text.removeText}
          </ConfirmDialog>
        )}
      </Show>
    </>
  );
}
