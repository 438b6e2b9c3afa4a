// Making, copying and deleting agents and projects.
import type { FeatureHost, LiveSession } from "../../feature.ts";
import type { Files } from "../../ports.ts";
import type { ArchiveEntry } from "../../protocol/archive/entries.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { DEFAULT_AGENT, DEFAULT_PROJECT } from "../../protocol/summary.ts";
import {
  agentIds,
  changeAgentConfig,
  ensureAgent,
  expectAgent,
  expectProject,
} from "../../state/agent.ts";
import {
  approvedAmong,
  readEntries,
  replaceEntries,
  runnablesAmong,
} from "../../state/agent-entries.ts";
import {
  agentDirectory,
  type AgentRef,
  agentStateDirectory,
  projectDirectory,
} from "../../state/layout.ts";
import { listOptionalFolder } from "../../state/optional-folder.ts";
import { readProjectConfig, updateProjectConfig } from "../../state/project-config.ts";
import { listAgents, listProjects } from "./roster.ts";

const MAX_STEM_LENGTH = 40;

/** What a new agent starts with, and the fingerprints of what in it may run. */
export interface Seed {
  entries: ArchiveEntry[];
  approved: string[];
}

/** A copy's schedules wait for approval, or each would run twice. */
export async function seedFrom(host: FeatureHost, source: AgentRef): Promise<Seed> {
  await expectAgent(host.files, source);
  const entries = await readEntries(host.files, source);
  const carried = (await runnablesAmong(host, source, entries)).filter(
    ({ kind }) => kind !== "schedules",
  );
  return { entries, approved: await approvedAmong(carried) };
}

export async function createAgent(
  host: FeatureHost,
  wanted: { projectId: string; agentId?: string; name: string },
  seed?: Seed,
): Promise<AgentRef> {
  const { files } = host;
  const { projectId, name } = wanted;
  await expectProject(files, projectId);
  const others = await listAgents(files, projectId);
  const taken = others.map((one) => one.agentId.toLowerCase());
  if (wanted.agentId !== undefined && taken.includes(wanted.agentId.toLowerCase())) {
    throw new FloeError("name_taken", `There is already an agent "${wanted.agentId}".`);
  }
  expectFreeName(name, others, "an agent");
  const agent = { projectId, agentId: wanted.agentId ?? freeId(name, "agent", taken) };
  try {
    if (seed) await replaceEntries(host, agent, seed.entries, seed.approved);
    await ensureAgent(files, agent);
    const cleared = seed ? [] : [{ path: ["description"] }];
    await changeAgentConfig(files, agent, [{ path: ["name"], value: name }, ...cleared]);
  } catch (thrown) {
    await attempt(() => files.remove(agentStateDirectory(agent)));
    throw thrown;
  }
  return agent;
}

/** `/agent` and the pickers tell agents apart by name. */
export async function expectOwnName(files: Files, agent: AgentRef, name: string): Promise<void> {
  const all = await listAgents(files, agent.projectId);
  expectFreeName(
    name,
    all.filter(({ agentId }) => agentId !== agent.agentId),
    "an agent",
  );
}

export async function deleteAgent(host: FeatureHost, agent: AgentRef): Promise<void> {
  const { agentId } = agent;
  if (agentId === DEFAULT_AGENT || agentDirectory(agent) === agentDirectory(host.agent)) {
    throw new FloeError("bad_input", "The default agent cannot be deleted.");
  }
  await expectAgent(host.files, agent);
  expectIdle(host, agent);
  await removeAgent(host, agent);
}

/** A copy has the models, rules and agents, but no conversations and no vaults. */
export async function createProject(
  host: FeatureHost,
  { name, project, copyOf }: { name: string; project?: string; copyOf?: string },
): Promise<string> {
  const { files } = host;
  if (copyOf !== undefined) await expectProject(files, copyOf);
  expectFreeName(name, await listProjects(files), "a project");
  const taken = (await files.list("/")).map((one) => one.name.toLowerCase());
  const projectId = project ?? freeId(name, "project", taken);
  if (taken.includes(projectId.toLowerCase())) {
    throw new FloeError("name_taken", `There is already a project "${projectId}".`);
  }
  try {
    const config = copyOf === undefined ? { models: [] } : await readProjectConfig(files, copyOf);
    await updateProjectConfig(files, projectId, () => ({ ...config, name }));
    await (copyOf === undefined ? furnish(host, projectId) : copyAgents(host, copyOf, projectId));
  } catch (thrown) {
    await attempt(() => files.remove(projectDirectory(projectId)));
    throw thrown;
  }
  return projectId;
}

async function furnish({ files, features }: FeatureHost, projectId: string): Promise<void> {
  const agent = { projectId, agentId: DEFAULT_AGENT };
  await ensureAgent(files, agent);
  for (const feature of features) await feature.onNewProject?.(agent);
}

async function copyAgents(host: FeatureHost, from: string, to: string): Promise<void> {
  for (const agentId of await agentIds(host.files, from)) {
    const { entries, approved } = await seedFrom(host, { projectId: from, agentId });
    await replaceEntries(host, { projectId: to, agentId }, entries, approved);
  }
  await ensureAgent(host.files, { projectId: to, agentId: DEFAULT_AGENT });
}

export async function renameProject(files: Files, projectId: string, name: string): Promise<void> {
  await expectProject(files, projectId);
  const others = (await listProjects(files)).filter((one) => one.projectId !== projectId);
  expectFreeName(name, others, "a project");
  await updateProjectConfig(files, projectId, (config) => ({ ...config, name }));
}

export async function deleteProject(host: FeatureHost, projectId: string): Promise<void> {
  const { files } = host;
  if (projectId === DEFAULT_PROJECT || projectId === host.agent.projectId) {
    throw new FloeError("bad_input", "The default project cannot be deleted.");
  }
  await expectProject(files, projectId);
  expectIdle(host, { projectId });
  for (const agentId of await agentIds(files, projectId)) {
    await removeAgent(host, { projectId, agentId });
  }
  await removeAllBut(files, projectDirectory(projectId), "agents");
}

export function expectIdle(host: FeatureHost, owner: Partial<AgentRef>): void {
  if (!sessionsOf(host, owner).some(({ journal }) => journal.summary.task)) return;
  throw new FloeError("busy", "The agent is working. Stop it, or wait for it to finish.");
}

function sessionsOf(host: FeatureHost, { projectId, agentId }: Partial<AgentRef>): LiveSession[] {
  return host.sessions.all.filter(
    ({ journal: { summary } }) =>
      summary.projectId === projectId && summary.agentId === (agentId ?? summary.agentId),
  );
}

async function removeAgent(host: FeatureHost, agent: AgentRef): Promise<void> {
  for (const { journal } of sessionsOf(host, agent)) await host.sessions.remove(journal.summary.id);
  // What is left in workspaces/ was given a name, or belongs to a chat that was handed over.
  await removeAllBut(host.files, agentDirectory(agent), "workspaces");
}

/** The folder itself goes too, unless `kept` holds something. */
async function removeAllBut(files: Files, folder: string, kept: string): Promise<void> {
  const isEmpty = (await listOptionalFolder(files, `${folder}/${kept}`)).length === 0;
  if (isEmpty) return files.remove(folder);
  for (const { name } of await files.list(folder)) {
    if (name !== kept) await files.remove(`${folder}/${name}`);
  }
}

function expectFreeName(name: string, others: { name: string }[], kind: string): void {
  const plain = (text: string): string => text.normalize().toLowerCase();
  if (!others.some((one) => plain(one.name) === plain(name))) return;
  throw new FloeError("name_taken", `There is already ${kind} named “${name}”.`);
}

/** ASCII, since an id is typed on command lines and is part of paths and addresses. */
function freeId(name: string, fallback: string, taken: string[]): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const stem = (plain.match(/[a-z0-9]+/g)?.join("_") ?? fallback).slice(0, MAX_STEM_LENGTH);
  let id = stem;
  for (let nth = 2; taken.includes(id); nth++) id = `${stem}_${nth}`;
  return id;
}
