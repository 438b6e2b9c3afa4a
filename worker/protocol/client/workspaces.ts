// A workspace is known by its folder, which is what `SessionSummary.workspace` holds.
import { z } from "zod";
import { name } from "./fields.ts";
import { takes } from "./operation.ts";

const workspace = z.object({ workspace: z.string() });

export interface NamedWorkspace {
  folder: string;
  name: string;
}

export interface WorkspaceList {
  named: NamedWorkspace[];
  /** The temporary workspace that holds files brought for a conversation not yet started. */
  waiting?: string;
}

export const workspaceCommands = {
  "workspace.create": takes(z.object({ name })).returns<NamedWorkspace>(),
  /** Returns the waiting workspace, which it makes if there is none. */
  "workspace.prepare": takes(z.object({})).returns<string>(),
  /** Renames a workspace, or keeps a temporary one under a name. */
  "workspace.name": takes(workspace.extend({ name })).returns(),
  /** Removes its name and files. Its conversations stay. Fails with `busy` while one works. */
  "workspace.delete": takes(workspace).returns(),
};

export const workspaceQueries = {
  "workspace.list": takes(z.object({})).returns<WorkspaceList>(),
  /** Those of the given workspaces whose folder is no longer there. */
  "workspace.gone": takes(z.object({ workspaces: z.array(z.string()) })).returns<string[]>(),
};
