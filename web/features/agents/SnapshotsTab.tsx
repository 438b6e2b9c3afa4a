import Archive from "lucide-solid/icons/archive";
import Download from "lucide-solid/icons/download";
import Trash from "lucide-solid/icons/trash";
import Upload from "lucide-solid/icons/upload";
import { createSignal, Index, Show, untrack, type JSX } from "solid-js";
import type { Result } from "../../../worker/protocol/failure.ts";
import { followAgents } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { FailureNote } from "../../ui/FailureNote.tsx";
import { formatBytes, formatMoment } from "../../ui/format.ts";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { Section } from "../../ui/Page.tsx";
import { Spinner } from "../../ui/Spinner.tsx";
import { toast, toastFailure, valueOrToast } from "../../ui/toast.ts";
import styles from "./Agents.module.css";
import type { AgentTabProps } from "./tabs.ts";
import { chooseSnapshot, exportAgent } from "./transfer.ts";

export default function SnapshotsTab(props: AgentTabProps): JSX.Element {
  const text = t.agents.snapshots;
  const { client } = useEngine();
  const agent = untrack(() => props.agent);
  const snapshots = followAgents(client, () => client.query("snapshot.list", { agent }));
  const [isBusy, setBusy] = createSignal(false);
  const [doomed, setDoomed] = createSignal<string>();

  function showingProgress<Value>(work: Promise<Value>): Promise<Value> {
    setBusy(true);
    return work.finally(() => setBusy(false));
  }

  async function replace(answer: Promise<Result<string>>, what: string): Promise<void> {
    const before = await valueOrToast(showingProgress(answer));
    if (!before) return;
    const action = { label: t.common.undo, run: () => restore(before) };
    toast(text.replaced(what, before), { action });
  }

  function restore(name: string): void {
    void replace(client.submit("snapshot.restore", { agent, name }), name);
  }

  function importFile(bytes: Uint8Array, fileName: string): void {
    void replace(client.submit("snapshot.import", { agent, bytes }), fileName);
  }

  function save(): void {
    void toastFailure(showingProgress(client.submit("snapshot.create", { agent })));
  }

  const actions = (name: string): MenuItem[] => [
    { label: text.download, icon: Download, onSelect: () => void exportAgent(client, agent, name) },
    { label: t.agents.remove, icon: Trash, danger: true, onSelect: () => setDoomed(name) },
  ];

  return (
    <Section title={text.title} description={text.description}>
      <div class={styles.row}>
        <Button icon={Archive} onClick={save}>
          {text.save}
        </Button>
        <Button icon={Download} onClick={() => void showingProgress(exportAgent(client, agent))}>
          {text.export}
        </Button>
        <Button icon={Upload} onClick={() => void chooseSnapshot(importFile)}>
          {text.import}
        </Button>
        <Show when={isBusy()}>
          <Spinner label={t.common.loading} />
        </Show>
      </div>
      <FailureNote failure={snapshots.failure()} />
      <Show when={snapshots.value()?.length} fallback={<p class={styles.muted}>{text.none}</p>}>
        <ul class={styles.list} aria-label={text.title}>
          <Index each={snapshots.value()}>
            {(one) => (
              <li>
                <Archive />
                <div class={styles.about}>
                  <strong>{one().name}</strong>
                  <span>
                    {formatMoment(one().savedAt)} · {formatBytes(one().size)}
                  </span>
                </div>
                <Button size="sm" disabled={isBusy()} onClick={() => restore(one().name)}>
                  {text.restore}
                </Button>
                <Menu label={t.agents.actionsFor(one().name)} items={actions(one().name)} />
              </li>
            )}
          </Index>
        </ul>
      </Show>
      <Show when={doomed()} keyed>
        {(name) => (
          <ConfirmDialog
            title={t.agents.removeTitle(name)}
            confirmLabel={t.agents.remove}
            danger
            onConfirm={() => void toastFailure(client.submit("snapshot.delete", { agent, name }))}
            onClose={() => setDoomed(undefined)}
          >
            {text.removeText}
          </ConfirmDialog>
        )}
      </Show>
    </Section>
  );
}
