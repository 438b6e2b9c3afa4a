import Download from "lucide-solid/icons/download";
import FilePlus from "lucide-solid/icons/file-plus";
import FolderPlus from "lucide-solid/icons/folder-plus";
import Pencil from "lucide-solid/icons/pencil";
import Trash from "lucide-solid/icons/trash";
import { createSignal, Show, type JSX } from "solid-js";
import { attempt, FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import { nameOf, resolvePath } from "../../../worker/protocol/paths.ts";
import { folderOf, pathIn, type FileAccess } from "../../client/files.ts";
import { t } from "../../strings/index.ts";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import type { MenuItem } from "../../ui/Menu.tsx";
import { NameDialog, type Naming } from "../../ui/NameDialog.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { downloadFile, downloadZip } from "../workspaces/export-files.ts";
import type { Item } from "./rows.ts";

export interface FileActions {
  rename: (item: Item) => void;
  remove: (item: Item) => void;
  newItems: (folder: string) => MenuItem[];
  menuFor: (item: Item) => MenuItem[];
  Dialogs: () => JSX.Element;
}

interface Listeners {
  isReadOnly?: () => boolean;
  onCreate: (item: Item) => void;
  /** `to` is undefined for what was deleted. */
  onMove: (from: string, to: string | undefined) => void;
}

/** Where a typed name leads. It may go through folders, but not out of the workspace. */
function pathFor(folder: string, name: string): string {
  if (folder.startsWith("/")) return resolvePath(folder, name);
  const root = `/${crypto.randomUUID()}/`;
  const path = resolvePath(root, pathIn(folder, name));
  if (!path.startsWith(root) || name.startsWith("/"))
    throw new FloeError("EINVAL", t.files.badName);
  return path.slice(root.length);
}

export function createFileActions(
  files: FileAccess,
  { isReadOnly, onCreate, onMove }: Listeners,
): FileActions {
  const text = t.files;
  const { client, place } = files;
  const [naming, setNaming] = createSignal<Naming>();
  const [doomed, setDoomed] = createSignal<Item>();

  function create(folder: string, kind: Item["kind"]): void {
    setNaming({
      title: kind === "file" ? text.newFile : text.newFolder,
      label: text.name,
      hint: text.nameHint,
      confirmLabel: text.create,
      apply: (name) =>
        attempt(async () => {
          const path = pathFor(folder, name);
          unwrap(await client.submit("file.create", { place, path, kind }));
          onCreate({ path, kind });
        }),
    });
  }

  function rename({ path }: Item): void {
    const initial = nameOf(path);
    setNaming({
      title: text.renameTitle(initial),
      label: text.name,
      hint: text.nameHint,
      confirmLabel: text.rename,
      initial,
      selected: [0, initial.replace(/(?!^)\.[^.]*$/, "").length],
      apply: (name) =>
        attempt(async () => {
          const to = pathFor(folderOf(path), name);
          if (to === path) return;
          unwrap(await client.submit("file.move", { place, path, to }));
          onMove(path, to);
        }),
    });
  }

  async function confirmRemoval({ path }: Item): Promise<void> {
    if (await toastFailure(client.submit("file.remove", { place, path }))) onMove(path, undefined);
  }

  const newItems = (folder: string): MenuItem[] => [
    { label: text.newFile, icon: FilePlus, onSelect: () => create(folder, "file") },
    { label: text.newFolder, icon: FolderPlus, onSelect: () => create(folder, "directory") },
  ];

  function menuFor(item: Item): MenuItem[] {
    const { path } = item;
    const isFile = item.kind === "file";
    const download: MenuItem = {
      label: isFile ? text.download : text.downloadZip,
      icon: Download,
      onSelect: () =>
        void (isFile ? downloadFile(files, path) : downloadZip(files, path, nameOf(path))),
    };
    if (isReadOnly?.()) return [download];
    return [
      ...(isFile ? [] : newItems(path)),
      { label: text.rename, icon: Pencil, separated: !isFile, onSelect: () => rename(item) },
      download,
      { label: text.remove, icon: Trash, danger: true, onSelect: () => setDoomed(item) },
    ];
  }

  const Dialogs = (): JSX.Element => (
    <>
      <Show when={naming()} keyed>
        {(one) => <NameDialog naming={one} onClose={() => setNaming(undefined)} />}
      </Show>
      <Show when={doomed()} keyed>
        {(item) => (
          <ConfirmDialog
            title={text.removeTitle(nameOf(item.path))}
            confirmLabel={text.remove}
            danger
            onConfirm={() => void confirmRemoval(item)}
            onClose={() => setDoomed(undefined)}
          >
            {item.kind === "file" ? text.removeFile : text.removeFolder}
          </ConfirmDialog>
        )}
      </Show>
    </>
  );

  return { rename, remove: setDoomed, newItems, menuFor, Dialogs };
}
