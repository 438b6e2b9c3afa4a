// snapshots/v<N>.tar.gz holds agent_state/ without the vault. N is the agent's `version`.
import type { FeatureHost } from "../feature.ts";
import type { Files } from "../ports.ts";
import type { ArchiveEntry } from "../protocol/archive/entries.ts";
import type { Snapshot } from "../protocol/client/agents.ts";
import { attempt, FloeError } from "../protocol/failure.ts";
import {
  approvedAmong,
  isVault,
  readEntries,
  replaceEntries,
  runnablesAmong,
} from "./agent-entries.ts";
import {
  agentConfigSchema,
  allAgents,
  CONFIG_FILE,
  expectAgent,
  readAgentConfig,
} from "./agent.ts";
import { inTurn } from "./in-turn.ts";
import { agentDirectory, type AgentRef } from "./layout.ts";
import { listOptionalFolder } from "./optional-folder.ts";
import { readOptionalText } from "./optional-text.ts";
import { decodeText, encodeText } from "./text.ts";
import { parseYamlFile } from "./yaml-file.ts";

const ROOT = "agent_state/";
const EXTENSION = ".tar.gz";

function folderOf(agent: AgentRef): string {
  return `${agentDirectory(agent)}/snapshots`;
}

function pathOf(agent: AgentRef, name: string): string {
  return `${folderOf(agent)}/${name}${EXTENSION}`;
}

/** What was approved when it was saved, one fingerprint a line. It is no part of the archive. */
function approvalsOf(agent: AgentRef, name: string): string {
  return `${folderOf(agent)}/.${name}.approved`;
}

/** The newest first. */
export async function listSnapshots(files: Files, agent: AgentRef): Promise<Snapshot[]> {
  const found = await listOptionalFolder(files, folderOf(agent));
  return found
    .filter(({ name, kind }) => kind === "file" && name.endsWith(EXTENSION))
    .map(({ name, size, modifiedAt }) => ({
      name: name.slice(0, -EXTENSION.length),
      size,
      savedAt: modifiedAt,
    }))
    .sort((a, b) => b.savedAt - a.savedAt || b.name.localeCompare(a.name, "en", { numeric: true }));
}

/** The agent as it is now. */
export async function packAgent(files: Files, agent: AgentRef): Promise<Uint8Array> {
  await expectAgent(files, agent);
  return pack(await readEntries(files, agent));
}

async function pack(entries: ArchiveEntry[]): Promise<Uint8Array> {
  const { writeTar } = await import("../protocol/archive/index.ts");
  const rooted = entries.map((entry) => ({ ...entry, path: ROOT + entry.path }));
  return writeTar(rooted, { gzip: true });
}

/** Returns its name: `v3`, or `v3-2` if that is taken, since no snapshot is overwritten. */
export async function saveSnapshot(host: FeatureHost, agent: AgentRef): Promise<string> {
  const { files } = host;
  await expectAgent(files, agent);
  const entries = await readEntries(files, agent);
  const { version } = (await readAgentConfig(files, agent)).config;
  const approved = await approvedAmong(await runnablesAmong(host, agent, entries));
  const bytes = await pack(entries);
  return inTurn(files, async () => {
    let name = `v${version}`;
    for (let nth = 2; await files.stat(pathOf(agent, name)); nth++) name = `v${version}-${nth}`;
    await files.write(approvalsOf(agent, name), encodeText(approved.join("\n")));
    await files.write(pathOf(agent, name), bytes);
    return name;
  });
}

export async function readSnapshot(
  files: Files,
  agent: AgentRef,
  name: string,
): Promise<Uint8Array> {
  if (await files.stat(pathOf(agent, name))) return files.read(pathOf(agent, name));
  throw new FloeError("no_snapshot", `There is no snapshot ${name}.`);
}

export async function removeSnapshot(files: Files, agent: AgentRef, name: string): Promise<void> {
  await files.remove(pathOf(agent, name));
  await files.remove(approvalsOf(agent, name));
}

/** The agent's files in a tar or zip archive, in whichever folder of it they lie. */
export async function unpackAgent(bytes: Uint8Array): Promise<ArchiveEntry[]> {
  const { readArchive } = await import("../protocol/archive/index.ts");
  return agentAmong(await readArchive(bytes));
}

export function agentAmong(all: ArchiveEntry[]): ArchiveEntry[] {
  const configs = all.filter(({ path }) => `/${path}`.endsWith(`/${CONFIG_FILE}`));
  const depthOf = ({ path }: ArchiveEntry): number => path.split("/").length;
  const [config, other] = configs.sort((a, b) => depthOf(a) - depthOf(b));
  if (!config) {
    throw new FloeError("bad_snapshot", `This is no agent's snapshot: it has no ${CONFIG_FILE}.`);
  }
  if (other && depthOf(other) === depthOf(config)) {
    throw new FloeError("bad_snapshot", "The archive holds several agents. Pack one at a time.");
  }
  parseYamlFile(`${CONFIG_FILE} in the snapshot`, decodeText(config.bytes), agentConfigSchema);
  return below(config.path.slice(0, -CONFIG_FILE.length), all);
}

function below(root: string, entries: ArchiveEntry[]): ArchiveEntry[] {
  return entries
    .filter(({ path }) => path.startsWith(root))
    .map((entry) => ({ ...entry, path: entry.path.slice(root.length) }))
    .filter(({ path }) => !isVault(path));
}

/** Replaces the agent's files, and returns the snapshot that takes the import back. */
export async function importSnapshot(
  host: FeatureHost,
  agent: AgentRef,
  bytes: Uint8Array,
): Promise<string> {
  return replaceUndoably(host, agent, await unpackAgent(bytes), []);
}

/** The files in one of the agent's own snapshots. */
export async function snapshotEntries(
  files: Files,
  agent: AgentRef,
  name: string,
): Promise<ArchiveEntry[]> {
  const { readTar } = await import("../protocol/archive/index.ts");
  const entries = below(ROOT, await readTar(await readSnapshot(files, agent, name)));
  if (entries.length === 0) throw new FloeError("bad_snapshot", `${name} holds no ${ROOT}.`);
  return entries;
}

/** What the agent has gathered or been given to do, as against how it behaves. */
export function isNote(path: string): boolean {
  return /^(memory|schedule)(\/|$)/.test(path);
}

async function approvedIn(files: Files, agent: AgentRef, name: string): Promise<string[]> {
  return (await readOptionalText(files, approvalsOf(agent, name))).split("\n");
}

/** As `importSnapshot`, for one of the agent's own. What was approved then is approved again. */
export async function restoreSnapshot(
  host: FeatureHost,
  agent: AgentRef,
  name: string,
  keepsNotes = false,
): Promise<string> {
  const isKept = ({ path }: ArchiveEntry): boolean => keepsNotes && isNote(path);
  const entries = [
    ...(await snapshotEntries(host.files, agent, name)).filter((entry) => !isKept(entry)),
    ...(await readEntries(host.files, agent)).filter(isKept),
  ];
  return replaceUndoably(host, agent, entries, await approvedIn(host.files, agent, name));
}

function replaceUndoably(
  host: FeatureHost,
  agent: AgentRef,
  entries: ArchiveEntry[],
  alsoApproved: string[],
): Promise<string> {
  return changeWhole(host, agent, async (saved) => {
    const approved = await approvedIn(host.files, agent, saved);
    await replaceEntries(host, agent, entries, [...approved, ...alsoApproved]);
  });
}

/** While it exists, the agent is being changed. It names the snapshot to go back to. */
function markOf(agent: AgentRef): string {
  return `${folderOf(agent)}/.changing`;
}

const changing = new WeakMap<Files, Promise<unknown>>();

/** One at a time in the whole data root, so a mark that is found then has a dead author. */
function alone<Value>(host: FeatureHost, work: () => Promise<Value>): Promise<Value> {
  const locked = async (): Promise<Value> => {
    const lock = await host.takeLock?.("agent-change");
    return work().finally(() => lock?.release());
  };
  const done = (changing.get(host.files) ?? Promise.resolve()).then(locked, locked);
  changing.set(host.files, done);
  return done;
}

/**
 * Saves a snapshot, whose name it returns, and lets `work` change the agent's files. If that
 * fails, or the engine dies in it, they become the snapshot's again.
 */
export function changeWhole(
  host: FeatureHost,
  agent: AgentRef,
  work: (saved: string) => Promise<void>,
): Promise<string> {
  return alone(host, async () => {
    await takeBack(host, agent);
    const saved = await saveSnapshot(host, agent);
    await host.files.write(markOf(agent), encodeText(saved));
    try {
      await work(saved);
      await host.files.remove(markOf(agent));
    } catch (thrown) {
      // If this fails too, the mark stays for the next engine.
      await attempt(() => takeBack(host, agent));
      throw thrown;
    } finally {
      host.announce({ type: "agents_changed" });
    }
    return saved;
  });
}

async function takeBack(host: FeatureHost, agent: AgentRef): Promise<void> {
  const { files } = host;
  const saved = await readOptionalText(files, markOf(agent));
  if (!saved) return;
  // Without its snapshot, a mark would only stand in the way of every later change.
  if (!(await files.stat(pathOf(agent, saved)))) return files.remove(markOf(agent));
  const entries = await snapshotEntries(files, agent, saved);
  await replaceEntries(host, agent, entries, await approvedIn(files, agent, saved));
  await files.remove(markOf(agent));
}

/** For an engine's start: takes back each change that an earlier one died in. */
export async function takeBackCutChanges(host: FeatureHost): Promise<void> {
  for (const agent of await allAgents(host.files)) {
    if (!(await host.files.stat(markOf(agent)))) continue;
    await attempt(() => alone(host, () => takeBack(host, agent)));
  }
}
