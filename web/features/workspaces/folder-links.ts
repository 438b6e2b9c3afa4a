// Which local folder a workspace was copied from. A handle can be kept only in IndexedDB.
import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { unwrap } from "../../../worker/protocol/failure.ts";

export interface FolderLink {
  handle: FileSystemDirectoryHandle;
  /** Each file's hash when the workspace and the disk last agreed on it. */
  agreed: Map<string, string>;
}

interface Schema extends DBSchema {
  links: { key: string; value: FolderLink };
}

async function using<Value>(work: (db: IDBPDatabase<Schema>) => Promise<Value>): Promise<Value> {
  const database = await openDB<Schema>("floe-folders", 1, {
    upgrade: (fresh) => void fresh.createObjectStore("links"),
  });
  return work(database).finally(() => database.close());
}

export function readLink(workspace: string): Promise<FolderLink | undefined> {
  return using((database) => database.get("links", workspace));
}

export async function writeLink(workspace: string, link: FolderLink): Promise<void> {
  await using((database) => database.put("links", link, workspace));
}

/** The events after which a workspace may be gone. A restored backup ends in a snapshot. */
const REMOVALS = ["snapshot", "workspaces_changed", "session_deleted", "agents_changed"];

/** Forgets each link when its workspace goes, until the returned function is called. */
export function forgetDeadLinks(client: Client): () => void {
  async function sweep(): Promise<void> {
    const workspaces = await using((database) => database.getAllKeys("links"));
    if (workspaces.length === 0) return;
    const gone = unwrap(await client.query("workspace.gone", { workspaces }));
    await using((database) => Promise.all(gone.map((one) => database.delete("links", one))));
  }
  return client.subscribe({ name: "app" }, ({ type }) => {
    // What a sweep misses is left for the next.
    if (REMOVALS.includes(type)) sweep().catch(() => {});
  });
}
