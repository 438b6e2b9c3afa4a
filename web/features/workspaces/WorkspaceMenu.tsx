import Download from "lucide-solid/icons/download";
import Folder from "lucide-solid/icons/folder";
import HardDriveDownload from "lucide-solid/icons/hard-drive-download";
import Pencil from "lucide-solid/icons/pencil";
import { createEffect, createSignal, on, Show, type JSX } from "solid-js";
import { attempt } from "../../../worker/protocol/failure.ts";
import { nameOf } from "../../../worker/protocol/paths.ts";
import { runnerIdOf } from "../../../worker/protocol/runner-runtime.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { FileAccess } from "../../client/files.ts";
import { createWorkspaces } from "../../client/workspaces.ts";
import { t } from "../../strings/index.ts";
import { IconButton } from "../../ui/Button.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { NameDialog, type Naming } from "../../ui/NameDialog.tsx";
import { useEngine } from "../../client/engine.ts";
import { valueOrToast } from "../../ui/toast.ts";
import { downloadZip } from "./export-files.ts";
import { readLink } from "./folder-links.ts";
import { renaming } from "./naming.ts";
import { prepareSave, type SavePlan } from "./save-steps.ts";
import { SaveBackDialog } from "./SaveBackDialog.tsx";
import { transfersEnded } from "./transfer.ts";

/** A conversation's workspace by name, with what can be done to it as a whole. */
export function WorkspaceMenu(props: {
  session: SessionSummary;
  files: FileAccess;
  class?: string;
}): JSX.Element {
  const { client } = useEngine();
  const workspaces = createWorkspaces(client);
  const isRealFolder = (): boolean => runnerIdOf(props.session.runtime) !== undefined;
  const name = (): string | undefined => {
    const { workspace } = props.session;
    return isRealFolder() ? nameOf(workspace) || workspace : workspaces.nameOf(workspace);
  };
  const [naming, setNaming] = createSignal<Naming>();
  const [localFolder, setLocalFolder] = createSignal<string>();
  const [plan, setPlan] = createSignal<SavePlan>();

  async function findLocalFolder(): Promise<void> {
    const link = await readLink(props.session.workspace).catch(() => undefined);
    setLocalFolder(link?.handle.name);
  }
  if (window.showDirectoryPicker) createEffect(on(transfersEnded, () => void findLocalFolder()));

  async function saveBack(): Promise<void> {
    const { workspace } = props.session;
    // Read anew, since another tab may have saved.
    const link = await valueOrToast(attempt(() => readLink(workspace)));
    if (link) setPlan(await prepareSave(props.files, workspace, link));
  }

  function items(): MenuItem[] {
    const rename = {
      label: name() === undefined ? t.workspaces.keep : t.workspaces.rename,
      icon: Pencil,
      onSelect: () => setNaming(renaming(client, props.session.workspace, name())),
    };
    const download = {
      label: t.workspaces.download,
      icon: Download,
      onSelect: () => void downloadZip(props.files, "", name() ?? props.session.settings.title),
    };
    return props.session.elsewhere || isRealFolder() ? [download] : [rename, download];
  }

  return (
    <>
      <Menu
        class={props.class}
        label={t.workspaces.label}
        icon={Folder}
        value={
          name() ??
          (workspaces.list() && !props.session.elsewhere
            ? t.workspaces.temporary
            : t.workspaces.label)
        }
        items={items()}
        placement="bottom-start"
      />
      <Show when={localFolder()}>
        {(folder) => (
          <IconButton
            size="sm"
            icon={HardDriveDownload}
            label={t.workspaces.saveBack.action(folder())}
            onClick={() => void saveBack()}
          />
        )}
      </Show>
      <Show when={naming()} keyed>
        {(one) => <NameDialog naming={one} onClose={() => setNaming(undefined)} />}
      </Show>
      <Show when={plan()} keyed>
        {(one) => <SaveBackDialog plan={one} onClose={() => setPlan(undefined)} />}
      </Show>
    </>
  );
}
