import type { Stock } from "../../feature.ts";
import type { Files } from "../../ports.ts";
import type { AgentRef } from "../../protocol/agent-ref.ts";
import type { Installation } from "../../protocol/client/skills.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { DEFAULT_AGENT } from "../../protocol/summary.ts";
import { isSameBytes } from "../../state/file-tree.ts";
import { agentDirectory } from "../../state/layout.ts";
import { listOptionalFolder } from "../../state/optional-folder.ts";
import { encodeText } from "../../state/text.ts";
import { findPacks, type Pack } from "./packs.ts";
import { type Found, scanShelf } from "./scan.ts";
import { agentShelf, skillsDirectory } from "./shelves.ts";

/** While it is there the library is not given again, so what was uninstalled stays away. */
const STOCKED = ".stocked";

/** Parsed once, since it never changes. */
let library: Pack[] | undefined;

export async function libraryPacks(names?: string[]): Promise<Pack[]> {
  const packs = (library ??= findPacks((await import("./library.ts")).LIBRARY).packs);
  return (names ?? packs.map(({ skill }) => skill.name)).map((name) => {
    const pack = packs.find(({ skill }) => skill.name === name);
    if (pack) return pack;
    const known = packs.map(({ skill }) => skill.name).join(", ");
    throw new FloeError("bad_input", `The library has no skill "${name}". It has ${known}.`);
  });
}

/** Gives a new `default_agent` the library. It is safe to repeat, and for processes to race. */
export async function stockDefaultAgent(files: Files, agent: AgentRef): Promise<void> {
  const directory = skillsDirectory(agent);
  if (agent.agentId !== DEFAULT_AGENT || (await files.stat(`${directory}/${STOCKED}`))) return;
  const present = (await listOptionalFolder(files, directory))
    .map(({ name }) => name)
    .filter((name) => !name.startsWith("."));
  const packs = await libraryPacks();
  // An agent that came with skills of its own is not new.
  if (present.some((name) => !packs.some(({ skill }) => skill.name === name))) return;

  const writes = packs.flatMap(({ skill, files: contents }) =>
    contents.map(async ({ path, bytes }) => {
      const target = `${directory}/${skill.name}/${path}`;
      if (!(await files.stat(target))) await files.write(target, bytes);
    }),
  );
  await Promise.all(writes);
  await markStocked(files, agent);
}

export async function stockOf(files: Files, agent: AgentRef): Promise<Stock | undefined> {
  if (agent.agentId !== DEFAULT_AGENT) return undefined;
  const directory = skillsDirectory(agent);
  const given = (await libraryPacks()).flatMap(({ skill, files: contents }) =>
    contents.map(({ path, bytes }) => [`${directory}/${skill.name}/${path}`, bytes] as const),
  );
  return { files: new Map(given), wasGiven: Boolean(await files.stat(`${directory}/${STOCKED}`)) };
}

export async function findInstalled(
  files: Files,
  agent: AgentRef,
  name: string,
): Promise<Found | undefined> {
  const { found } = await scanShelf(agentShelf(files, agent));
  return found.find(({ skill }) => skill.name === name);
}

export async function install(
  files: Files,
  agent: AgentRef,
  packs: Pack[],
  replace: boolean,
): Promise<Pick<Installation, "installed" | "kept">> {
  const outcome = { installed: [] as string[], kept: [] as string[] };
  for (const pack of packs) {
    const { name } = pack.skill;
    const target = `${skillsDirectory(agent)}/${name}`;
    const isTaken = (await files.stat(target)) !== undefined;
    if (!isTaken || replace) await putInPlace(files, agent, pack, target);
    const isThere = !isTaken || replace || (await holds(files, target, pack));
    outcome[isThere ? "installed" : "kept"].push(name);
  }
  return outcome;
}

/** Also removes one that does not load, by the name of its folder or file. */
export async function uninstall(files: Files, agent: AgentRef, name: string): Promise<boolean> {
  const directory = skillsDirectory(agent);
  if (!(await files.stat(directory))) return false;
  const { stored } = (await findInstalled(files, agent, name)) ?? {};
  const isListed = (await files.list(directory)).some((entry) => entry.name === name);
  if (stored) await files.remove(stored.folder ?? stored.file);
  else if (isListed) await files.remove(`${directory}/${name}`);
  await markStocked(files, agent);
  return stored !== undefined || isListed;
}

async function markStocked(files: Files, agent: AgentRef): Promise<void> {
  if (agent.agentId !== DEFAULT_AGENT) return;
  await files.write(`${skillsDirectory(agent)}/${STOCKED}`, encodeText("version: 1\n"));
}

/** The skill is written elsewhere first, so that a full disk leaves the old one whole. */
async function putInPlace(
  files: Files,
  agent: AgentRef,
  pack: Pack,
  target: string,
): Promise<void> {
  const staged = `${agentDirectory(agent)}/.installing-${crypto.randomUUID().slice(0, 8)}`;
  try {
    for (const { path, bytes, mode = 0 } of pack.files) {
      const runs = mode & 0o100 || (bytes[0] === 0x23 && bytes[1] === 0x21);
      await files.write(`${staged}/${path}`, bytes, { mode: runs ? 0o755 : 0o644 });
    }
    await files.remove(target);
    await files.move(staged, target);
  } finally {
    await files.remove(staged);
  }
}

async function holds(files: Files, folder: string, pack: Pack): Promise<boolean> {
  for (const { path, bytes } of pack.files) {
    const read = await attempt(() => files.read(`${folder}/${path}`));
    if (!read.ok || !isSameBytes(read.value, bytes)) return false;
  }
  return true;
}
