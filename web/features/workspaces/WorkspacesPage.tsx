import Download from "lucide-solid/icons/download";
import Folder from "lucide-solid/icons/folder";
import Pencil from "lucide-solid/icons/pencil";
import Plus from "lucide-solid/icons/plus";
import Trash from "lucide-solid/icons/trash";
import { createSignal, Index, Match, Show, Switch, type JSX } from "solid-js";
import type { NamedWorkspace } from "../../../worker/protocol/client/workspaces.ts";
import { useEngine } from "../../client/engine.ts";
import { FileAccess } from "../../client/files.ts";
import { createWorkspaces } from "../../client/workspaces.ts";
import { t } from "../../strings/index.ts";
import { Button, ButtonLink } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { NameDialog, type Naming } from "../../ui/NameDialog.tsx";
import { Page } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { toastFailure } from "../../ui/toast.ts";
import styles from "../agents/Agents.module.css";
import { downloadZip } from "./export-files.ts";
import { creating, renaming } from "./naming.ts";
import { TransferStatus } from "./TransferStatus.tsx";

export default function WorkspacesPage(): JSX.Element {
  const text = t.workspaces;
  const { client, sessions } = useEngine();
  const workspaces = createWorkspaces(client);
  const [naming, setNaming] = createSignal<Naming>();
  const [doomed, setDoomed] = createSignal<NamedWorkspace>();
  const named = (): NamedWorkspace[] => workspaces.list()?.named ?? [];
  const uses = (folder: string): number =>
    sessions.all().filter(({ workspace }) => workspace === folder).length;

  const actions = ({ folder, name }: NamedWorkspace): MenuItem[] => [
    { label: text.rename, icon: Pencil, onSelect: () => setNaming(renaming(client, folder, name)) },
    {
      label: text.download,
      icon: Download,
      onSelect: () => void downloadZip(new FileAccess(client, { workspace: folder }), "", name),
    },
    { label: text.remove, icon: Trash, danger: true, onSelect: () => setDoomed({ folder, name }) },
  ];

  const create = (): JSX.Element => (
    <Button variant="primary" icon={Plus} onClick={() => setNaming(creating(client))}>
      {text.create}
    </Button>
  );

  return (
    <Page title={text.title} actions={<Show when={named().length > 0}>{create()}</Show>}>
      <Switch fallback={<Loading />}>
        <Match when={workspaces.failure()}>
          {(failure) => <Callout tone="danger">{failure().message}</Callout>}
        </Match>
        <Match when={named().length > 0}>
          <p class={styles.muted}>{text.intro}</p>
          <ul class={styles.list} aria-label={text.title}>
            <Index each={named()}>
              {(one) => (
                <li>
                  <Folder />
                  <div class={styles.about}>
                    <strong>{one().name}</strong>
                    <span>{text.conversations(uses(one().folder))}</span>
                  </div>
                  <ButtonLink
                    size="sm"
                    href={`/?${new URLSearchParams({ workspace: one().folder })}`}
                    aria-label={text.newChatIn(one().name)}
                  >
                    {text.newChat}
                  </ButtonLink>
                  <Menu label={text.actionsFor(one().name)} items={actions(one())} />
                </li>
              )}
            </Index>
          </ul>
        </Match>
        <Match when={workspaces.list()}>
          <EmptyState icon={Folder} title={text.emptyTitle} actions={create()}>
            {text.emptyText}
          </EmptyState>
        </Match>
      </Switch>
      <TransferStatus />
      <Show when={naming()} keyed>
        {(one) => <NameDialog naming={one} onClose={() => setNaming(undefined)} />}
      </Show>
      <Show when={doomed()} keyed>
        {({ folder, name }) => (
          <ConfirmDialog
            title={text.removeTitle(name)}
            confirmLabel={text.removeConfirm}
            danger
            onConfirm={() =>
              void toastFailure(client.submit("workspace.delete", { workspace: folder }))
            }
            onClose={() => setDoomed(undefined)}
          >
            {text.removeText}
          </ConfirmDialog>
        )}
      </Show>
    </Page>
  );
}
