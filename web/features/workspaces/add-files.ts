// The three ways to pick files, and the drop. What reads and writes them is loaded on first use.
import FolderSync from "lucide-solid/icons/folder-sync";
import FolderUp from "lucide-solid/icons/folder-up";
import Upload from "lucide-solid/icons/upload";
import { digestOf } from "../../../worker/protocol/digest.ts";
import { pickFiles } from "../../client/brought-files.ts";
import { t } from "../../strings/index.ts";
import type { MenuItem } from "../../ui/Menu.tsx";
import type { Destination } from "./import-files.ts";
import { fromHandle, fromPicker, type Source } from "./sources.ts";
import { transfer } from "./transfer.ts";

export function addFiles(source: Source, destination: Destination): Promise<void> {
  return transfer(async (report) => {
    const { importFiles } = await import("./import-files.ts");
    await importFiles(source, destination, report);
  });
}

async function pick(destination: Destination, folder: boolean): Promise<void> {
  const files = await pickFiles({ folder });
  if (files.length > 0) await addFiles(fromPicker(files), destination);
}

function openLocalFolder({ open }: Destination): Promise<void> {
  return transfer(async (report) => {
    const handle = await window.showDirectoryPicker?.();
    if (!handle) return;
    const { importFiles } = await import("./import-files.ts");
    const { writeLink } = await import("./folder-links.ts");
    let opened: ReturnType<typeof open> | undefined;
    const once: typeof open = () => (opened ??= open());
    const entries = await importFiles(fromHandle(handle), { open: once }, report, true);
    if (!entries) return;
    const agreed = new Map<string, string>();
    for (const { path, kind, bytes } of entries) {
      if (kind === "file") agreed.set(path, await digestOf(bytes));
    }
    await writeLink((await once()).workspace, { handle, agreed });
  });
}

export function addFilesItems(destination: Destination): MenuItem[] {
  const text = t.workspaces.add;
  const local: MenuItem = {
    label: text.local,
    description: text.localHint,
    icon: FolderSync,
    onSelect: () => void openLocalFolder(destination),
  };
  return [
    { label: text.files, icon: Upload, onSelect: () => void pick(destination, false) },
    { label: text.folder, icon: FolderUp, onSelect: () => void pick(destination, true) },
    ...(window.showDirectoryPicker ? [local] : []),
  ];
}
