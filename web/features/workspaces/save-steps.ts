// The two transfers of saving back to a local folder: comparing, and then writing.
import { FloeError } from "../../../worker/protocol/failure.ts";
import type { FileAccess } from "../../client/files.ts";
import { t } from "../../strings/index.ts";
import { toast } from "../../ui/toast.ts";
import { writeLink, type FolderLink } from "./folder-links.ts";
import { openDisk, type Disk } from "./local-folder.ts";
import { applyChange, planSave, type Change } from "./save-back.ts";
import { REBUILT_FOLDERS } from "./sources.ts";
import { transfer } from "./transfer.ts";

const LISTED_FAILURES = 5;

export interface SavePlan {
  workspace: string;
  link: FolderLink;
  disk: Disk;
  changes: Change[];
}

/** Resolves to nothing if there is nothing to save, or the comparison failed and said why. */
export async function prepareSave(
  files: FileAccess,
  workspace: string,
  link: FolderLink,
): Promise<SavePlan | undefined> {
  let plan: SavePlan | undefined;
  await transfer(async (report) => {
    const disk = await openDisk(link.handle);
    report(t.workspaces.saveBack.comparing);
    const all = await files.walk("", [...REBUILT_FOLDERS, ".git"]);
    async function* contents(): AsyncGenerator<{ path: string; bytes: Uint8Array }> {
      let done = 0;
      for await (const file of files.contents(all.filter(({ kind }) => kind === "file"))) {
        report(t.workspaces.saveBack.comparing, done++ / all.length);
        yield file;
      }
    }
    const changes = await planSave(contents(), link.agreed, disk);
    await writeLink(workspace, link);
    if (changes.length > 0) plan = { workspace, link, disk, changes };
    else toast(t.workspaces.saveBack.same(link.handle.name));
  });
  return plan;
}

export function save({ workspace, link, disk }: SavePlan, changes: Change[]): Promise<void> {
  const text = t.workspaces.saveBack;
  return transfer(async (report) => {
    const failures: string[] = [];
    try {
      for (const [done, change] of changes.entries()) {
        report(text.saving, done / changes.length);
        const reason = await applyChange(change, link.agreed, disk);
        if (reason) failures.push(`${change.path} (${reason})`);
      }
    } finally {
      await writeLink(workspace, link);
    }
    const done = text.done(changes.length - failures.length);
    if (failures.length === 0) {
      toast(done);
      return;
    }
    const listed = failures.slice(0, LISTED_FAILURES);
    if (failures.length > listed.length)
      listed.push(t.workspaces.more(failures.length - listed.length));
    throw new FloeError("not_saved", `${done} ${text.notSaved(listed)}`);
  });
}
