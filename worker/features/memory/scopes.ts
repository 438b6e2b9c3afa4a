import type { Files } from "../../ports.ts";
import type { AgentRef } from "../../protocol/agent-ref.ts";
import { SCOPE_KEY, USER_SCOPE } from "../../protocol/client/memory.ts";
import { digestOf } from "../../protocol/digest.ts";
import { attempt } from "../../protocol/failure.ts";
import { nameOf } from "../../protocol/paths.ts";
import { agentStateDirectory } from "../../state/layout.ts";
import { listOptionalFolder } from "../../state/optional-folder.ts";
import { readOptionalText } from "../../state/optional-text.ts";
import { encodeText } from "../../state/text.ts";
import { readRegister } from "../../state/workspace-register.ts";

/** Holds the path of the workspace that a scope is about. */
export const WORKSPACE_MARK = ".workspace";
/** It may be another agent's, after a hand-over. */
const TEMPORARY = /^\/[^/]+\/agents\/[^/]+\/workspaces\/tmp-[^/]+$/;

export function memoryDirectory(agent: AgentRef): string {
  return `${agentStateDirectory(agent)}/memory`;
}

/** Each scope's key and, unless it is the user's, the path of its workspace. */
export async function listScopes(
  files: Files,
  agent: AgentRef,
): Promise<{ key: string; path: string }[]> {
  const directory = memoryDirectory(agent);
  const entries = await listOptionalFolder(files, directory);
  const others = entries
    .filter(({ kind, name }) => kind === "directory" && name !== USER_SCOPE && SCOPE_KEY.test(name))
    .map(async ({ name: key }) => ({
      key,
      path: (await readOptionalText(files, `${directory}/${key}/${WORKSPACE_MARK}`)).trim(),
    }));
  return [{ key: USER_SCOPE, path: "" }, ...(await Promise.all(others))];
}

export async function workspaceName(files: Files, path: string): Promise<string | undefined> {
  const register = await attempt(() => readRegister(files));
  return register.ok ? register.value.named.find(({ folder }) => folder === path)?.name : undefined;
}

/**
 * The key of a session's workspace scope, which it makes if need be. A temporary workspace has
 * none, since no later conversation would read it.
 */
export async function openWorkspaceScope(
  files: Files,
  session: AgentRef & { workspace: string },
): Promise<string | undefined> {
  const { workspace } = session;
  const isTemporary = TEMPORARY.test(workspace);
  if (isTemporary && !(await workspaceName(files, workspace))) return undefined;

  const key = await keyOf(workspace);
  const mark = `${memoryDirectory(session)}/${key}/${WORKSPACE_MARK}`;
  if (await files.stat(mark)) return key;
  // A person who moves a project keeps its memory by correcting the mark.
  const marked = (await listScopes(files, session)).find(({ path }) => path === workspace);
  if (!marked) await attempt(() => files.write(mark, encodeText(`${workspace}\n`)));
  return marked?.key ?? key;
}

/** The folder's name and a hash of its path, as in PenguinHarness. */
async function keyOf(workspace: string): Promise<string> {
  const words =
    nameOf(workspace)
      .toLowerCase()
      .match(/[\w-]+/g) ?? [];
  const name =
    words
      .join("-")
      .replace(/^-+|-+$/g, "")
      .slice(0, 40) || "workspace";
  return `${name}-${(await digestOf(encodeText(workspace))).slice(0, 8)}`;
}
