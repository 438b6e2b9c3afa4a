import { onCleanup, type Accessor } from "solid-js";
import type { Client } from "../../worker/protocol/client/index.ts";
import type { WorkspaceList } from "../../worker/protocol/client/workspaces.ts";
import type { Failure } from "../../worker/protocol/failure.ts";
import { createAnswer } from "./answer.ts";

export interface Workspaces {
  /** Undefined until the engine has answered. */
  list: Accessor<WorkspaceList | undefined>;
  failure: Accessor<Failure | undefined>;
  /** Undefined for a temporary workspace. */
  nameOf(folder: string | undefined): string | undefined;
}

/** Follows the list for as long as its owner lives. */
export function createWorkspaces(client: Client): Workspaces {
  const { value: list, failure, refresh } = createAnswer(() => client.query("workspace.list", {}));

  const unsubscribe = client.subscribe({ name: "app" }, (event) => {
    const taken = event.type === "session" && event.session.workspace === list()?.waiting;
    if (taken || event.type === "snapshot" || event.type === "workspaces_changed") void refresh();
  });
  onCleanup(unsubscribe);

  const nameOf: Workspaces["nameOf"] = (folder) =>
    list()?.named.find((one) => one.folder === folder)?.name;
  return { list, failure, nameOf };
}
