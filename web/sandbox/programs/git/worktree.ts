import { hashBlob, isIgnored } from "isomorphic-git";
import { attempt } from "../../../../worker/protocol/failure.ts";
import { inGroups } from "../../../../worker/protocol/in-groups.ts";
import { parentOf } from "../../../../worker/protocol/paths.ts";
import { Exit } from "../program.ts";
import { fatal, type Repository } from "./repository.ts";
import {
  assign,
  differingPaths,
  EXECUTABLE,
  PLAIN,
  same,
  type Snapshot,
  type Version,
} from "./snapshot.ts";

/** Links and submodules, which cannot exist here, count as unchanged. */
function isOrdinary({ mode }: Version): boolean {
  return mode === PLAIN || mode === EXECUTABLE;
}

/** The working files at `paths`, by default those that are tracked. */
export async function readWorktree(
  repository: Repository,
  index: Snapshot,
  paths = [...index.keys()],
): Promise<Snapshot> {
  const { fs } = repository.call;
  const files: Snapshot = new Map();

  async function read(path: string): Promise<Version | undefined> {
    const staged = index.get(path);
    if (staged && !isOrdinary(staged)) return staged;
    const info = await fs.stat(`${repository.root}/${path}`).catch(() => undefined);
    if (!info?.isFile) return undefined;
    const mode = info.mode & 0o100 ? EXECUTABLE : PLAIN;
    const seen = { size: info.size, modifiedAt: Math.floor(info.mtime.getTime()) };
    if (staged?.seen?.size === seen.size && staged.seen.modifiedAt === seen.modifiedAt)
      return { ...staged, mode };
    const object = await fs.readFileBuffer(`${repository.root}/${path}`);
    const { oid } = await hashBlob({ object });
    if (oid !== staged?.oid) repository.unstored.set(oid, object);
    return { oid, mode, seen };
  }

  await Promise.all(paths.map(async (path) => assign(files, path, await read(path))));
  return files;
}

export async function listUntracked(
  repository: Repository,
  index: Snapshot,
  withIgnored = false,
): Promise<string[]> {
  const { fs } = repository.call;
  // The same few ignore files are asked about for every path.
  const rules = new Map<string, Promise<string>>();
  const readFile = (path = ""): Promise<string> => {
    const text = rules.get(path) ?? fs.readFile(path);
    rules.set(path, text);
    return text;
  };
  const at = { ...repository.at, fs: { promises: { ...repository.at.fs.promises, readFile } } };

  async function walk(prefix: string): Promise<string[]> {
    const children = (await fs.readdirWithFileTypes?.(`${repository.root}/${prefix}`)) ?? [];
    // A repository inside this one is its own business.
    if (prefix && children.some(({ name }) => name === ".git")) return [];
    const found = children.map(async ({ name, isFile }) => {
      const filepath = prefix + name + (isFile ? "" : "/");
      if (name === ".git" || (index.has(prefix + name) && isFile)) return [];
      if (!withIgnored && (await isIgnored({ ...at, filepath }))) return [];
      return isFile ? [filepath] : walk(filepath);
    });
    return (await Promise.all(found)).flat();
  }

  return (await walk("")).sort();
}

/** Makes the working files at `paths` those of `files`, whatever they hold now. */
export async function writeWorktree(
  repository: Repository,
  files: Snapshot,
  paths: string[],
): Promise<void> {
  const {
    root,
    call: { fs },
  } = repository;
  const unsafe = paths.find((path) => /(^|\/)(\.\.|\.git)(\/|$)/i.test(path));
  if (unsafe) throw fatal(`invalid path '${unsafe}'`);
  for (const path of paths.filter((one) => !files.has(one))) {
    // Then the folders that this leaves empty; the first that is not refuses.
    for (let at = `${root}/${path}`; at !== root && at !== repository.call.cwd; at = parentOf(at)) {
      if (!(await attempt(() => fs.rm(at))).ok) break;
    }
  }
  await inGroups(paths, async (path) => {
    const version = files.get(path);
    if (!version || !isOrdinary(version)) return;
    await fs.mkdir(parentOf(`${root}/${path}`), { recursive: true });
    await fs.writeFile(`${root}/${path}`, await repository.content(version.oid));
    await fs.chmod(`${root}/${path}`, version.mode & 0o777);
  });
}

/** Takes the index and the working files from one commit's files to another's, keeping local changes. */
export async function moveWorktree(
  repository: Repository,
  from: Snapshot,
  to: Snapshot,
  action: string,
): Promise<void> {
  const index = await repository.index();
  const paths = differingPaths(from, to);
  const working = await readWorktree(repository, index, paths);
  const endangered = paths.filter((path) =>
    [index.get(path), working.get(path)].some(
      (local) => !same(local, from.get(path)) && !same(local, to.get(path)),
    ),
  );
  if (endangered.length > 0) {
    const list = endangered.map((path) => `\t${path}\n`).join("");
    throw new Exit(
      `error: Your local changes to the following files would be overwritten by ${action}:\n${list}Please commit your changes or stash them first.\nAborting`,
    );
  }
  await writeWorktree(repository, to, paths);
  for (const path of paths) assign(index, path, to.get(path));
  await repository.setIndex(index);
}

/** Makes the index and all tracked files those of `to`. */
export async function resetWorktree(repository: Repository, to: Snapshot): Promise<void> {
  const working = await readWorktree(repository, await repository.index());
  await writeWorktree(repository, to, differingPaths(working, to));
  await repository.setIndex(to);
}
