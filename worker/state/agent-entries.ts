// An agent's files taken as a whole, for copies and snapshots. The vault is never among them.
import type { FeatureHost } from "../feature.ts";
import type { Files } from "../ports.ts";
import { ARCHIVE_LIMITS, type ArchiveEntry, MEGABYTE } from "../protocol/archive/entries.ts";
import { digestOf } from "../protocol/digest.ts";
import { FloeError } from "../protocol/failure.ts";
import { type AgentRef, agentStateDirectory } from "./layout.ts";
import { type RunnableAt, runnablesIn } from "./own-edit.ts";
import { decodeText, encodeText } from "./text.ts";

/** In any case of letters, since a disk may ignore it. */
export function isVault(path: string): boolean {
  return /^\.vault\.toml(\/|$)/i.test(path);
}

/** Everything below a folder, by relative paths, each folder ahead of what it holds. */
export async function readTree(
  files: Files,
  root: string,
  isLeftOut = isVault,
): Promise<ArchiveEntry[]> {
  const entries: ArchiveEntry[] = [];
  const folders = (await files.stat(root)) ? [""] : [];
  let total = 0;
  for (const folder of folders) {
    const children = await files.list(`${root}/${folder}`.replace(/\/$/, ""));
    for (const { name, kind, size, mode, modifiedAt } of children) {
      const path = folder + name;
      if (isLeftOut(path)) continue;
      if (kind === "file") total += size;
      if (total > ARCHIVE_LIMITS.bytes || entries.length >= ARCHIVE_LIMITS.entries) {
        const limit = `${ARCHIVE_LIMITS.bytes / MEGABYTE} MB or ${ARCHIVE_LIMITS.entries} files`;
        throw new FloeError("too_large", `${root} holds more than ${limit}.`);
      }
      if (kind === "directory") folders.push(`${path}/`);
      const bytes = kind === "file" ? await files.read(`${root}/${path}`) : new Uint8Array();
      entries.push({ path, kind, bytes, mode, modifiedAt });
    }
  }
  return entries;
}

export async function writeTree(
  files: Files,
  root: string,
  entries: ArchiveEntry[],
): Promise<void> {
  for (const { path, kind, bytes, mode } of entries) {
    const target = `${root}/${path}`;
    await (kind === "file" ? files.write(target, bytes) : files.makeDirectory(target));
    if (kind === "file" && mode !== undefined) await files.setAttributes(target, { mode });
  }
}

export function readEntries(files: Files, agent: AgentRef): Promise<ArchiveEntry[]> {
  return readTree(files, agentStateDirectory(agent));
}

/** What these files would run by themselves, were they `agent`'s. */
export async function runnablesAmong(
  host: FeatureHost,
  agent: AgentRef,
  entries: ArchiveEntry[],
): Promise<RunnableAt[]> {
  const lists = entries
    .filter(({ kind }) => kind === "file")
    .map(({ path, bytes }) => runnablesIn(host, agent, { path, text: decodeText(bytes) }));
  return (await Promise.all(lists)).flat();
}

/** Tells runnables apart by what they do, whichever agent has them. */
function fingerprintOf({ kind, item }: RunnableAt): Promise<string> {
  return digestOf(encodeText(`${kind}\n${item.content}`));
}

export async function approvedAmong(runnables: RunnableAt[]): Promise<string[]> {
  const approved: string[] = [];
  for (const one of runnables) {
    if (await one.trust.allows(one.item)) approved.push(await fingerprintOf(one));
  }
  return approved;
}

/**
 * Makes `entries` all of the agent's files but its vault. What they would run by themselves waits
 * for the person, unless its fingerprint is among the `approved`.
 */
export async function replaceEntries(
  host: FeatureHost,
  agent: AgentRef,
  entries: ArchiveEntry[],
  approved: string[],
): Promise<void> {
  const { files } = host;
  const root = agentStateDirectory(agent);
  for (const one of await runnablesAmong(host, agent, entries)) {
    const isApproved = approved.includes(await fingerprintOf(one));
    await (isApproved ? one.trust.approve(one.item) : one.trust.hold(one.item));
  }
  await files.makeDirectory(root);
  for (const { name } of await files.list(root)) {
    if (!isVault(name)) await files.remove(`${root}/${name}`);
  }
  await writeTree(files, root, entries);
}
