// Folders are no documents. They go with the last document in them, and so do agents and projects.
import type { FeatureHost } from "../../../feature.ts";
import type { Files } from "../../../ports.ts";
import { foldersAbove } from "../../../protocol/checkpoints.ts";
import { agentConfigPath, agentIds } from "../../../state/agent.ts";
import {
  agentDirectory,
  type AgentRef,
  agentStateDirectory,
  projectConfigPath,
} from "../../../state/layout.ts";
import { shareVault } from "../../../state/vault-sharing.ts";
import { addressOf, AREAS, staysHere } from "./paths.ts";
import { swap } from "./places/file.ts";
import { filesIn } from "./places/index.ts";

/** An agent has these even while they are empty. */
const KEPT = /^(\/[^/]+){3}\/(benchmarks|agent_state(\/(tools|memory|skills|schedule))?)$/;

/** `deleted` are documents that another device deleted, and that are gone from here. */
export async function tidyAfter(host: FeatureHost, deleted: string[]): Promise<void> {
  const { files } = host;
  const agents = new Map<string, AgentRef>();
  for (const path of deleted) {
    const address = addressOf(path);
    if (address?.kind !== "file") continue;
    agents.set(agentDirectory(address), address);
    await prune(files, foldersAbove(path).filter(Boolean).reverse(), KEPT);
  }
  agents.delete(agentDirectory(host.agent));
  for (const agent of agents.values()) {
    if (await files.stat(agentConfigPath(agent))) continue;
    if (await removeAgent(files, agent)) await removeProjectIfEmpty(host, agent.projectId);
  }
}

/** Its conversations have their own deletions, and its snapshots never travelled, so both stay. */
async function removeAgent(files: Files, agent: AgentRef): Promise<boolean> {
  for (const area of AREAS) if ((await filesIn(files, agent, area)).length > 0) return false;
  const folder = agentDirectory(agent);
  // Never a whole tree at once, since an edit may be made in it at this very moment.
  for (const area of AREAS) {
    await clearFolder(files, `${folder}/${area}`, (names) => staysHere(area, names));
  }
  if (await files.stat(agentStateDirectory(agent))) return false;
  await shareVault(files, agent, false);
  await files.remove(`${folder}/mcp`);
  await prune(files, [folder]);
  return true;
}

async function removeProjectIfEmpty(
  { files, agent }: FeatureHost,
  projectId: string,
): Promise<void> {
  if (projectId === agent.projectId || (await agentIds(files, projectId)).length > 0) return;
  const config = projectConfigPath(projectId);
  for (const name of [".trust", ".schedules"]) await files.remove(`/${projectId}/${name}`);
  await files.remove(config);
  await prune(files, [`/${projectId}/agents`, `/${projectId}`]);
}

async function prune(files: Files, folders: string[], kept?: RegExp): Promise<void> {
  for (const folder of folders) {
    if (kept?.test(folder) || !(await swap(files, folder, {}))) return;
  }
}

/** Removes a tree of folders as far as it holds nothing, or only what `isLeftover`. */
export async function clearFolder(
  files: Files,
  path: string,
  isLeftover: (names: string[]) => boolean = () => false,
): Promise<void> {
  if ((await files.stat(path))?.kind !== "directory") return;
  for (const { name } of await files.list(path)) {
    if (isLeftover([name])) await files.remove(`${path}/${name}`);
    else await clearFolder(files, `${path}/${name}`, (names) => isLeftover([name, ...names]));
  }
  await swap(files, path, {});
}
